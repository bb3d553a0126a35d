if(NOT TARGET passline-cli)
  return()
endif()

passline_add_plugin(cli-plugin plugin.c)
passline_strict(cli-plugin)

# cli/NAME.sh is the test cli-NAME.
foreach(name IN ITEMS usage print explain diff passes fmt manual)
  add_test(NAME cli-${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
  set_property(TEST cli-${name} PROPERTY ENVIRONMENT
    PROGRAMS=$<TARGET_FILE_DIR:passline-cli>
    PLUGIN=$<TARGET_FILE:cli-plugin>
    SOURCE=${PROJECT_SOURCE_DIR}
    BUILD=${PROJECT_BINARY_DIR})
endforeach()
