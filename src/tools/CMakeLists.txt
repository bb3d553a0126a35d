file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(passline-cli ${sources})
set_target_properties(passline-cli PROPERTIES OUTPUT_NAME passline)
passline_strict(passline-cli)
passline_enable_plugins(passline-cli)
if(PASSLINE_INSTALL)
  install(TARGETS passline-cli)
endif()

# Gives a program its bash completion, and a man page, which takes running it.
function(passline_document_program target name summary)
  if(PASSLINE_INSTALL)
    install(FILES completion.bash RENAME ${name}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  endif()
  if(CMAKE_CROSSCOMPILING OR NOT UNIX)
    return()
  endif()
  set(page ${PROJECT_BINARY_DIR}/man/${name}.1)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/man)
  add_custom_command(OUTPUT ${page}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/man/make-page
            $<TARGET_FILE:${target}> ${PROJECT_VERSION} ${summary} ${page}
    DEPENDS ${target} man/make-page man/page.awk
    VERBATIM)
  add_custom_target(${name}-man ALL DEPENDS ${page})
  if(PASSLINE_INSTALL)
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endfunction()

passline_document_program(passline-cli passline
                          "build, check and explain code-generation pass pipelines")
if(TARGET passline-llc)
  passline_document_program(passline-llc passline-llc
                            "compile LLVM IR through an editable pass pipeline")
endif()
