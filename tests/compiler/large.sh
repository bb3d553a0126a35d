#!/bin/sh
# Large programs compile right, within a cap on processor time that quadratic work exceeds.
# shellcheck source=tests/compiler/common.sh
. ./common.sh
skip_unless_output_runs
# shellcheck disable=SC3045 # every sh has it
ulimit -t 30

awk 'BEGIN {
    print "func @f0 {\na:\nret 0\n}"
    for (i = 1; i <= 1000; i++)
        printf "func @f%d {\na:\n%%x = call @f%d\n%%y = add %%x, %d\nret %%y\n}\n", i, i - 1, i
    print "func @main {\na:\n%sum = call @f1000\nprint %sum\nret 0\n}"
}' >functions.ir
echo 500500 >functions.out
right_answer functions.ir

# one_function COUNT LAST: in each of two rounds, COUNT phis give the values 1 to COUNT, which all
# live until they are summed. The sum starts from LAST. The registers have the names that tinyc
# would like for its own.
one_function() {
    awk -v n="$1" -v last="$2" 'BEGIN {
        print "func @main {\nentry:\n%base = call @labs, 7\njump b0"
        printf "b0:\n%%round = phi entry: 0, b%d: 1\n", n
        for (i = 1; i <= n; i++) {
            printf "br %%round, side%d, b%d\nside%d:\n%%on%d = copy %d\njump b%d\n", i, i, i, i, i, i
            printf "b%d:\n%%t%d = phi b%d: %d, side%d: %%on%d\n", i, 5 * n + i, i - 1, i, i, i
        }
        print "%s0 = copy " last
        for (i = 1; i <= n; i++)
            printf "%%s%d = add %%s%d, %%t%d\n", i, i - 1, 5 * n + i
        printf "print %%s%d\nbr %%round, done, b0\ndone:\nret 0\n}\n", n
    }'
}

one_function 40000 %base >values.ir
printf '800020007\n800020007\n' >values.out
right_answer values.ir

# The search for unset registers stays exact where it takes shortcuts.
one_function 1000 %on1 >unset.ir
refused 1 '%on1 may be used before it is set' unset.ir
