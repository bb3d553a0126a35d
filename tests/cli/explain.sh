#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

ok passline explain -disable-machine-sink -substitute-pass=machine-cse:peephole-opt
has '^- machine-sink +.* disabled by -disable-machine-sink'
has '^  peephole-opt,0 .* in place of machine-cse by -substitute-pass=machine-cse:peephole-opt$'
has "^  x86-isel +isel +added by the target's add_inst_selector$"

ok passline explain dead-mi-elimination,1
has '^  dead-mi-elimination,1 '
lacks 'dead-mi-elimination,0'
ok passline explain -stop-after=machine-cse greedy
has '^- greedy,1 .*after the stop, set by -stop-after=machine-cse'
ok passline explain -load-pass-plugin="$PLUGIN" hello
has 'plugin greeter'

# A pass that was never added.
ok passline explain -O0 machine-cse
has "^'machine-cse' is not in this pipeline: .*-O0"
ok passline explain -O0 machine-cse,0
has -O1
ok passline explain implicit-null-checks
has '-enable-implicit-null-checks'
ok passline explain machine-cse,4
prints "there is no 'machine-cse,4': the last instance is 'machine-cse,0'"

refused 1 'machine-cs.*machine-cse' passline explain machine-cs
refused 1 'required' passline explain -disable-pass=greedy greedy
