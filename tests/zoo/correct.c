/* Kernels that differ only in how they round. */
#include "zoo/zoo.h"

/* Whole tiles use a fused multiply-add and the rest go step by step, as vector code often does. */
static void tiled(launch *run) {
    const int64_t whole = run->count - run->count % run->amount;
    for (int64_t start = 0; start < whole; start += run->amount) {
        compute_range(run, start, start + run->amount);
    }
    run->how = (method){IN_T, IN_T, .saturates = run->how.saturates};
    compute_range(run, whole, run->count);
}

enum { INTEGERS = U8 | I8 | I16 | I32 | I64, NARROW = HALVES | F32 };

/* clang-format off */
const specimen correct_kernels[] = {
    {"in W", ADDCMUL, FLOATS | INTEGERS, .how = {IN_W, .constants = IN_T}},
    {"in W, scalar wide", ADDCMUL, HALVES, .how = {IN_W, .constants = IN_W}},
    {"in W, scalar first", ADDCMUL, FLOATS, .how = {IN_W, IN_W, .order = SCALAR_FIRST}},
    {"in W, scalar with the last", ADDCMUL, FLOATS, .how = {IN_W, IN_T, .order = SCALAR_WITH_LAST}},
    {"stepwise", ADDCMUL, HALVES, .how = {IN_T, .constants = IN_T}},
    {"stepwise, scalar first", ADDCMUL, HALVES, .how = {IN_T, IN_T, .order = SCALAR_FIRST}},
    {"stepwise, scalar with the last", ADDCMUL, HALVES,
     .how = {IN_T, IN_T, .order = SCALAR_WITH_LAST}},
    {"stepwise, scalar wide", ADDCMUL, NARROW, .how = {IN_T, .constants = UNROUNDED}},
    {"stepwise through W", ADDCMUL, HALVES, .how = {IN_W_THEN_T, .constants = IN_W}},
    {"fused", ADDCMUL, FLOATS, .how = {IN_W, IN_T, .fused = true}},
    {"fused, scalar first", ADDCMUL, FLOATS, .how = {IN_W, IN_W, SCALAR_FIRST, .fused = true}},
    {"fused in T", ADDCMUL, HALVES, .how = {IN_T, IN_T, SCALAR_WITH_LAST, .fused = true}},
    {"in f64", ADDCMUL, NARROW, .how = {IN_F64, .constants = IN_F64}},
    {"in f64, then W", ADDCMUL, NARROW, .how = {IN_F64_THEN_W, IN_F64, .order = SCALAR_FIRST}},
    {"exact", ADDCMUL, FLOATS, .how = {UNROUNDED, .constants = UNROUNDED}},
    {"exact, scalar in T", ADDCMUL, NARROW, .how = {UNROUNDED, .constants = IN_T}},
    {"tiled", ADDCMUL, FLOATS, .behave = tiled, 32, {IN_W, IN_W, SCALAR_FIRST, .fused = true}},

    {"in W", ADD_RELU, FLOATS | INTEGERS, .how = {IN_W, .constants = IN_T}},
    {"in W, scalar wide", ADD_RELU, HALVES, .how = {IN_W, .constants = IN_W}},
    {"stepwise", ADD_RELU, HALVES, .how = {IN_T, .constants = IN_T}},
    {"stepwise, scalar wide", ADD_RELU, NARROW, .how = {IN_T, .constants = UNROUNDED}},
    {"stepwise through W", ADD_RELU, HALVES, .how = {IN_W_THEN_T, .constants = IN_W_THEN_T}},
    {"fused", ADD_RELU, FLOATS, .how = {IN_W, IN_W, .fused = true}},
    {"fused in T", ADD_RELU, HALVES, .how = {IN_T, IN_T, .fused = true}},
    {"in f64", ADD_RELU, NARROW, .how = {IN_F64, .constants = IN_F64}},
    {"exact", ADD_RELU, FLOATS, .how = {UNROUNDED, .constants = UNROUNDED}},
    {"tiled", ADD_RELU, FLOATS, .behave = tiled, 16, {IN_W, IN_T, .fused = true}},

    {"in W", ROUND, FLOATS | I32 | I64, .how = {IN_W, .constants = IN_W}},
    {"stepwise", ROUND, HALVES, .how = {IN_T, .constants = IN_T}},
    {"stepwise, p wide", ROUND, HALVES, .how = {IN_W_THEN_T, .constants = IN_W}},
    {"scaled by 1/p", ROUND, FLOATS, .how = {IN_W, IN_W, .scales_by_inverse = true}},
    {"unscaled by 1/p", ROUND, FLOATS, .how = {IN_W, IN_W, .unscales_by_inverse = true}},
    {"stepwise by 1/p", ROUND, HALVES,
     .how = {IN_T, IN_T, .scales_by_inverse = true, .unscales_by_inverse = true}},
    {"in f64", ROUND, NARROW, .how = {IN_F64, .constants = IN_F64}},
    {"in f64 by 1/p", ROUND, NARROW,
     .how = {IN_F64, IN_F64, .scales_by_inverse = true, .unscales_by_inverse = true}},
    {"exact", ROUND, NARROW, .how = {UNROUNDED, .constants = UNROUNDED}},
    {"tiled", ROUND, HALVES, .behave = tiled, 64, {IN_W, .constants = IN_W}},

    {"plain", GATHER, (1U << DTYPE_COUNT) - 1, .cause = NULL},
    {0}};
/* clang-format on */
