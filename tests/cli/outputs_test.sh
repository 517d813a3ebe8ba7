# Writing where it can go wrong: nothing that was there may be lost.
large="generate --dtype f32 --shape 300000 -o"
mkdir folder real
cp "$data/f32.npy" x.npy

# A limit on file size stands in for a full disk.
cp x.npy folder/old.npy
: >folder/empty.npy
(
    ulimit -f 64
    for name in old empty new; do
        refuses "folder/$name.npy: cannot write" $large folder/$name.npy
    done
)
same folder/old.npy x.npy
[ ! -s folder/empty.npy ] || fail "a partial file was left"
[ "$(ls -A folder | tr '\n' ' ')" = "empty.npy old.npy " ] || fail "files were left behind"

if [ -c /dev/full ]; then
    ln -s /dev/full full.npy
    refuses "full.npy: cannot write: No space" round x.npy -o full.npy
    for line in "show x.npy" "compare x.npy x.npy" "--help"; do
        status=0
        aclop $line >/dev/full 2>err || status=$?
        [ "$status" = 2 ] && grep -q "standard output: cannot write" err || fail "$line went unnoticed"
    done
fi

mkdir folder.npy
refuses "folder.npy: cannot open for writing" round x.npy -o folder.npy
refuses "folder.npy: cannot" show folder.npy

ln -s /dev/stdout stdout.bin
aclop round x.npy -o stdout.bin | same - "$data/f32.bin"

cp "$data/self.npy" own.npy
exits 0 round own.npy --decimals 1 --numerics stepwise -o own.npy
same own.npy "$data/round_numpy.npy"

# The dump outlives a check that also writes the result.
cp "$data/f32.bin" dump.bin
for dump in dump.bin:f32 'dump.bin[0:]'; do
    refuses "would overwrite the dump" add-relu x.npy x.npy -o dump.bin --check "$dump"
done
refuses "would overwrite the dump" silent-check --norms x.npy -o dump.bin --check dump.bin:i32

# inputs writes no operand if it can tell that a later one will fail.
pair="inputs add_relu --dtype f16 --shape 9 folder/old.npy"
refuses "nowhere/b.npy: cannot create a file in its folder" $pair nowhere/b.npy
refuses "b.npz: that format is only read" $pair b.npz
same folder/old.npy x.npy
[ "$(ls -A folder | tr '\n' ' ')" = "empty.npy old.npy " ] || fail "files were left behind"

# ISO C knows nothing of links or permissions.
if [ -z "${ACLOP_TEST_PORTABLE-}" ]; then
    cp own.npy real/private.npy
    chmod 640 real/private.npy
    ln -s real/private.npy link.npy
    exits 0 round x.npy -o link.npy
    [ -L link.npy ] || fail "the link was replaced"
    same real/private.npy x.npy
    [ -n "$(find real/private.npy -perm 640)" ] || fail "the permissions changed"

    refuses "folder.npy: cannot open for writing" $pair folder.npy
    refuses "named twice" $pair real/../folder/old.npy
    refuses "named twice" inputs add_relu --dtype f16 --shape 9 new.npy ./new.npy
    same folder/old.npy x.npy
    exits 0 $pair real/old.npy
    refuses "would overwrite the dump" round x.npy -o link.npy --check ./real/private.npy
fi
