# The example compiler and its plugins, used from the command line.
if(NOT TARGET tinyc)
  return()
endif()

set(examples ${PROJECT_SOURCE_DIR}/examples)
passline_test_program(tinyc-linked ${examples}/compiler/main.c ${examples}/plugin/plugin.c)
target_compile_definitions(tinyc-linked PRIVATE
  PLN_PLUGIN_ENTRY=example_plugin LINKED_PLUGIN=example_plugin)
target_link_libraries(tinyc-linked PRIVATE tinyc-objects)

set(environment
  TINYC=$<TARGET_FILE:tinyc> TINYC_LINKED=$<TARGET_FILE:tinyc-linked>
  PLUGIN=$<TARGET_FILE:tinyc-plugin> FAULTY=$<TARGET_FILE:tinyc-faulty>
  PROGRAMS=${examples}/compiler/programs CC=${CMAKE_C_COMPILER} RUNS_HERE=${TINYC_RUNS_HERE})
foreach(name IN ITEMS answers passes resume input output large plugins)
  add_test(NAME tinyc-${name} COMMAND sh ${name}.sh WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tinyc-${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
