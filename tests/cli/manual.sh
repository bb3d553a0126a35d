#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

# The committed reference page is current.
ok passline --help=markdown
cmp -s out "$SOURCE/docs/options.md" ||
    fail "docs/options.md is stale; run: passline --help=markdown >docs/options.md"

# Each man page holds every flag of its program's help, once.
check_page() {
    page=$1
    shift
    ok "$@" --help
    awk '/^  -/ { print $1 }' out >flags
    [ -s flags ] || fail "the help lists no flag"
    ok sed -n -e 's/\\-/-/g' -e 's/^\.B \\&\([^ ]*\).*/\1/p' "$BUILD/man/$page.1"
    cp out documented
    run 1 grep -vxF -f documented flags
    ok grep -c -x -e -stop-after=REF documented
    prints 1
}
for command in print explain diff passes fmt bisect audit; do
    check_page passline passline $command
done
[ ! -x "$PROGRAMS/passline-llc" ] || check_page passline-llc passline-llc

# completes LINE WORD: bash completes LINE, whose last word it takes to be WORD.
completes() {
    # shellcheck disable=SC2016
    ok bash -c '
        . "$SOURCE/src/tools/completion.bash"
        COMP_LINE=$1 COMP_POINT=${#1}
        read -ra COMP_WORDS <<<"$1_"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _passline "${COMP_WORDS[0]}" "$2"
        printf "%s\n" "${COMPREPLY[@]}"' bash "$@"
}
completes 'passline p' p
prints print passes
completes 'passline fmt --p' --p
prints --pretty
completes 'passline print -stop-a' -stop-a
prints -stop-after=
completes 'passline print --format=t' t
prints tree text
completes 'passline print -regalloc=gr' gr
prints greedy
completes 'passline print -passes-ep-pre-i' -passes-ep-pre-i
prints -passes-ep-pre-isel=
completes 'passline print -insert-after=greedy:machine-cp,machine-cs' machine-cp,machine-cs
prints machine-cp,machine-cse
completes 'passline explain -O0 machine-cs' machine-cs
prints machine-cse
completes 'passline print -passes-file=' ''
prints ''
