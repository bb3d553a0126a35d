find_package(LLVM CONFIG REQUIRED)

# Link this to use LLVM's headers and its shared library, from C or C++.
add_library(passline-libllvm INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(passline-libllvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(passline-libllvm INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${llvm_definitions}>")
target_link_libraries(passline-libllvm INTERFACE LLVM)
set(CMAKE_CXX_STANDARD 17)

if(LLVM_VERSION_MAJOR LESS 15 OR NOT LLVM_ENABLE_RTTI OR NOT TARGET LLVM)
  message(FATAL_ERROR "passline::llvm needs LLVM 15 or later as a shared library with RTTI, "
                      "and found ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}. Set LLVM_DIR.")
endif()
