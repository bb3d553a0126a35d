#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

ok passline diff '' '-O2 -mtriple=x86_64-linux-gnu'
same_as /dev/null

run 1 passline diff -O2 "-O2 -disable-machine-sink -insert-after 'greedy,1:machineverifier, machineverifier'"
has '^--- -O2$'
has '^\+\+\+ -O2 -disable-machine-sink '
has '^@@ -[0-9]+,7 \+[0-9]+,6 @@$'
has '^- +machine-sink$'
has '^\+ +machineverifier$'

# Each side has its own plugins.
run 1 passline diff "-load-pass-plugin='$PLUGIN'" ''
has '^- +hello$'

escape=$(printf '\033')
lacks "$escape"
run 1 on_terminal passline diff -O2 -disable-machine-sink
has "^$escape\\[31m- +machine-sink"

refused 2 'two arguments' passline diff -O2
refused 2 'two arguments' passline diff -O2 -O3 -O1
refused 2 "in the first pipeline: unknown flag '-nope'" passline diff -nope -O2
refused 2 'in the second pipeline: .*required' passline diff -O2 -disable-pass=greedy
refused 2 "'O3' is not a flag" passline diff -O2 O3
refused 2 'never closed' passline diff -O2 "'-O3"
