#!/bin/sh
# The example plugin, loaded and linked in, and the faulty one.
# shellcheck source=tests/compiler/common.sh
. ./common.sh
program=$PROGRAMS/arithmetic.ir
load=-load-pass-plugin=$PLUGIN

# Only the second forward-stores, which the plugin's edit inserts, sees that %i is %j.
cat >cells.ir <<'IR'
func @first {
entry:
    ret 0
}
func @f {
entry:
    %p = param 0
    %n = param 1
    store %p, 0, 7
    %early = load %p, 0
    %i = add %n, 1
    %j = add %n, 1
    store %p, %i, %early
    %late = load %p, %j
    call @g
    %after_call = load %p, %j
    %sum = add %late, %after_call
    ret %sum
}
IR
"$TINYC" cells.ir -stop-after=isel -o plain.ir
holds plain.ir '%early = load'
"$TINYC" cells.ir "$load" -stop-after=isel -o early.ir
holds early.ir '%early = copy 7'
holds early.ir '%late = load'
"$TINYC" cells.ir "$load" -stop-before=phi-node-elimination -o late.ir
holds late.ir '%late = copy 7'
holds late.ir '%after_call = load'
"$TINYC" cells.ir "$load" -disable-pass=forward-stores -stop-after=isel | cmp - plain.ir

"$TINYC" cells.ir "$load" -regalloc=stack -stop-before=prologepilog -o stack.ir
holds stack.ir '[0] = param 0'
lacks stack.ir '$'
refused 1 "stack" cells.ir -regalloc=stack

for flag in -O0 -O2 -regalloc=stack; do
    "$TINYC" "$program" "$load" "$flag" -o loaded.s
    "$TINYC_LINKED" "$program" "$flag" | cmp - loaded.s
done

refused 1 'absent.so' "$program" -load-pass-plugin=absent.so
refused 1 'already installed' "$program" "$load" "$load"
refused 1 'division is not supported' "$program" -load-pass-plugin="$FAULTY" \
    -disable-pass=div-to-shift -passes-ep-pre-isel=refuse-division
refused 1 'drop-return' "$program" -load-pass-plugin="$FAULTY" -verify-each \
    -insert-after=isel:drop-return
refused 134 "step 'crash-on-division' crashed on function 'half'" "$program" -reproducer \
    -load-pass-plugin="$FAULTY" -disable-pass=div-to-shift -passes-ep-pre-isel=crash-on-division
holds reproducer-before.ir 'func @half'
! sh reproducer-replay.sh 2>replayed || fail "the replay did not crash"
holds replayed "crashed on function 'half'"

skip_unless_output_runs
for each in "$PROGRAMS"/*.ir; do
    right_answer "$each" "$load" -verify-each
    right_answer "$each" "$load" -regalloc=stack
done
answer "$program" -load-pass-plugin="$FAULTY" >wrong
sed 's/^-3$/-4/' "${program%.ir}.out" | diff - wrong
