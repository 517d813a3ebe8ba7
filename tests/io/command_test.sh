# Files as the command's users have them. tests/cli/run.sh runs this.
cp "$data/f32.npy" "$data/f32.bin" "$data/bf16.pt" "$data/bf16.npy" "$data/several.npz" .

# What PyTorch saved, and a dump with each row padded to 32 bytes, need no conversion.
exits 0 round bf16.npy --check bf16.pt
exits 0 round bf16.pt --check "$data/dtypes.safetensors#bf16"
exits 0 generate --dtype fp16 --shape 9,10 --range -9:9 -o x.npy
exits 0 round x.npy -o golden.dat
for row in 0 1 2 3 4 5 6 7 8; do
    dd if=golden.dat bs=20 skip=$row count=1 2>/dev/null
    printf 'twelve bytes'
done >padded.bin
exits 0 round x.npy --check padded.bin
says "ignored 12 bytes of padding after each row"
exits 0 round x.npy --check padded.bin:f16 --json
says '"padding"'
exits 1 round x.npy --decimals 1 --check padded.bin
printf '!!' >>padded.bin
refuses "padded.bin: f16 [9, 10] needs 180 bytes, but the file has 290" round x.npy --check padded.bin

exits 0 round x.npy --check golden.dat -o again.dat
same again.dat golden.dat
exits 0 compare golden.dat:DT_FLOAT16 again.dat
exits 0 compare f32.bin:float f32.npy
exits 0 compare several.npz#out f32.bin
refuses "several.npz: it holds 6 tensors, so add #NAME: out, fortran" show several.npz
refuses "out.pt: that format is only read" round x.npy -o out.pt

# Standard input, as a pipe and as a file, and named pipes that one writer fills in turn.
cat f32.npy | exits 0 compare - f32.npy
cat bf16.pt | exits 0 round bf16.npy --check -
cat several.npz | exits 0 compare f32.npy '-#out'
exits 0 compare -:f32:2x3 f32.npy <f32.bin
cat f32.bin | exits 0 show '-:f32[4:]'
says_line "[5, 6]"
cat f32.npy | refuses "standard input" compare - -
refuses "standard input" compare - - <f32.npy
refuses "standard input" add-relu - - <f32.npy
head -c 150 f32.npy | refuses "truncated" show -
printf '\223NUMPY\1\0\100\0%-63s\n' "{'descr':'<f8','fortran_order':False,'shape':(9999999999999,)}" |
    refuses "truncated" show -
yes | refuses "needs 6 bytes, but the stream has" show -:u8:6
mkfifo first second
(cat f32.bin >first && cat f32.npy >second) &
exits 0 compare first second
wait

exits 0 generate --dtype i32 --shape 700x1001 -o large.npy
cat large.npy | exits 0 compare - large.npy --rule exact
cat large.npy | exits 0 compare '-[::-3, 5:]' 'large.npy[::-3, 5:]' --rule exact

# The levels are saved even if nobody reads the report.
exits 0 generate --dtype f32 --shape 20000 --range 1:2 -o norms.npy
aclop silent-check --norms norms.npy -o levels.bin | head -1 >/dev/null
[ "$(wc -c <levels.bin)" -eq 80000 ] || fail "the levels were not saved"

# A descriptor is written where it stands, even if it leads to a file.
printf 'kept' >appended
aclop round f32.npy -o /dev/stdout >>appended
printf 'kept' | cat - f32.bin | same - appended
ln -s /dev/null null.bin
exits 0 round f32.npy -o null.bin
[ -L null.bin ] || fail "a link to a device was replaced"

if [ -z "${ACLOP_TEST_PORTABLE-}" ]; then
    mkdir folder
    ln -s new.bin folder/dangling.bin
    exits 0 round f32.npy -o folder/dangling.bin
    same folder/new.bin f32.bin
    ln -s loop.bin loop.bin
    refuses "loop.bin: cannot open for writing" round f32.npy -o loop.bin
    (umask 027 && exits 0 round f32.npy -o masked.bin)
    [ -n "$(find masked.bin -perm 640)" ] || fail "the umask was not applied"
fi
