#!/bin/sh
# Malformed IR is refused with its line, and the way in which a file was saved does not matter.
# shellcheck source=tests/compiler/common.sh
. ./common.sh

# A row is LINE|MESSAGE|TEXT. In the text ; ends a line, and < stands for the first two.
while IFS='|' read -r line message text; do
    printf '%s' "$text" | sed 's/^</func @f {;a:;/' | tr ';' '\n' >bad.ir
    refused 1 "bad.ir: line $line: $message" bad.ir
done <<'ROWS'
1|expected 'func' before the end of the file|
1|expected 'func', found 'define'|define i64 @f() {
1|expected the function's @name|func f {
1|expected '{', found '(%a)'|func @f(%a) {
2|a block must start with a label|func @f {;ret 0;}
3|expected an instruction, a label or '}' before the end of the file|<
3|expected an instruction, found 'addd'|<%x = addd 1, 2;ret 0;}
3|expected '=', found 'add'|<%x add 1, 2;ret 0;}
3|expected the end of the line, found '2'|<%x = add 1 2;ret 0;}
3|expected the end of the line, found 'x10'|<ret 0x10;}
3|expected a name or a number before the end of the line|<ret;}
3|expected a number that fits in 64 bits|<ret 9223372036854775808;}
3|expected an allocatable register, found 'rax'|<ret $rax;}
3|add takes 2 operand(s), not 3|<%x = add 1, 2, 3;ret 0;}
3|add needs a result|<add 1, 2;ret 0;}
3|print has no result|<%x = print 1;ret 0;}
3|generic code cannot put a result there|<$rbx = copy 1;ret 0;}
3|operand 1 of ret must be a %register or a number|<ret a;}
3|operand 1 of jump must be a label|<jump 1;}
3|operand 1 of call must be a @function|<call g;ret 0;}
3|operand 1 of param must be a number from 0|<%x = param -1;ret 0;}
3|jlt has no place in generic code|<jlt 1, 2, b, b;b:;ret 0;}
3|a call has at most 6 arguments|<call @g, 1, 2, 3, 4, 5, 6, 7;ret 0;}
3|a function has at most 6 parameters|<%x = param 6;ret 0;}
4|param must come first|<print 1;%x = param 0;ret 0;}
4|a function may alloc from 1 to 65536 words|<%x = alloc 65536;%y = alloc 1;ret 0;}
3|a block must end in|<print 1;}
2|a block must end in|<b:;ret 0;}
4|a block must start with a label|<ret 0;ret 1;}
3|undefined register %x|<ret %x;}
3|undefined label b|<jump b;}
4|a is already defined on line 2|<ret 0;a:;ret 0;}
4|%x is already defined on line 3|<%x = copy 1;%x = copy 2;ret %x;}
3|nothing may branch to the first block|<jump a;}
3|%x may be used before it is set|<%x = add %x, 1;ret %x;}
8|%x may be used before it is set|<br 1, b, c;b:;%x = copy 1;jump c;c:;ret %x;}
5|%x may be used before it is set|<jump b;b:;%x = phi a: %x;ret %x;}
5|phi takes pairs|<jump b;b:;%x = phi a;ret %x;}
6|phi must come first|<jump b;b:;print 1;%x = phi a: 1;ret %x;}
5|phi needs a value for each block|<jump b;b:;%x = phi a: 1;jump b;}
5|b is named twice, or does not branch here|<jump b;b:;%x = phi b: 1;ret %x;}
5|a is named twice|<jump b;b:;%x = phi a: 1, a: 2;jump b;}
3|@f takes 0 argument(s), not 1|<call @f, 1;ret 0;}
5|@f is already defined|<ret 0;};func @f {;a:;ret 0;}
1|@printf is already defined|func @printf {;a:;ret 0;}
3|operand 1 of ret must be a $register|func @f allocated {;a:;ret %x;}
3|operand 1 of ret must be a slot from 0|func @f allocated {;a:;ret [-1];}
3|framed code has one enter|func @f framed {;a:;ret 0;}
3|enter must reserve all the slots|func @f framed {;a:;enter 1;ret [1];}
ROWS

printf 'func @%0300d {\n' 0 | tr 0 x >bad.ir
refused 1 'line 1: a name is longer than 255 bytes' bad.ir
printf 'func @f {\na:\nret 0\n}\n\0func' >bad.ir
refused 1 'line 5: a NUL byte' bad.ir
printf '\377\376f\0u\0' >bad.ir
refused 1 'line 1: expected '"'func'"', found byte 0xFF' bad.ir
refused 1 'absent.ir' absent.ir

program=$PROGRAMS/sort.ir
"$TINYC" "$program" -o plain.s
{ printf '\357\273\277' && awk '{ printf "%s \r\n", $0 }' "$program"; } >windows.ir
"$TINYC" windows.ir | cmp - plain.s
tr '\n' '\r' <"$program" | "$TINYC" - | cmp - plain.s
printf 'func @f {\r\n\r\na:\r\nret %%x\r\n}\r\n' >bad.ir
refused 1 'line 4: undefined register' bad.ir
printf '%s' "$(tr ' ' '\t' <"$program")" | "$TINYC" - | cmp - plain.s
