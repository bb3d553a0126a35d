# shellcheck shell=sh
# What the command-line tests share. Each runs in a scratch folder, with the programs on PATH.
set -eu

PATH=$PROGRAMS:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    printf 'FAILED: %s\n%s\n--- stdout\n' "$last" "$1"
    cat out
    printf '%s\n' '--- stderr'
    cat err
    exit 1
}

# run STATUS COMMAND...: the command exits with STATUS. It leaves the files out and err.
run() {
    expected=$1
    shift
    last=$*
    status=0
    "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || fail "exit status $status, not $expected"
}

ok() {
    run 0 "$@"
    [ ! -s err ] || fail "it wrote to stderr"
}

# refused STATUS PATTERN COMMAND...: nothing on stdout, and a message that matches.
refused() {
    wanted=$1
    pattern=$2
    shift 2
    run "$wanted" "$@"
    [ ! -s out ] || fail "it wrote to stdout"
    grep -Eq -e "$pattern" err || fail "no message matches: $pattern"
}

# Each of these checks the last command's output.
has() {
    grep -Eq -e "$1" out || fail "no line matches: $1"
}

lacks() {
    ! grep -Eq -e "$1" out || fail "a line matches: $1"
}

prints() {
    printf '%s\n' "$@" | cmp -s - out || fail "the output is not: $*"
}

same_as() {
    cmp -s "$1" out || fail "the output differs from $1"
}

on_terminal() {
    TERM=xterm python3 -c '
import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' "$@" </dev/null
}

unset NO_COLOR
