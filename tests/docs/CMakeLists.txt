# One test a page. The pages run the programs and the examples, so they need both.
if(NOT PASSLINE_BUILD_TOOLS OR NOT PASSLINE_BUILD_EXAMPLES)
  return()
endif()

separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
list(APPEND flags -std=c99 -Wall -Wextra -Wno-missing-field-initializers -Wpedantic
     -I${PROJECT_SOURCE_DIR}/include $<$<BOOL:${PASSLINE_WERROR}>:-Werror>)
set(layers passline-targets passline-codegen passline-debug passline)
set(options)
if(PASSLINE_WITH_LLVM)
  list(PREPEND layers passline-llvm)
  list(APPEND flags -isystem${LLVM_INCLUDE_DIR})
  set(llvm_libraries $<TARGET_FILE:LLVM> -Wl,-rpath,$<TARGET_FILE_DIR:LLVM> -lstdc++ -lm)
  set(options --llvm)
endif()
foreach(layer IN LISTS layers)
  list(APPEND flags $<TARGET_FILE:${layer}> -Wl,-rpath,$<TARGET_FILE_DIR:${layer}>)
endforeach()
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_libraries)

set(patterns README.md docs/*.md examples/README.md examples/*/README.md)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
foreach(page IN LISTS pages)
  string(REGEX REPLACE "^docs/|\\.md$" "" name ${page})
  string(REPLACE / - name ${name})
  add_test(NAME docs-${name} COMMAND_EXPAND_LISTS
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py ${options}
            --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/${page}
            -- ${CMAKE_C_COMPILER} ${flags} ${llvm_libraries} ${dl_libraries})
  set_tests_properties(docs-${name} PROPERTIES LABELS docs)
endforeach()

add_test(NAME docs-checker
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_snippets.py ${CMAKE_C_COMPILER})
