if(NOT TARGET passline-cli OR NOT TARGET tinyc-faulty)
  return()
endif()

# Each script drives the programs as a user does. They find them through the environment.
set(scripts commands outputs)
if(TINYC_RUNS_HERE)
  list(APPEND scripts miscompile)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME debug-${script}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py)
  set_tests_properties(debug-${script} PROPERTIES ENVIRONMENT
    "BIN=$<TARGET_FILE_DIR:tinyc>;FAULTY=$<TARGET_FILE:tinyc-faulty>;CC=${CMAKE_C_COMPILER}")
endforeach()
