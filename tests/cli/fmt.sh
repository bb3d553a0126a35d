#!/bin/sh
# shellcheck source-path=SCRIPTDIR
. "${0%/*}/common.sh"

line='a,function<eager-inv>(llvm::B<x;no-y>,loop(c)),cgscc(),c'
echo "$line" >line

ok passline fmt line
prints "$line"
ok passline fmt --pretty - <line
prints 'a,' 'function<eager-inv>(' '  llvm::B<x;no-y>,' '  loop(' '    c' '  )' '),' 'cgscc(),' 'c'

# As an editor on Windows saves it.
{
    printf '\357\273\277# a comment\r\n'
    awk '{ printf "%s\r\n", $0 }' out
    printf ',\r\n'
} >saved
ok passline fmt saved
prints "$line"

ok passline fmt -disable-pass=c line
prints 'a,function<eager-inv>(llvm::B<x;no-y>),cgscc()'
ok passline fmt line -substitute-pass=llvm::B:d -insert-before='c,1:e(f)' -disable-pass a
prints 'function<eager-inv>(d,loop(c)),cgscc(),e(f),c'
ok passline fmt -stop-after=llvm::B line
prints 'a,function<eager-inv>(llvm::B<x;no-y>)'

printf 'a,\n  b)\n' >broken
refused 1 'broken.*2.*4' passline fmt broken
refused 1 "-disable-pass=z: .*not in this pipeline" passline fmt -disable-pass=z line
refused 1 "cannot read 'absent'" passline fmt absent
refused 2 'usage: passline fmt' passline fmt --pretty
refused 2 "unknown flag '-O2'" passline fmt -O2 line
