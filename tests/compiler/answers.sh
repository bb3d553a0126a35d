#!/bin/sh
# Each program prints the right answer at each level, with each allocator, and without each
# optional pass.
# shellcheck source=tests/compiler/common.sh
. ./common.sh
skip_unless_output_runs

optional='const-fold dead-mi-elimination,0 machine-cse peephole-opt dead-mi-elimination,1
          branch-folder'
for program in "$PROGRAMS"/*.ir; do
    right_answer "$program" -O0 -verify-each
    right_answer "$program" -O2 -verify-each
    right_answer "$program" -O2 -regalloc=fast -verify-machineinstrs
    right_answer "$program" -O0 -optimize-regalloc -regalloc=linear-scan
    right_answer "$program" -passes=isel,phi-node-elimination,linear-scan,prologepilog,asm-printer
    for step in $optional; do
        right_answer "$program" -disable-pass="$step"
    done
done
