# The README shows the first example whole. The second fails unless it catches its flipped bit.
awk -v language=c -f "$here/blocks.awk" "$here/../../README.md" >readme.c
diff -u "$here/../../docs/examples/first.c" readme.c

first >out 2>err
says_line '[[3, 1],'
says_line ' [4, 0]]'

training >out 2>err
says 'level 1 (threshold)'

kernel >out 2>err
says 'where: tail'
says 'cause: shifted'
