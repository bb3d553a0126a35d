#!/bin/sh
# A failed compilation leaves no partial output.
# shellcheck source=tests/compiler/common.sh
. ./common.sh

printf 'func @good {\na:\nret 0\n}\nfunc @late selected {\na:\nret 0\n}\n' >fails-late.ir
refused 1 'late' fails-late.ir
refused 1 'late' fails-late.ir -o new.s
[ ! -e new.s ] || fail "a partial file was left"
echo earlier >old.s
refused 1 'late' fails-late.ir -o old.s
holds old.s earlier

refused 1 'cannot write absent/out.s' "$PROGRAMS/sort.ir" -o absent/out.s
(
    trap '' XFSZ
    ulimit -f 1
    refused 1 'cannot write full.s' "$PROGRAMS/arithmetic.ir" -o full.s
)
[ ! -e full.s ] || fail "a partial file was left on a full disk"
