set(here ${CMAKE_CURRENT_SOURCE_DIR})

if(TARGET passline-cli)
  add_test(NAME parity COMMAND ${here}/check $<TARGET_FILE:passline-cli> print --format=list)
endif()

if(PASSLINE_WITH_LLVM AND LLVM_VERSION_MAJOR EQUAL 15)
  passline_test_program(parity-recorder recorder.cpp)
  target_link_libraries(parity-recorder PRIVATE passline-libllvm)

  add_custom_target(parity-record
    COMMAND ${here}/list-cases $<TARGET_FILE:parity-recorder> > ${here}/llvm15.txt)
  add_test(NAME parity-record-is-llvm15 COMMAND ${here}/check $<TARGET_FILE:parity-recorder>)
  set_tests_properties(parity-record-is-llvm15 PROPERTIES LABELS llvm)
endif()
