#!/bin/sh
# Each misuse of the formula macros fails to compile, even with warnings off, and its twin does not.
#
#     misuse.sh COMPILER SOURCE_FOLDER
set -eu
compiler=$1
cd "$2"

compiles() {
    printf '#include "iterate/formula.h"\n%s;\n' "$1" |
        "$compiler" -std=c11 -w -fsyntax-only -DACLOP_PORTABLE -Iinclude -Isrc -x c - 2>/dev/null
}

check() {
    compiles "$1" || { echo "should compile: $1" && exit 1; }
    ! compiles "$2" || { echo "should not compile: $2" && exit 1; }
}

floats() {
    check "ACLOP_FLOAT_KERNELS(k, $1)" "ACLOP_FLOAT_KERNELS(k, $2)"
}

floats '2, s + T(a * v)' '2, s + T(a * 0.1)'
floats '1, (working)T(s * v)' '1, (working)T(s * 0.1)'
floats '2, s + a * 2' '2, s + a * 0.1'
floats '2, FMA(a, 2, s)' '2, FMA(a, 0.1, s)'
floats '1, (working)RINT(s * 10)' '1, (working)RINT(s * 0.1)'
floats '3, s + a * b' '2, s + a * b'
floats '2, s + a' '1, s + a'
check 'ACLOP_INTEGER_KERNELS(k, 3, s + a * b)' 'ACLOP_INTEGER_KERNELS(k, 2, s + a * b)'
check 'ACLOP_INTEGER_KERNELS(k, 1, WRAP(s * 2))' 'ACLOP_INTEGER_KERNELS(k, 1, WRAP(s * 0.5))'

recipes='ACLOP_FLOAT_KERNELS(k, 1, s); ACLOP_BY_RECIPE(recipes, k, k, k'
check "$recipes, k)" "$recipes)"
check "$recipes, k)" "#undef ACLOP_RECIPE_COUNT
#define ACLOP_RECIPE_COUNT 5
$recipes, k)"
