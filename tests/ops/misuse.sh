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

steps() {
    kernels='ACLOP_FLOAT_KERNELS(whole, 1, s); ACLOP_TWO_STEP_KERNELS(k, whole'
    check "$kernels, $1)" "$kernels, $2)"
}

floats '2, s + a * 2' '2, s + a * 0.1'
floats '2, FMA(a, 2, s)' '2, FMA(a, 0.1, s)'
floats '1, (working)RINT(s * 10)' '1, (working)RINT(s * 0.1)'
floats '3, s + a * b' '2, s + a * b'
floats '2, s + a' '1, s + a'
floats '2, s + a * v' '2, s + t * v'
steps '2, a * v, s + t' '2, a * 0.1, s + t'
steps '2, a * v, s + t * 2' '2, a * v, s + t * 0.1'
steps '2, a * v, s + t' '2, t * v, s + t'
steps '3, a * b, s + t' '2, a * b, s + t'
check 'ACLOP_INTEGER_KERNELS(k, 3, s + a * b)' 'ACLOP_INTEGER_KERNELS(k, 2, s + a * b)'
check 'ACLOP_INTEGER_KERNELS(k, 1, WRAP(s * 2))' 'ACLOP_INTEGER_KERNELS(k, 1, WRAP(s * 0.5))'

recipes='ACLOP_FLOAT_KERNELS(k, 1, s); ACLOP_BY_RECIPE(recipes, k, k, k'
check "$recipes, k)" "$recipes)"
check "$recipes, k)" "#undef ACLOP_RECIPE_COUNT
#define ACLOP_RECIPE_COUNT 5
$recipes, k)"
