#!/bin/sh
# Stopping at any step, and resuming from the printed IR, gives the same assembly as one run.
# shellcheck source=tests/compiler/common.sh
. ./common.sh

for level in -O0 -O2; do
    # Each step as NAME,N, but for the last: the output stands outside cuts.
    steps=$("$TINYC" $level -print-pipeline=list | sed '$d' | awk '{ print $1 "," seen[$1]++ }')
    [ "$(echo "$steps" | wc -l)" -ge 6 ] || fail "too few steps: $steps"
    for program in "$PROGRAMS"/*.ir; do
        "$TINYC" $level "$program" -o whole.s
        for step in $steps; do
            for side in before after; do
                "$TINYC" $level "$program" "-stop-$side=$step" -o stopped.ir
                "$TINYC" $level stopped.ir "-start-$side=$step" -o resumed.s
                cmp whole.s resumed.s || fail "$level $program, $side $step"
            done
        done
    done
done

"$TINYC" "$PROGRAMS/sort.ir" -stop-after=linear-scan -o allocated.ir
refused 1 'but this is allocated code' allocated.ir
refused 1 'but this is allocated code' allocated.ir -start-after=prologepilog
refused 1 'but this is generic code' "$PROGRAMS/sort.ir" -start-after=isel
