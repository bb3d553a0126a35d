passline_unit_test(trust-builder-model builder_model.c model.c)
passline_unit_test(trust-round-trip round_trip.c)
passline_unit_test(trust-properties properties.c)

find_package(Threads REQUIRED)
passline_unit_test(trust-threads threads.c LIBRARIES passline::targets Threads::Threads)

add_test(NAME trust-rules-table COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/rules_table.sh)

passline_unit_test(trust-limits limits.c)
# Sanitizers reserve more address space than the cap allows.
set_tests_properties(trust-limits PROPERTIES LABELS capped)

if(NOT PASSLINE_CAN_UNPOOL)
  return()
endif()
passline_add_plugin(trust-plugin plugin.c)
passline_strict(trust-plugin)
passline_unit_test(trust-out-of-memory out_of_memory.c host.c)
passline_unpool(trust-out-of-memory)
target_link_options(trust-out-of-memory PRIVATE LINKER:--wrap=malloc)
passline_enable_plugins(trust-out-of-memory)
add_dependencies(trust-out-of-memory trust-plugin)
target_compile_definitions(trust-out-of-memory PRIVATE
  PLUGIN_PATH="$<TARGET_FILE:trust-plugin>"
  TEXT_PATH="${PROJECT_SOURCE_DIR}/tests/fuzz/corpus/text/commented")
