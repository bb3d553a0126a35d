if(NOT TARGET passline::llvm)
  add_test(NAME llvm-needs-PASSLINE_WITH_LLVM COMMAND ${CMAKE_COMMAND} -E echo
    "Skipped: the tests of passline::llvm and passline-llc, which need -DPASSLINE_WITH_LLVM=ON")
  set_tests_properties(llvm-needs-PASSLINE_WITH_LLVM PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")
  return()
endif()

find_package(Threads REQUIRED)

passline_unit_test(llvm-build build_test.c LIBRARIES passline::llvm)
passline_unit_test(llvm-compile compile_test.c LIBRARIES passline::llvm)
passline_unit_test(llvm-own-passes own_passes_test.c machine_pass.cpp LIBRARIES passline::llvm)
passline_unit_test(llvm-reuse reuse_test.c LIBRARIES passline::llvm)
passline_unit_test(llvm-threads threads_test.c LIBRARIES passline::llvm Threads::Threads)
set_property(TEST llvm-build llvm-compile llvm-own-passes llvm-reuse llvm-threads
  APPEND PROPERTY LABELS llvm)

if(NOT TARGET passline-llc)
  return()
endif()

passline_add_plugin(llvm-test-plugin plugin.c)
passline_strict(llvm-test-plugin)
target_include_directories(llvm-test-plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# PASSLINE_LLVM_SWEEP=wide, in ctest's environment, makes these compare every combination.
set(environment
  PASSLINE_BIN=$<TARGET_FILE_DIR:passline-llc> PLUGIN=$<TARGET_FILE:llvm-test-plugin>
  LLVM_BIN=${LLVM_TOOLS_BINARY_DIR} LLVM_VERSION=${LLVM_VERSION_MAJOR})
foreach(name IN ITEMS objects resume middle_end command_line)
  string(REPLACE _ - test llvm-${name})
  add_test(NAME ${test} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(${test} PROPERTIES LABELS llvm ENVIRONMENT "${environment}" TIMEOUT 7200)
endforeach()
