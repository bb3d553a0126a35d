# shellcheck shell=sh
# What the tests share. Each runs in a scratch folder.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip_unless_output_runs() {
    if [ "$RUNS_HERE" != TRUE ]; then
        echo "Skipped: tinyc's output runs only on x86-64 ELF systems."
        exit 77
    fi
}

# answer PROGRAM FLAG...: what the compiled program prints.
answer() {
    "$TINYC" "$@" -o program.s && "$CC" program.s -o program && ./program
}

# right_answer PROGRAM FLAG...
right_answer() {
    answer "$@" >printed || fail "$*"
    diff "${1%.ir}.out" printed || fail "$*: wrong answer"
}

# holds FILE TEXT, and lacks FILE TEXT
holds() {
    grep -qF -e "$2" "$1" || fail "no '$2' in: $(cat "$1")"
}

lacks() {
    ! grep -qF -e "$2" "$1" || fail "'$2' in: $(cat "$1")"
}

# refused STATUS MESSAGE ARGUMENT...: tinyc fails in this way, and writes nothing.
refused() {
    wanted=$1 message=$2 status=0
    shift 2
    "$TINYC" "$@" >stdout 2>stderr || status=$?
    holds stderr "$message"
    [ "$status" -eq "$wanted" ] || fail "$*: exit status $status"
    [ ! -s stdout ] || fail "$*: wrote to stdout"
}
