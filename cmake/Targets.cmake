# The settings that all of the project's own targets share.

function(passline_strict target)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # Descriptors name only the members that they set, so missing initializers are the norm.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PASSLINE_WERROR}>:-Werror>
      "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wshadow;-Wconversion;-Wstrict-prototypes;-Wvla>")
  endif()
endfunction()

# passline_library(NAME DIRECTORY...) makes passline::NAME from the C files of src/DIRECTORY.
function(passline_library name)
  set(target passline)
  if(NOT name STREQUAL "passline")
    set(target passline-${name})
  endif()
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} ${sources})
  add_library(passline::${name} ALIAS ${target})
  passline_strict(${target})
  # Otherwise GCC inlines no public function in position-independent code.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(PASSLINE_INSTALL)
    install(TARGETS ${target} EXPORT passline-${name})
  endif()
endfunction()
