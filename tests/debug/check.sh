#!/bin/sh
# check.sh PROGRAM.ir [FLAG...] compiles a program with tinyc, runs it, and compares what it prints
# with PROGRAM.out.
set -e
program=$1
shift
tinyc "$program" -o program.s "$@"
"${CC:-cc}" program.s -o program
./program | diff "${program%.ir}.out" -
