#!/bin/sh
# Each pass does its job, and the flags that name passes reach them.
# shellcheck source=tests/compiler/common.sh
. ./common.sh
program=$PROGRAMS/arithmetic.ir

# does PASS BEFORE AFTER: the first text is there until the pass runs, and then the second is.
does() {
    "$TINYC" "$program" -stop-before="$1" -o before
    "$TINYC" "$program" -stop-after="$1" -o after
    holds before "$2"
    lacks after "$2"
    holds after "$3"
}

does const-fold '%never = gt 1, 2' '%never = copy 0'
does isel 'alloc 1' 'address [0]'
does dead-mi-elimination '%unused' '%left'
does machine-cse '%right = add' '%right = copy %left'
does peephole-opt 'store %cell, 0, %right' 'store %cell, 0, %left'
does dead-mi-elimination,1 '%right' '%left'
does branch-folder 'ret -1' 'jump done'

program=$PROGRAMS/spill.ir
does isel 'br %more' 'jlt %next, 50, loop, done'
does isel 'mul %b, 2' 'shl %b, 1'
does phi-node-elimination ' phi ' '%a = copy'
does linear-scan '%round' '[0] = '
does prologepilog 'allocated' 'enter'

"$TINYC" "$PROGRAMS/sieve.ir" -stop-after=linear-scan | sed -n '/@strike a/,/}/p' >roomy
holds roomy 'store'
lacks roomy '['

# Six passes ask for `definitions`. In the two functions of sort.ir, only isel and the first
# dead-code pass make it stale.
"$TINYC" "$PROGRAMS/sort.ir" -time-passes -o out.s 2>table
computed() {
    awk -v name="$1" '$NF == name { print $(NF - 1) }' table
}
[ "$(computed liveness)" -eq 2 ] || fail "liveness is not computed once a function: $(cat table)"
[ "$(computed definitions)" -eq 6 ] || fail "definitions is not cached: $(cat table)"

refused 1 'prologepilog' "$program" -disable-pass=prologepilog
refused 1 'machine-cse' "$program" -insert-after=linear-scan:machine-cse
refused 1 'regallocbasic' "$program" -regalloc=basic
refused 1 'machine-sink' "$program" -insert-after=isel:machine-sink
refused 1 'wrote nothing' "$program" -passes=isel
refused 2 'did you mean' "$program" -stop-aftr=isel
refused 2 'one input file'
