# `cpack` makes a .deb, and the target package_source makes a source archive.

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Passline project")
set(CPACK_PACKAGE_DESCRIPTION "An embeddable C library, with its headers and programs.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME passline-${PROJECT_VERSION})
# CPack matches these against whole paths, so they are anchored: the checkout may lie in a /build/.
string(REGEX REPLACE "[][+.*?()^$|]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][+.*?()^$|]" "\\\\\\0" binary_pattern "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
  "^${source_pattern}/(\\.git$|\\.git/|build[^/]*/)" "^${binary_pattern}/"
  "/(__pycache__|\\.mypy_cache)/")

include(CPack)
