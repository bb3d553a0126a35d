# Everything but main.c, which the plugin example builds once more with a plugin linked in.
add_library(tinyc-objects OBJECT
  analysis.c crash.c emit.c ir.c liveness.c lower.c optimize.c parse.c print.c regalloc.c target.c
  verify.c)
target_include_directories(tinyc-objects SYSTEM PRIVATE ${PASSLINE_UTHASH_DIR})
target_link_libraries(tinyc-objects PUBLIC passline::codegen passline::debug)
passline_strict(tinyc-objects)

add_executable(tinyc main.c)
target_link_libraries(tinyc PRIVATE tinyc-objects)
passline_strict(tinyc)
passline_enable_plugins(tinyc)

set(runs_here FALSE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$" AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(runs_here TRUE)
endif()
set(TINYC_RUNS_HERE ${runs_here} CACHE INTERNAL "Whether this machine can run tinyc's output")
