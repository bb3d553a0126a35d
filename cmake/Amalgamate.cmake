# The script behind the target passline-amalgamation.
cmake_minimum_required(VERSION 3.21)

# Sets `text` to the file, with the project's headers and uthash in place of their #include lines.
# A header is given once; a table (.def, .inc) each time that it is included.
function(expand path)
  set(text "" PARENT_SCOPE)
  get_property(seen GLOBAL PROPERTY "seen ${path}")
  if(seen AND path MATCHES "\\.h$")
    return()
  endif()
  set_property(GLOBAL PROPERTY "seen ${path}" TRUE)

  cmake_path(GET path PARENT_PATH directory)
  cmake_path(GET path FILENAME file_name)
  file(READ ${path} rest)
  set(result "/* ---- ${file_name} ---- */\n")
  while(rest MATCHES "#include (\"([^\"]+)\"|<(passline/[^>]+|uthash\\.h)>)")
    set(line "${CMAKE_MATCH_0}")
    set(name "${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
    string(FIND "${rest}" "${line}" start)
    string(LENGTH "${line}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)

    unset(included)
    find_file(included ${name} PATHS ${directory} ${INCLUDES} NO_DEFAULT_PATH NO_CACHE REQUIRED)
    expand(${included})
    string(APPEND result "${before}${text}")
  endwhile()
  set(text "${result}${rest}" PARENT_SCOPE)
endfunction()

function(expand_all variable)
  set(all "")
  foreach(path IN LISTS ARGN)
    expand(${path})
    string(APPEND all "${text}\n")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

expand_all(header ${ROOT}/include/passline/passline.h ${ROOT}/include/passline/codegen.h)
expand_all(source ${SOURCES})

# A feature macro works only before the first system header.
set(feature_pattern "#define _POSIX_C_SOURCE [^\n]*")
string(REGEX MATCH "${feature_pattern}" feature "${source}")
string(REGEX REPLACE "${feature_pattern}" "" source "${source}")

set(banner "/* Passline ${VERSION}, core, debug and codegen layers. Generated: do not edit.
   SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */\n")
file(WRITE ${OUTPUT_DIR}/passline.h "${banner}${header}")
file(WRITE ${OUTPUT_DIR}/passline.c "${banner}
#ifndef _POSIX_C_SOURCE
${feature}
#endif
#ifdef __GNUC__
/* Tables name only the members that they set. */
#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"
#endif

#include \"passline.h\"
${source}")
