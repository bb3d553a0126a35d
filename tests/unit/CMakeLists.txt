find_package(Threads REQUIRED)

# unit/LAYER/NAME.c is the test LAYER-NAME. It links its layer's library, or else just the core.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "(.*)/(.*)\\.c" "\\1-\\2" name ${source})
  passline_unit_test(${name} ${source} LIBRARIES Threads::Threads)
  if(source MATCHES "^(codegen|targets)/")
    target_link_libraries(${name} PRIVATE passline::codegen passline::targets)
  elseif(source MATCHES "^instrument/")
    target_link_libraries(${name} PRIVATE passline::debug)
  endif()
endforeach()

# A shared library hides these.
set(support ${PROJECT_SOURCE_DIR}/src/support)
target_sources(support-table PRIVATE ${support}/table.c ${support}/arena.c)
target_include_directories(support-table PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(support-table SYSTEM PRIVATE ${PASSLINE_UTHASH_DIR})
