find_package(Threads REQUIRED)

add_executable(passline-bench main.c pipeline.c dispatch.c scaling.c)
passline_strict(passline-bench)
target_compile_definitions(passline-bench PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(passline-bench PRIVATE
  passline::debug passline::codegen passline::targets Threads::Threads m)

if(PASSLINE_WITH_LLVM)
  target_sources(passline-bench PRIVATE jit.c llvm_build.cpp llvm_new_pm.cpp)
  target_compile_definitions(passline-bench PRIVATE BENCH_WITH_LLVM)
  target_link_libraries(passline-bench PRIVATE passline-libllvm passline::llvm)
endif()

# Nothing is timed here: each row checks its own work, and must get through a round.
add_test(NAME bench-rows COMMAND passline-bench --once --small)
