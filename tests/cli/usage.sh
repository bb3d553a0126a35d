#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

ok passline --version
has '^passline [0-9]+\.[0-9]+\.[0-9]+$'
cp out version
ok passline print -version
same_as version
ok passline -help
has '^Usage: passline COMMAND'
for command in print explain diff passes fmt bisect audit; do
    ok passline --help
    has "^  $command "
    ok passline "$command" --help
    has "^Usage: passline $command "
done
ok passline help bisect
has '^Usage: passline bisect '
ok passline print -h
has '^  -stop-after=REF '
lacks '.{81}'

refused 2 '^Usage: ' passline
refused 2 "'prnt' is not a command.*print" passline prnt
refused 2 "unknown flag '-stop-afer=greedy'.*-stop-after" passline print -stop-afer=greedy
refused 2 "-O takes .*, not '7'" passline print -O7
refused 2 '-O is given twice' passline print -O1 -O2
refused 2 "-format takes .*, not 'xml'" passline print --format=xml
refused 2 '-mtriple needs a value' passline print -mtriple
refused 2 "unexpected argument 'input.ll'" passline print input.ll
refused 2 '-aa-pipeline changes no step' passline print -aa-pipeline=tbaa
refused 2 "unexpected argument 'b'" passline explain a b
refused 2 'write -insert-after=REF:TEXT' passline print -insert-after=greedy

if [ -c /dev/full ]; then
    echo a >text
    for command in --version print explain passes 'fmt text'; do
        refused 1 'cannot write the output' sh -c "passline $command >/dev/full"
    done
    refused 2 'cannot write the output' sh -c 'passline diff -O0 -O1 >/dev/full'
fi
