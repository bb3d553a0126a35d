#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

ok passline passes
has '^  machine-cse +machine-function +optional'
has '^      <\[no-\]tail-merge>'
has '^Register allocators:$'
has '^  pre-emit +machine-function'
lacks hello
awk '/^  [^ ]/ { print $1 }' out >listed

# Every name that a pipeline prints is listed.
for triple in x86_64-linux-gnu aarch64-linux-gnu powerpc64le-linux-gnu riscv64-linux-gnu; do
    ok passline print --format=list -O3 -mtriple=$triple
    cp out used
    run 1 grep -vxF -f listed used
done

ok passline passes -load-pass-plugin "$PLUGIN"
has '^  hello +machine-function +optional$'
refused 1 'absent.so' passline passes -load-pass-plugin=absent.so
refused 2 "unknown flag '-O2'" passline passes -O2
