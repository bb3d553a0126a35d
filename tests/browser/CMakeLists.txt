find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT TARGET tinyc-faulty)
  return()
endif()

add_executable(toyc toyc.c)
passline_strict(toyc)
set_target_properties(toyc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_include_directories(toyc PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(toyc PRIVATE passline::debug)

add_test(NAME browser-report
         COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_report.py)
set_tests_properties(browser-report PROPERTIES LABELS browser SKIP_RETURN_CODE 77 ENVIRONMENT
  "BIN=$<TARGET_FILE_DIR:tinyc>;FAULTY=$<TARGET_FILE:tinyc-faulty>;TOYC=$<TARGET_FILE:toyc>;\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/debug")
