file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(passline-cli ${sources})
set_target_properties(passline-cli PROPERTIES OUTPUT_NAME passline)
passline_strict(passline-cli)
passline_enable_plugins(passline-cli)

if(PASSLINE_INSTALL)
  install(TARGETS passline-cli)
endif()
