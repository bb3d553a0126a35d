# The target passline-amalgamation writes the core, debug and codegen layers as
# amalgamation/passline.c and passline.h in the build folder.

set(amalgamated_sources passline passline-debug passline-codegen)
list(TRANSFORM amalgamated_sources REPLACE ".+" "$<TARGET_PROPERTY:\\0,SOURCES>")
add_custom_target(passline-amalgamation
  COMMAND ${CMAKE_COMMAND}
    -DROOT=${PROJECT_SOURCE_DIR}
    -DVERSION=${PROJECT_VERSION}
    "-DINCLUDES=$<TARGET_PROPERTY:passline-debug,INCLUDE_DIRECTORIES>"
    "-DSOURCES=$<REMOVE_DUPLICATES:${amalgamated_sources}>"
    -DOUTPUT_DIR=${PROJECT_BINARY_DIR}/amalgamation
    -P ${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake
  VERBATIM)
