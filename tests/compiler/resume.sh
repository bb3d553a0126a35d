#!/bin/sh
# Stopping at any step, and resuming from the printed IR, gives the same assembly as one run.
# shellcheck source=tests/compiler/common.sh
. ./common.sh

# resumes LEVEL STEP...
resumes() {
    level=$1
    shift
    for program in "$PROGRAMS"/*.ir; do
        "$TINYC" "$level" "$program" -o whole.s
        for step; do
            for side in before after; do
                "$TINYC" "$level" "$program" "-stop-$side=$step" -o stopped.ir
                "$TINYC" "$level" stopped.ir "-start-$side=$step" -o resumed.s
                cmp whole.s resumed.s || fail "$level $program, $side $step"
            done
        done
    done
}

resumes -O0 verify,0 verify,1 isel phi-node-elimination regallocfast prologepilog
resumes -O2 verify,0 const-fold verify,1 isel dead-mi-elimination,0 machine-cse peephole-opt \
    dead-mi-elimination,1 phi-node-elimination linear-scan prologepilog branch-folder

"$TINYC" "$PROGRAMS/sort.ir" -stop-after=linear-scan -o allocated.ir
refused 1 'but this is allocated code' allocated.ir
refused 1 'but this is allocated code' allocated.ir -start-after=prologepilog
refused 1 'but this is generic code' "$PROGRAMS/sort.ir" -start-after=isel
