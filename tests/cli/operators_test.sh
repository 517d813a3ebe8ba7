# The five operators, against what NumPy and PyTorch computed.
cp "$data"/* .
addcmul="addcmul self.npy a.npy b.npy --value 0.3"

exits 0 $addcmul --numerics stepwise -o out.bin
same out.bin addcmul_numpy.bin
exits 0 $addcmul --numerics=Torch --threads=2 -oout.raw
same out.raw addcmul_torch.bin
exits 0 $addcmul --as float64 --output out.npy
same out.npy addcmul_f64.npy
exits 0 add_relu --alpha -0.7 self.npy a.npy --numerics stepwise -o out.npy
same out.npy add_relu_numpy.npy
exits 0 round self.npy --decimals 1 --numerics stepwise -o out.npy
same out.npy round_numpy.npy
exits 0 gather self.npy index_negative.npy --dim -1 -o out.npy
same out.npy gather_numpy.npy
exits 0 add-relu i32.npy i32.npy --alpha 2
says "12, 15, 18"
refuses "i32.npy, i32.npy: alpha" add-relu i32.npy i32.npy --alpha 2.0
refuses "f32.npy, a.npy: " add-relu f32.npy a.npy
refuses "index_negative.npy: index" gather self.npy index_negative.npy --dim 1 --numerics torch

# --check names the recipe, and the rule alone decides the status.
exits 0 $addcmul --check addcmul_numpy.bin --numerics stepwise
says_line "bit-exact recipes: stepwise"
exits 1 $addcmul --check addcmul_numpy.bin --rule exact
says_line "bit-exact recipes: stepwise"
exits 0 $addcmul --check addcmul_torch.bin --rtol 1e-3 --atol 1e-3
says_line "bit-exact recipes: torch"
exits 1 $addcmul --check addcmul_corrupt.bin:f16:8x64 --numerics torch
says "failing: 1,"
says "first failure at [5, 17]"
says_line "bit-exact recipes: none"
says ", torch 1"
exits 0 $addcmul --check addcmul_torch.bin --as f64 --rule close
says "f16 [8, 64] against f64"
says_line "bit-exact recipes: torch"
exits 1 $addcmul --check addcmul_torch.bin --as bf16 --rule close
says_line "bit-exact recipes: torch"
exits 0 round f32.npy --check f32.bin --json
says '"bit_exact_recipes": ["reference", "stepwise", "fused", "torch"]'
refuses "f32.bin: f16 [8, 64] needs 1024 bytes, but the file has 24" $addcmul --check f32.bin
refuses "f16.npy: actual has shape [2, 3]" $addcmul --check f16.npy

gather="gather self.npy index_negative.npy --dim 1"
exits 0 $gather --check gather_numpy.npy
says_line "bit-exact recipes: reference, stepwise, fused"
exits 0 $gather --check gather_numpy.npy --json
says '"fused": 0, "torch": null}'
exits 0 generate -o zeros.npy --dtype i32 --shape 2x3 --range 0:1
exits 1 gather i64.npy zeros.npy --dim 1 --check i64.npy
[ "$(grep -c 'warning: .*64' err)" = 1 ] || fail "not one warning of 64-bit gather"

# The norm of 1 to 6 is the square root of 91.
exits 0 silent-check f32.npy bf16.npy
says_line "step 1: norm 9.539392, level 0, trigger none"
exits 1 silent-check specials.npy f16.npy
says_line "step 0: norm nan, level 1, trigger not-finite"
says "step 1: "
exits 1 silent-check --norms norms.npy -o out.npy
says_line "step 7: norm 6000, level 2, trigger jump"
says_line "step 9: norm 2000000, level 1, trigger threshold"
says_line "step 11: norm 0.1, level 0, trigger none"
same out.npy levels.npy
exits 0 silent-check --norms norms.npy --check levels.npy
says "PASS: i32 [12]"
exits 1 silent-check --norms norms.npy --json
says_line '  "passed": false,'
says_line '    {"step": 7, "norm": 6000, "level": 2, "trigger": "jump"},'
exits 1 silent-check specials.npy --json
says_line '    {"step": 0, "norm": "nan", "level": 1, "trigger": "not-finite"}]'

# Under --check only the comparison decides. The norms are 1, 1.1 and 1e7.
printf '\0\0\200\077\315\314\214\077\200\226\030\113' >three.bin
{ head -c 8 /dev/zero && printf '\1\0\0\0'; } >narrow.bin
{ head -c 16 /dev/zero && printf '\1\0\0\0\0\0\0\0'; } >wide.bin
for levels in narrow.bin wide.bin wide.bin:i64 narrow.bin:i32:3x1; do
    exits 0 silent-check --norms three.bin:f32 --check $levels -o out.bin
    says "step 2: norm 10000000, level 1"
    same out.bin narrow.bin
done
never_says "note:"
{ cat narrow.bin && head -c 20 /dev/zero; } >padded.bin
for levels in padded.bin padded.bin:i32; do
    exits 0 silent-check --norms three.bin:f32 --check $levels
    says_line "note: padding: ignored 20 bytes of padding after the dump's 12 bytes"
done
exits 0 silent-check --norms three.bin:f32 --check - --json <padded.bin
says '{"name": "padding", "text": "ignored 20 bytes'
mkfifo levels.pipe
cat padded.bin >levels.pipe &
exits 0 silent-check --norms three.bin:f32 --check levels.pipe
{ cat wide.bin && head -c 8 /dev/zero; } >wide4.bin
{ cat three.bin && head -c 4 three.bin; } >four.bin
exits 0 silent-check --norms four.bin:f32 --check wide4.bin
says "PASS: i64 [4]"
never_says "note:"
cat wide.bin | refuses "the file has 24, as i64 would" silent-check --norms three.bin:f32 --check -
exits 1 silent-check --norms three.bin:f32 --check wide.bin --thresh-l1 1e8 --json
says_line '  "failed": 1,'
says_line '  "steps": ['
refuses "three.bin:f32: actual is f32, but expected is i32" \
    silent-check --norms three.bin:f32 --check three.bin:f32
refuses "narrow.bin: i32 [12] needs 48 bytes" silent-check --norms norms.npy --check narrow.bin

# A lasting jump stays level 1, as in the operator: 1, 1.0000001 four times over, then 2.
for i in 1 2 3 4; do printf '\0\0\200\077\1\0\200\077'; done >jump.bin
for i in 1 2 3 4; do printf '\0\0\0\100'; done >>jump.bin
exits 1 silent-check --norms jump.bin:f32
[ "$(grep -c 'level 1, trigger jump' out)" = 4 ] || fail "not four jumps"

exits 0 generate -o big.npy --dtype f32 --shape 30000 --range 0:1
aclop silent-check --norms big.npy -o many.bin | head -n 1 >out
[ "$(wc -c <many.bin)" -eq 120000 ] || fail "the levels were not written"
exits 0 silent-check --norms f32.npy --thresh-l2 5.5 --min-steps 9
says_line "step 5: norm 6, level 2, trigger threshold"
refuses "either gradient files or --norms" silent-check
refuses "either gradient files or --norms" silent-check f32.npy --norms f32.npy
refuses "i32.npy: " silent-check i32.npy
refuses "missing.npy: cannot open" silent-check --norms missing.npy
