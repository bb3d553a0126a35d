cmake_minimum_required(VERSION 3.21)

file(STRINGS include/passline/base.h version_line REGEX "define PLN_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(passline VERSION ${version} LANGUAGES C
        DESCRIPTION "Builds, checks, explains and runs code-generation pass pipelines")

option(PASSLINE_BUILD_TOOLS "Build the programs" ${PROJECT_IS_TOP_LEVEL})
option(PASSLINE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(PASSLINE_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(PASSLINE_WITH_LLVM "Build passline::llvm and passline-llc" OFF)
option(PASSLINE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)

find_path(PASSLINE_UTHASH_DIR uthash.h REQUIRED)

passline_library(passline support registry builder pipeline text flags run instrument)
target_include_directories(passline SYSTEM PRIVATE ${PASSLINE_UTHASH_DIR})
target_link_libraries(passline PRIVATE ${CMAKE_DL_LIBS})

if(PASSLINE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
