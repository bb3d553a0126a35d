add_executable(passline-llc main.c flags.c targets.c debugging.c native.cpp)
passline_strict(passline-llc)
target_compile_definitions(passline-llc PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(passline-llc PRIVATE passline::llvm passline::debug)
passline_enable_plugins(passline-llc)

if(PASSLINE_INSTALL)
  install(TARGETS passline-llc)
endif()
