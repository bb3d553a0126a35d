# What is installed beside the libraries: headers, the CMake package and pkg-config files. They
# refer to each other by relative paths, so the prefix can be moved.

include(CMakePackageConfigHelpers)

if(PASSLINE_INSTALL AND BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set(origin $ORIGIN)
  if(APPLE)
    set(origin @loader_path)
  endif()
  set(CMAKE_INSTALL_RPATH ${origin} ${origin}/${bin_to_lib})
endif()

# passline_install_pkg_config(TARGET DESCRIPTION [REQUIRES text] [CFLAGS text] [LIBS text]
#                             [STATIC_LIBS list])
function(passline_install_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "REQUIRES;CFLAGS;LIBS" STATIC_LIBS)
  if(NOT BUILD_SHARED_LIBS)
    foreach(library IN LISTS pc_STATIC_LIBS)
      string(APPEND pc_LIBS " -l${library}")
    endforeach()
  endif()
  set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/passline.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(passline_install_package)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/passline/*.h)
  set(layers passline debug codegen targets)
  passline_install_pkg_config(passline "${PROJECT_DESCRIPTION}" STATIC_LIBS ${CMAKE_DL_LIBS})
  passline_install_pkg_config(passline-debug "Dumps, timing, bisection and reports for Passline"
    REQUIRES "passline = ${PROJECT_VERSION}")
  passline_install_pkg_config(passline-codegen "Passline's standard code-generation pipeline"
    REQUIRES "passline = ${PROJECT_VERSION}")
  passline_install_pkg_config(passline-targets "Passline's hook tables for real targets"
    REQUIRES "passline-codegen = ${PROJECT_VERSION}")
  if(PASSLINE_WITH_LLVM)
    list(APPEND layers llvm)
    passline_install_pkg_config(passline-llvm "Passline's pipelines on LLVM ${LLVM_VERSION_MAJOR}"
      REQUIRES "passline-targets = ${PROJECT_VERSION}, passline-debug = ${PROJECT_VERSION}"
      CFLAGS "-I${LLVM_INCLUDE_DIR}"
      LIBS "-L${LLVM_LIBRARY_DIR} -lLLVM"
      STATIC_LIBS stdc++ m)
  else()
    list(FILTER headers EXCLUDE REGEX "/llvm[^/]*$")
  endif()
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/passline)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_BINARY_DIR}/LICENSE.uthash TYPE DOC)

  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/passline)
  foreach(layer IN LISTS layers)
    install(EXPORT passline-${layer} NAMESPACE passline:: DESTINATION ${package_dir}
            FILE layer_${layer}.cmake)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/passline-config.cmake.in passline-config.cmake @ONLY)
  write_basic_package_version_file(passline-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ${PROJECT_BINARY_DIR}/passline-config.cmake
                ${PROJECT_BINARY_DIR}/passline-config-version.cmake
                ${PROJECT_SOURCE_DIR}/cmake/Plugins.cmake
          DESTINATION ${package_dir})

  # uthash is compiled into the core, so its notice, the header's first comment, goes along.
  file(READ ${PASSLINE_UTHASH_DIR}/uthash.h uthash)
  string(FIND "${uthash}" "*/" notice_end)
  string(SUBSTRING "${uthash}" 0 ${notice_end} notice)
  file(WRITE ${PROJECT_BINARY_DIR}/LICENSE.uthash "${notice}*/\n")
endfunction()
