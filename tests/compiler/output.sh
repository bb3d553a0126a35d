#!/bin/sh
# A failed compilation leaves no partial output, and a large one works.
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

skip_unless_output_runs
awk 'BEGIN {
    print "func @f0 {\na:\nret 0\n}"
    for (i = 1; i <= 1000; i++)
        printf "func @f%d {\na:\n%%x = call @f%d\n%%y = add %%x, %d\nret %%y\n}\n", i, i - 1, i
    print "func @main {\na:\n%sum = call @f1000\nprint %sum\nret 0\n}"
}' >large.ir
echo 500500 >large.out
right_answer large.ir
