if(NOT TARGET tinyc-faulty)
  return()
endif()

passline_test_program(toyc toyc.c)
target_link_libraries(toyc PRIVATE passline::debug)

add_test(NAME browser-report
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_report.py)
set_tests_properties(browser-report PROPERTIES LABELS browser SKIP_RETURN_CODE 77 ENVIRONMENT
  "BIN=$<TARGET_FILE_DIR:tinyc>;FAULTY=$<TARGET_FILE:tinyc-faulty>;TOYC=$<TARGET_FILE:toyc>;\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/debug")
