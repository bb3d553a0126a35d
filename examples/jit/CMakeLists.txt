if(NOT TARGET passline::llvm)
  return()
endif()

add_executable(jit jit.c)
passline_strict(jit)
target_link_libraries(jit PRIVATE passline::llvm)

if(PASSLINE_BUILD_TESTS)
  add_test(NAME example-jit COMMAND jit)
  set_tests_properties(example-jit PROPERTIES LABELS llvm PASS_REGULAR_EXPRESSION
    "^3 to the 1 is 3\n.*3 to the 20 is 3486784401\n20 functions, from 1 set of passes\n$")
endif()
