option(PASSLINE_FUZZ "Link the fuzz targets with libFuzzer; see docs/testing.md" OFF)

if(PASSLINE_FUZZ)
  # These hash addresses, so their coverage would steer each run another way.
  set(hashing pipeline/ordered.c run/cache.c support/table.c)
  list(TRANSFORM hashing PREPEND ${PROJECT_SOURCE_DIR}/src/)
  set_property(SOURCE ${hashing} TARGET_DIRECTORY passline
               PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

# Without libFuzzer, each target is a test that replays its corpus.
add_custom_target(fuzzers)
foreach(name text flags builder)
  passline_test_program(fuzz-${name} ${name}.c promises.c ../trust/host.c)
  target_link_libraries(fuzz-${name} PRIVATE passline::targets)
  add_dependencies(fuzzers fuzz-${name})
  if(PASSLINE_CAN_UNPOOL)
    passline_unpool(fuzz-${name})
  endif()
  if(PASSLINE_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
  endif()
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME fuzz-${name} COMMAND fuzz-${name} ${corpus})
endforeach()
