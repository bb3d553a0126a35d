# Hosts and their plugins. find_package(passline) provides these functions too.
#
# A plugin carries no copy of Passline: a pass's ID is its address, so it must use the host's.

function(_passline_plugin_layers layers_variable type_variable)
  set(layers)
  foreach(layer passline::passline passline::debug passline::codegen passline::targets)
    if(TARGET ${layer})
      list(APPEND layers ${layer})
    endif()
  endforeach()
  get_target_property(type passline::passline TYPE)
  set(${layers_variable} ${layers} PARENT_SCOPE)
  set(${type_variable} ${type} PARENT_SCOPE)
endfunction()

# passline_enable_plugins(HOST) links the program HOST to all layers but llvm, and offers plugins
# all of their symbols, and HOST's own.
function(passline_enable_plugins host)
  _passline_plugin_layers(layers type)
  set_target_properties(${host} PROPERTIES ENABLE_EXPORTS ON)
  set_property(TARGET ${host} APPEND PROPERTY LINK_LIBRARIES ${layers})
  if(type STREQUAL "STATIC_LIBRARY")
    # Link options precede libraries, so the archives are taken whole before anything picks at them.
    if(APPLE)
      list(TRANSFORM layers REPLACE ".+" "-Wl,-force_load,$<TARGET_FILE:\\0>")
      target_link_options(${host} PRIVATE ${layers})
    else()
      list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>")
      target_link_options(${host} PRIVATE LINKER:--whole-archive ${layers} LINKER:--no-whole-archive)
    endif()
  endif()
endfunction()

# passline_add_plugin(NAME SOURCE...) makes the loadable module NAME.so.
function(passline_add_plugin name)
  _passline_plugin_layers(layers type)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE
    $<TARGET_PROPERTY:passline::passline,INTERFACE_INCLUDE_DIRECTORIES>)
  if(type STREQUAL "SHARED_LIBRARY")
    target_link_libraries(${name} PRIVATE ${layers})
  endif()
  if(APPLE)
    target_link_options(${name} PRIVATE LINKER:-undefined,dynamic_lookup)
  endif()
endfunction()
