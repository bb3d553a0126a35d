# The target passline-amalgamation writes the core and codegen layers as amalgamation/passline.c
# and passline.h in the build folder.

add_custom_target(passline-amalgamation
  COMMAND ${CMAKE_COMMAND}
    -DROOT=${PROJECT_SOURCE_DIR}
    -DVERSION=${PROJECT_VERSION}
    "-DINCLUDES=$<TARGET_PROPERTY:passline,INCLUDE_DIRECTORIES>"
    "-DSOURCES=$<TARGET_PROPERTY:passline,SOURCES>;$<TARGET_PROPERTY:passline-codegen,SOURCES>"
    -DOUTPUT_DIR=${PROJECT_BINARY_DIR}/amalgamation
    -P ${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake
  VERBATIM)
