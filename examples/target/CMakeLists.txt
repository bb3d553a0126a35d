add_executable(toy main.c toy.c)
target_link_libraries(toy PRIVATE passline::codegen)
passline_strict(toy)

if(PASSLINE_BUILD_TESTS)
  passline_unit_test(example-target test.c toy.c LIBRARIES passline::codegen)
  add_test(NAME example-target-program COMMAND toy)
  set_tests_properties(example-target-program PROPERTIES
    PASS_REGULAR_EXPRESSION "^arg r1 0\narg r2 1\nshli r1 r1 3\nadd r1 r1 r2\nret r1\nnop\n$")
endif()
