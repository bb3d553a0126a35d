find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# The tests that start threads, for ThreadSanitizer. They have the label `threads`.
add_custom_target(threaded-tests)

# passline_test_program(NAME SOURCES...) makes a program that only the tests use.
function(passline_test_program name)
  add_executable(${name} ${ARGN})
  passline_strict(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
endfunction()

# passline_unit_test(NAME SOURCES... [LIBRARIES ...]) makes one CMocka program and its test.
function(passline_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  passline_test_program(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE passline::passline PkgConfig::CMOCKA ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})

  list(GET arg_UNPARSED_ARGUMENTS 0 main_source)
  file(STRINGS ${main_source} uses_threads REGEX "<pthread.h>")
  if(uses_threads)
    add_dependencies(threaded-tests ${name})
    set_property(TEST ${name} APPEND PROPERTY LABELS threads)
  endif()
endfunction()

set(PASSLINE_CAN_UNPOOL OFF)
if(NOT BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(PASSLINE_CAN_UNPOOL ON)
endif()

# Has each of TARGET's arena allocations go to the allocator.
function(passline_unpool target)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/trust/unpooled.c)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_options(${target} PRIVATE LINKER:--wrap=pln_arena_allocate_in_new_block)
endfunction()
