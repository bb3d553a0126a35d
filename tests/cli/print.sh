#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

# The defaults, and each spelling of a flag.
ok passline print --format=list
has '^x86-isel$'
cp out list
ok passline print -format list --mtriple x86_64-linux-gnu -O=2 -disable-lsr=false -stop-after=
same_as list
ok passline print
has '^isel:$'
has '^  \| \| machine-cse$'
cp out tree
ok passline print --format=tree -O2
same_as tree

# Edits and cuts.
ok passline print --format=list -start-after=machine-cse -stop-before=dead-mi-elimination,1 \
    -disable-pass=peephole-opt -insert-after=machine-sink:machine-cse
has '^machine-cse$'
lacks '^(peephole-opt|greedy|x86-isel)$'
ok passline print -passes-ep-pre-emit=machine-cp
has 'machine-cp'

# Text builds the same pipeline again.
for format in text pretty; do
    ok passline print --format=$format -mtriple=aarch64-linux-gnu -O3
    cp out pipeline
    ok passline print --format=$format -mtriple=aarch64-linux-gnu -passes-file=pipeline
    same_as pipeline
done

# JSON parses, and holds every step and what is gone.
banner=$(printf 'machineverifier<banner="</script>\\"\\\\\303\251">')
set -- -disable-machine-sink -verify-machineinstrs -insert-after=machine-cse:"$banner"
ok passline print --format=list "$@"
cp out list
ok passline print --format=json "$@"
lacks '</script>'
cp out json
ok python3 -c '
import json
data = json.load(open("json", encoding="utf-8"))
steps = data["steps"]
assert [step["name"] for step in steps] == open("list").read().split()
assert [step["index"] for step in steps] == list(range(len(steps)))
inserted, = [step for step in steps if step["anchor"] == "machine-cse"]
assert inserted["params"] == r"""banner="</script>\"\\%s""" % "\u00e9\"", inserted
assert data["groups"][inserted["group"]]["name"] == "machine-function"
sink, = [step for step in data["removed"] if step["name"] == "machine-sink"]
assert sink["ref"] == "machine-sink,0" and sink["fate"] == "disabled", sink
assert sink["removed_by"]["name"] == "-disable-machine-sink", sink'

# Colour is for terminals that want it.
escape=$(printf '\033')
ok on_terminal passline print
has "$escape"
ok on_terminal passline print --format=list
lacks "$escape"
ok on_terminal env NO_COLOR=1 passline print
lacks "$escape"
ok on_terminal env TERM=dumb passline print
lacks "$escape"

# Each refusal names its cause.
refused 1 'stop-after=machine-cse: .*not in this pipeline' passline print -stop-after=machine-cse -O0
refused 1 'dead-mi-elimination,9: .*only 2 instances' passline print -stop-after=dead-mi-elimination,9
refused 1 '-disable-pass=greedy: .*required' passline print -disable-pass=greedy
refused 1 "machine-cp.* needs .*virtregrewriter" passline print -insert-before=greedy:machine-cp
refused 1 'cycle: .*machine-cse.*machine-sink' \
    passline print -insert-after=machine-cse:machine-sink -insert-after=machine-sink:machine-cse
refused 1 'machine-snk.*machine-sink' passline print -disable-pass=machine-snk
refused 1 'vax' passline print -mtriple=vax-dec-ultrix
refused 1 'big-endian' passline print -mtriple=powerpc64le-ibm-aix
refused 1 'COFF is for Windows' passline print -mtriple=aarch64-unknown-linux-coff
refused 1 'needs optimized register allocation' passline print -O0 -regalloc=greedy

ok passline print --format=list -load-pass-plugin="$PLUGIN"
has '^hello$'
refused 1 '-load-pass-plugin: .*absent.so' passline print -load-pass-plugin=absent.so
