# --check: the verdict, its report, and the options that bear on them.
for seed in 1 2 3; do
    exits 0 generate -o $seed.npy --dtype f16 --shape 33x1000 --seed $seed
done
addcmul="addcmul 1.npy 2.npy 3.npy --value 0.3"
exits 0 $addcmul --numerics stepwise -o right.bin

exits 0 $addcmul --check right.bin
printf '%s\n' "PASS: f16 [33, 1000] under rounding" \
    "elements: 33000, failing: 0, differing in bits: 0" \
    "bit-exact devices: ascend910, ascend910b" "bit-exact recipes: stepwise" | same - out
exits 0 $addcmul --check right.bin --json
says_line '  "where": null,'
says_line '  "causes": [],'
says_line '  "bit_exact_devices": ["ascend910", "ascend910b"],'
exits 0 $addcmul --check - <right.bin
exits 1 $addcmul --check right.bin --rule close
says "only rounding: "
never_says "cause"

# The cause comes before the elements, and those before the statistics.
{ head -c 65984 right.bin && head -c 16 /dev/zero; } >tail.bin
exits 1 $addcmul --check tail.bin
says "failing: 8,"
says_line "where: tail: the last 8 elements, from [32, 992] (element 32992, byte 65984, on a 32-byte boundary)"
sed -n 4p out | grep -q '^cause: unwritten: ' || fail "no cause on line 4"
sed -n 5p out | grep -q '^first failure at \[32, 992\]: actual 0, allowed .*; self .*, tensor2 ' ||
    fail "no range or operands on line 5"
mv out alone
exits 1 $addcmul --check tail.bin --threads 3
same out alone
exits 1 $addcmul --check tail.bin --json
says_line '  "where": {"pattern": "tail", "first": 32992, "last": 32999},'
says '{"name": "unwritten", "explains": 8, "text": "'
says '"operands": {"self": '
exits 1 $addcmul --check tail.bin --rule close
says_line "partly rounding: the rule rounding would fail only 8 of these"
exits 0 $addcmul --check tail.bin --allow 0.1%
says "forgiven: 8 failing elements"
exits 1 $addcmul --check tail.bin --allow 0.01%

exits 0 generate -o noise.bin --dtype f16 --shape 33000 --seed 4
exits 1 $addcmul --check noise.bin
says_line "no known cause"

{ cat right.bin && head -c 16 /dev/zero; } >padded.bin
exits 0 $addcmul --check padded.bin
says "note: padding: "

# -o writes the result whatever the verdict, but not after bad input.
exits 1 $addcmul --numerics stepwise --check tail.bin -o golden.dat
same golden.dat right.bin
refuses "missing.bin: cannot open" $addcmul --check missing.bin -o never.bin
[ ! -e never.bin ] || fail "never.bin was written"

exits 0 $addcmul --as bf16 -o narrow.npy
exits 0 round 1.npy --as f32 -o wide.npy
refuses "narrow.npy: actual is bf16, but the result is f32" \
    addcmul wide.npy wide.npy wide.npy --check narrow.npy
exits 0 generate -o index.npy --dtype i64 --shape 33x4 --range 0:1000
exits 0 gather wide.npy index.npy --dim 1 --as bf16 -o narrow.npy
refuses "is bf16, but the result is f32" gather wide.npy index.npy --dim 1 --check narrow.npy
refuses "1.npy, 2.npy: index" gather 1.npy 2.npy --dim 1 --check narrow.npy
refuses "1.npy, 2.npy: index" gather 1.npy 2.npy --dim 1 --check missing.bin
refuses "[33, 4], which does not broadcast with [33, 1000]" add-relu 1.npy index.npy --check right.bin

# 60000 + 60000 in f16: --as does not move the rule, and a device can.
printf '\123\173' >large.bin
printf '\0\174' >infinity.bin
printf '\377\173' >largest.bin
sum="add-relu large.bin:f16 large.bin:f16"
exits 0 $sum --as f64 --check infinity.bin
exits 0 $sum --as f64 --check infinity.bin --rule ulp=1
exits 1 $sum --as f64 --check largest.bin --rule ulp=1
exits 1 $sum --as f64 --check largest.bin
says "cause: saturation: "
says "actual 65504, allowed inf; self 60000, other 60000"
says_line "bit-exact devices: ascend910"
exits 0 $sum --check largest.bin --device Ascend910
exits 0 $sum --check largest.bin --saturate
exits 0 $sum --device 910 -o out.bin
same out.bin largest.bin

# A gather shows its index, and neither it nor an integer gets a float's statistics.
printf '\0\074\0\100\0\102' >values.bin
printf '\2\0\0\0\0\0\0\0\1\0\0\0' >index.bin
printf '\0\100\0\074\0\104' >picked.bin
exits 1 gather values.bin:f16 index.bin:i32 --dim 0 --check picked.bin
says "[0]: actual 2 (0x4000), expected 3 (0x4200); index 2, but the actual value is at 1 along"
says "[2]: actual 4 (0x4400), expected 2 (0x4000); index 1, and the actual value is nowhere"
never_says ULP
never_says cosine
exits 1 gather values.bin:f16 index.bin:i32 --dim 0 --check picked.bin --json
says '"operands": {"self": 3, "index": 2}, "found_at": 1}'
exits 1 add-relu index.bin:i32 index.bin:i32 --check index.bin
says "expected 4 (0x00000004); self 2, other 2"
never_says ULP
never_says cosine
