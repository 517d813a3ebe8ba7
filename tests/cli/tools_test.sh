# compare, generate and show.
cp "$data"/* .

exits 0 compare fortran.npy f32_big.npy --rule exact
says "PASS: f32 [2, 3] under exact"
exits 0 compare f32.bin f32.npy
exits 0 compare bf16_as_u16.npy:BFloat16 f64.npy --rule=ulp=0
exits 1 compare specials.npy f32.npy --rule ascend
says "first failure at [0, 1]: actual nan"
refuses "f32.npy, f16.npy: actual is f32, but expected is f16" compare f32.npy f16.npy

corrupt="compare addcmul_corrupt.bin:f16:8x64 addcmul_torch.bin:f16:8x64"
exits 0 $corrupt --rtol 0 --atol 1.01
exits 1 $corrupt --rtol 0 --atol 0.99
exits 1 $corrupt --rtol 0 --atol 1.01 --rule close
exits 0 $corrupt --rtol 0 --atol 1.01 --rule torch
exits 1 $corrupt --rtol 0 --atol 0 --rule torch --json
says '"rule": {"name": "tolerance", "rtol": 0, "atol": 0}'
says '"first_failure": {"coordinate": [5, 17], '

exits 1 compare specials.npy f32.npy --json --rule ulp=2
says_line '  "passed": false,'
says '"actual": "nan", "actual_bits": "0x7fc00000", "expected": 2, '
says '"absolute": "inf", "relative": "inf", "ulps": "inf"}'
says '{"from_ulps": 65536, "count": 3}]'
exits 0 compare empty.npy empty.npy --json
says_line '  "max_ulps": null,'
exits 0 compare seed7_i64.npy seed7_i64.npy --json
says "\"actual\": $(od -An -td8 -j128 -N8 seed7_i64.npy | tr -d ' '), "

# A quote, a backslash, a newline, a Chinese character, then a stray byte and a surrogate.
odd=$(printf 'a"b\\c\n\345\274\240 \377:\355\240\200.npy')
cp f32.npy "$odd"
exits 0 compare "$odd" f32.npy --json --rule ascend
says_line '  "actual": "a\"b\\c\u000a张 \ufffd:\ufffd\ufffd\ufffd.npy",'
refuses 'a"b\c\x0a' show "$odd:f16"

exits 0 generate -o out.npy --dtype F32 --shape 1100 --seed 7 --range -4:3
same out.npy seed7_f32.npy
exits 0 generate -o out.bin --dtype half --shape=5x5 --edges
exits 0 show out.bin:f16
says nan
says 65504
refuses "beyond the finite values of u8" generate -o x.npy --dtype u8 --shape 2 --range 0:300
[ ! -e x.npy ] || fail "x.npy was written"

exits 0 show seed7_f32.npy
says "..."
cp f32.npy ./-f32.npy
exits 0 show -- -f32.npy
says "4, 5, 6"
refuses "f32.bin: a raw file needs its dtype" show f32.bin
refuses "/dev/zero: cannot tell its size" show /dev/zero:u8

exits 0 $corrupt --allow 0.2% --threads 2
says_line "forgiven: 1 failing element (0.195%), as up to 0.2% may fail"
exits 0 $corrupt --allow 0.002 --json
says_line '  "forgiven": 1,'
says_line '  "where": null,'
exits 1 $corrupt --allow 0.19%
says "where: single: [5, 17] (element 337, byte 674)"

# Two bad columns are not said to be a whole band.
head -c 1600 /dev/zero >clean.bin
for row in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16; do
    printf '\1' && head -c 29 /dev/zero && printf '\1' && head -c 69 /dev/zero
done >columns.bin
exits 1 compare columns.bin:u8:16x100 clean.bin
says "where: periodic: some within the first 31 elements of each row of 100"

printf '\012\012' >tens.bin
printf '\011\016' >near.bin
exits 1 compare tens.bin:u8 near.bin
exits 0 compare tens.bin:u8 near.bin --rtol 0 --atol 5
exits 0 compare tens.bin near.bin:u8 --rule ulp=5
exits 0 compare f32.bin:f32 f32.npy
exits 0 compare -:f32 f32.npy <f32.bin

# inputs: one file for each operand, which the seed and the operator's option both change.
inputs="inputs add_relu --dtype f16 --shape 9x100"
exits 0 $inputs p.npy q.bin
exits 0 add-relu p.npy q.bin:f16:9x100
never_says nan
exits 1 compare q.bin p.npy
exits 0 $inputs p2.npy q2.bin --alpha 1 --threads 2
same p.npy p2.npy
for other in "--seed 1" --edges; do
    exits 0 $inputs p2.npy q2.bin $other
    exits 1 compare p2.npy p.npy
done
exits 0 inputs round p.npy --dtype f32 --shape 900
exits 0 inputs round p2.npy --dtype f32 --shape 900 --decimals 2
exits 1 compare p2.npy p.npy
exits 0 inputs --dim -1 gather p.npy index.npy --dtype i8 --shape 2,3 --index-dtype i32
exits 0 show index.npy
says "i32 [2, 3]"
