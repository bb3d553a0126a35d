# Turns the report's page into a list of bytes, since C99 limits the length of a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(READ report.html page HEX)
string(REPEAT ".." 16 row)
string(REGEX REPLACE "(${row})" "\\1\n" page "${page}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," page "${page}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/instrument/report_page.inc CONTENT "${page}\n")
target_include_directories(passline PRIVATE ${PROJECT_BINARY_DIR}/generated)
