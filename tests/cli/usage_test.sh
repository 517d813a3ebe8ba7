# Help, and mistakes on the command line. None of the files named here exists.
exits 0 --version
grep -qx 'aclop [0-9]*\.[0-9]*\.[0-9]*' out || fail "no version"
exits 0 --help
for name in addcmul add-relu round gather silent-check compare inputs generate show; do
    says "  aclop $name "
done
exits 0 gather x.npy -h
says "Usage: aclop gather SELF INDEX --dim D"
says "  aclop gather self.npy index.npy --dim 1"
exits 0 help generate
says "-o, --output OUT"

refuses "no command"
refuses "'addcmull' is not a command" addcmull
refuses "takes 3 file names, not 2" addcmul a.npy b.npy
refuses "round has no option '--value'" round a.npy --value 2
refuses "round has no option '-5'" round a.npy -5
refuses "--decimals needs a value" round a.npy --decimals
refuses "--json takes no value" compare a.npy b.npy --json=no
refuses "gather needs --dim" gather a.npy b.npy
refuses "generate needs --shape" generate -o a.npy --dtype f16
refuses "would overwrite the dump" round a.npy -o b.npy --check b.npy
refuses "--allow needs --check" round a.npy --allow 1%
refuses "--rule rounding needs the operands" compare a.npy b.npy --rule rounding
refuses "cannot go with --numerics fused" round a.npy --device a2 --numerics fused
refuses "inputs needs an operator: addcmul, " inputs --dtype f16 --shape 2
refuses "'rnd' is not addcmul" inputs rnd a.npy --dtype f16 --shape 2
refuses "inputs addcmul takes 3 file names" inputs addcmul a.npy --dtype f16 --shape 2
refuses "round has no option '--value'" inputs round a.npy --value 2 --dtype f16 --shape 2
refuses "belong to different operators" inputs round a.npy --value 2 --decimals 1
refuses "gather needs --dim" inputs gather a.npy b.npy --dtype f16 --shape 2
refuses "takes no --index-dtype" inputs round a.npy --dtype f16 --shape 2 --index-dtype i32
refuses "a.npy: named twice" inputs add-relu a.npy a.npy --dtype f16 --shape 2
refuses "u8, which round does not take" inputs round a.npy --dtype u8 --shape 2
refuses "--rule needs --check" round a.npy --rule exact
refuses "--atol needs --rtol" compare a.npy b.npy --atol 1
refuses "--rule exact takes no --rtol" compare a.npy b.npy --rule exact --atol 0 --rtol 0

refuses "--value: '1,5' is not a number" addcmul --value 1,5
refuses "--value: '' is not a number" addcmul --value=
refuses "too large" addcmul --value 1e999
refuses "does not fit in 64 bits" addcmul --value 9223372036854775808
refuses "--decimals: '2.0' is not an integer" round --decimals 2.0
refuses "--threads: '-1'" round --threads -1
refuses "--numerics: 'fuse'" round --numerics fuse
refuses "--as: 'i32' is not a float dtype" round --as i32
refuses "--rule: 'ulp'" compare --rule ulp
refuses "--rtol: '-1' must be" compare --rtol -1
refuses "--thresh-l1: '0' must be above 0" silent-check --thresh-l1 0
for share in 1 5 -0.1% 101% % nan 1,5%; do
    refuses "--allow: '$share' is not a share" compare --allow "$share"
done
refuses "--device: '310' is not ascend910" round --device 310
refuses "--index-dtype: 'u8' is not i32 or i64" inputs --index-dtype u8
refuses "--dtype: 'f8'" generate --dtype f8
refuses "--shape: '2x'" generate --shape 2x
refuses "--seed: '-1'" generate --seed -1
refuses "--range: '1'" generate --range 1
refuses "--range: '0:0.0' is empty" generate --range 0:0.0
