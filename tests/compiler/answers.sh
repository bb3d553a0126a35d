#!/bin/sh
# Each program prints the right answer at each level, with each allocator, and without each
# optional pass.
# shellcheck source=tests/compiler/common.sh
. ./common.sh
skip_unless_output_runs

"$TINYC" "$PROGRAMS/sort.ir" -list-optional-steps=optional -o out.s
holds optional machine-cse
for program in "$PROGRAMS"/*.ir; do
    right_answer "$program" -O0 -verify-each
    right_answer "$program" -O2 -verify-each
    right_answer "$program" -O2 -regalloc=fast -verify-machineinstrs
    right_answer "$program" -O0 -optimize-regalloc -regalloc=linear-scan
    right_answer "$program" -passes=isel,phi-node-elimination,linear-scan,prologepilog,asm-printer
    while read -r step; do
        right_answer "$program" -disable-pass="$step"
    done <optional
done
