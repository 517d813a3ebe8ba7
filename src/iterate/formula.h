/* Writing an elementwise operator's arithmetic once, for every dtype and instruction set.
 *
 * A formula is an expression in s (an element of self), a and b (of the other inputs, up to the
 * arity) and v (the scalar). Each macro defines an array of kernels indexed by dtype.
 *
 * In a float formula they have the working type: double for f64, otherwise float. The result is
 * rounded to the dtype and its NaN made canonical. In an integer formula they are uint64_t, so
 * that arithmetic wraps, and the result is stored modulo 2^n. */
#ifndef ACLOP_ITERATE_FORMULA_H
#define ACLOP_ITERATE_FORMULA_H

#include "iterate/block.h"

/* What formulas may call. WRAP(x) wraps x into an integer dtype. Each takes only the working type,
 * as does a formula's result, so that a constant such as 0.1 cannot widen a step to double. */
#define IN_WORKING_TYPE(x, result) _Generic((x), working : (result))
#define FOR_FLOATS(x, f) IN_WORKING_TYPE(x, _Generic((x), float : f##_f32, double : f##_f64))
#define WRAP(x) IN_WORKING_TYPE(x, aclop_wrap_to)(dtype, x)
#define FMA(x, y, z) FOR_FLOATS((x) + (y) + (z), aclop_fma)(isa, x, y, z)
#define RINT(x) FOR_FLOATS(x, aclop_rint)(isa, x)
#define ABS(x) _Generic((x), float : fabsf, double : fabs)(x)

/* Only the inputs within the arity get a name, and `previous` is t only after a first step. */
#define ACLOP_INPUTS_1                                                                             \
    const working s = first;                                                                       \
    (void)s
#define ACLOP_INPUTS_2                                                                             \
    ACLOP_INPUTS_1;                                                                                \
    const working a = second;                                                                      \
    (void)a
#define ACLOP_INPUTS_3                                                                             \
    ACLOP_INPUTS_2;                                                                                \
    const working b = third;                                                                       \
    (void)b

#define ACLOP_FORMULA(function, Working, arity, previous, formula)                                 \
    static inline Working function(Working first, Working second, Working third, Working v,        \
                                   Working previous, aclop_dtype dtype, aclop_isa_level isa) {     \
        typedef Working working;                                                                   \
        ACLOP_INPUTS_##arity, (void)second, (void)third, (void)v, (void)(previous), (void)dtype,   \
            (void)isa;                                                                             \
        return IN_WORKING_TYPE(formula, formula);                                                  \
    }

#define ACLOP_INTEGER_FORMULA(function, arity, formula)                                            \
    ACLOP_FORMULA(function, uint64_t, arity, none, (uint64_t)(formula))

/* One kernel for one dtype. The last argument sets a formula, as in `.f64 = function`. */
#define ACLOP_KERNEL(name, dtype, arity, ...)                                                      \
    ACLOP_PER_ISA(name, (const aclop_run *run),                                                    \
                  aclop_run_blocks((aclop_loop){isa, dtype, arity, __VA_ARGS__}, *run))

#define ACLOP_F64_KERNEL(name, arity, formula)                                                     \
    ACLOP_FORMULA(name##_in_f64, double, arity, none, formula)                                     \
    ACLOP_KERNEL(name##_f64, ACLOP_F64, arity, .f64 = name##_in_f64)

/* Kernels for f16 and bf16, in an array with those of `wide` for f32 and f64. */
#define ACLOP_HALF_KERNELS(name, wide, arity, ...)                                                 \
    ACLOP_KERNEL(name##_f16, ACLOP_F16, arity, __VA_ARGS__);                                       \
    ACLOP_KERNEL(name##_bf16, ACLOP_BF16, arity, __VA_ARGS__);                                     \
    static const aclop_kernel name[ACLOP_DTYPE_COUNT] = {[ACLOP_F16] = name##_f16,                 \
                                                         [ACLOP_BF16] = name##_bf16,               \
                                                         [ACLOP_F32] = wide##_f32,                 \
                                                         [ACLOP_F64] = wide##_f64}

/* For f16, bf16, f32 and f64. */
#define ACLOP_FLOAT_KERNELS(name, arity, formula)                                                  \
    ACLOP_FORMULA(name##_in_f32, float, arity, none, formula)                                      \
    ACLOP_KERNEL(name##_f32, ACLOP_F32, arity, .f32 = name##_in_f32);                              \
    ACLOP_F64_KERNEL(name, arity, formula);                                                        \
    ACLOP_HALF_KERNELS(name, name, arity, .f32 = name##_in_f32)

/* A formula whose steps are each rounded to the dtype, with t for the result of the step before.
 * That adds nothing in f32 and f64, so those use the kernels of `whole`, the same steps in one. */
#define ACLOP_TWO_STEP_KERNELS(name, whole, arity, step_1, step_2)                                 \
    ACLOP_FORMULA(name##_1, float, arity, none, step_1)                                            \
    ACLOP_FORMULA(name##_2, float, arity, t, step_2)                                               \
    ACLOP_HALF_KERNELS(name, whole, arity, .f32 = name##_1, .second_step = name##_2)

#define ACLOP_THREE_STEP_KERNELS(name, whole, arity, step_1, step_2, step_3)                       \
    ACLOP_FORMULA(name##_1, float, arity, none, step_1)                                            \
    ACLOP_FORMULA(name##_2, float, arity, t, step_2)                                               \
    ACLOP_FORMULA(name##_3, float, arity, t, step_3)                                               \
    ACLOP_HALF_KERNELS(name, whole, arity, .f32 = name##_1, .second_step = name##_2,               \
                       .third_step = name##_3)

/* For u8, i8, i16, i32 and i64. */
#define ACLOP_INTEGER_KERNELS(name, arity, formula)                                                \
    ACLOP_INTEGER_FORMULA(name##_in_u64, arity, formula)                                           \
    ACLOP_KERNEL(name##_u8, ACLOP_U8, arity, .integer = name##_in_u64);                            \
    ACLOP_KERNEL(name##_i8, ACLOP_I8, arity, .integer = name##_in_u64);                            \
    ACLOP_KERNEL(name##_i16, ACLOP_I16, arity, .integer = name##_in_u64);                          \
    ACLOP_KERNEL(name##_i32, ACLOP_I32, arity, .integer = name##_in_u64);                          \
    ACLOP_KERNEL(name##_i64, ACLOP_I64, arity, .integer = name##_in_u64);                          \
    static const aclop_kernel name[ACLOP_DTYPE_COUNT] = {[ACLOP_U8] = name##_u8,                   \
                                                         [ACLOP_I8] = name##_i8,                   \
                                                         [ACLOP_I16] = name##_i16,                 \
                                                         [ACLOP_I32] = name##_i32,                 \
                                                         [ACLOP_I64] = name##_i64}

/* An operator's float kernels, indexed by recipe. It stops compiling when there is a fifth. */
#define ACLOP_BY_RECIPE(name, reference, stepwise, fused, torch)                                   \
    _Static_assert(ACLOP_RECIPE_COUNT == 4, "every recipe needs a formula");                       \
    static const aclop_kernel *const name[] = {[ACLOP_REFERENCE] = (reference),                    \
                                               [ACLOP_STEPWISE] = (stepwise),                      \
                                               [ACLOP_FUSED] = (fused),                            \
                                               [ACLOP_TORCH] = (torch)}

#endif
