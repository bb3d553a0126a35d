passline_library(llvm llvm)
file(GLOB shim CONFIGURE_DEPENDS shim/*.cpp)
target_sources(passline-llvm PRIVATE ${shim})
set_target_properties(passline-llvm PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(passline-llvm
  PUBLIC passline::targets $<BUILD_INTERFACE:passline-libllvm> $<INSTALL_INTERFACE:LLVM>)

if(PASSLINE_BUILD_TOOLS)
  add_subdirectory(llc)
endif()
