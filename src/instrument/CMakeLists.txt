passline_library(debug instrument)
target_link_libraries(passline-debug PUBLIC passline::passline)
target_include_directories(passline-debug SYSTEM PRIVATE ${PASSLINE_UTHASH_DIR})
if(BUILD_SHARED_LIBS)
  # A shared core hides its containers, so this layer has its own copy.
  foreach(helper arena array name table)
    target_sources(passline-debug PRIVATE ${PROJECT_SOURCE_DIR}/src/support/${helper}.c)
  endforeach()
endif()

# Turns the report's page into a list of bytes, since C99 limits the length of a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(READ report.html page HEX)
string(REPEAT ".." 16 row)
string(REGEX REPLACE "(${row})" "\\1\n" page "${page}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," page "${page}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/instrument/report_page.inc CONTENT "${page}\n")
target_include_directories(passline-debug PRIVATE ${PROJECT_BINARY_DIR}/generated)
