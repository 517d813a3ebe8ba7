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

/* What formulas may call. T(x) rounds or wraps x to the dtype. */
#define T(x)                                                                                       \
    _Generic((x), float                                                                            \
             : aclop_round_to_f32, double                                                          \
             : aclop_round_to_f64, default                                                         \
             : aclop_wrap_to)(dtype, x)
#define FMA(x, y, z) _Generic((x), float : aclop_fma_f32, double : aclop_fma_f64)(isa, x, y, z)
#define RINT(x) _Generic((x), float : aclop_rint_f32, double : aclop_rint_f64)(isa, x)
#define QUICK_DIVIDE(x, y)                                                                         \
    _Generic((x), float : aclop_quick_divide_f32, double : aclop_quick_divide_f64)(isa, x, y)
#define ABS(x) _Generic((x), float : fabsf, double : fabs)(x)

#define ACLOP_FLOAT_FORMULA(function, Working, formula)                                            \
    static inline Working function(Working s, Working a, Working b, Working v, aclop_dtype dtype,  \
                                   aclop_isa_level isa) {                                          \
        (void)a, (void)b, (void)v, (void)dtype, (void)isa;                                         \
        return formula;                                                                            \
    }

#define ACLOP_INTEGER_FORMULA(function, formula)                                                   \
    static inline uint64_t function(uint64_t s, uint64_t a, uint64_t b, uint64_t v,                \
                                    aclop_dtype dtype) {                                           \
        (void)a, (void)b, (void)v, (void)dtype;                                                    \
        return (uint64_t)(formula);                                                                \
    }

/* One kernel for one dtype. The last argument sets a formula, as in `.f64 = function`. */
#define ACLOP_KERNEL(name, dtype, arity, ...)                                                      \
    ACLOP_PER_ISA(name, (const aclop_run *run),                                                    \
                  aclop_run_blocks((aclop_loop){isa, dtype, arity, __VA_ARGS__}, *run))

/* For f16, bf16, f32 and f64. */
#define ACLOP_FLOAT_KERNELS(name, arity, formula)                                                  \
    ACLOP_FLOAT_FORMULA(name##_in_f32, float, formula)                                             \
    ACLOP_FLOAT_FORMULA(name##_in_f64, double, formula)                                            \
    ACLOP_KERNEL(name##_f16, ACLOP_F16, arity, .f32 = name##_in_f32);                              \
    ACLOP_KERNEL(name##_bf16, ACLOP_BF16, arity, .f32 = name##_in_f32);                            \
    ACLOP_KERNEL(name##_f32, ACLOP_F32, arity, .f32 = name##_in_f32);                              \
    ACLOP_KERNEL(name##_f64, ACLOP_F64, arity, .f64 = name##_in_f64);                              \
    static const aclop_kernel name[ACLOP_DTYPE_COUNT] = {[ACLOP_F16] = name##_f16,                 \
                                                         [ACLOP_BF16] = name##_bf16,               \
                                                         [ACLOP_F32] = name##_f32,                 \
                                                         [ACLOP_F64] = name##_f64}

/* For u8, i8, i16, i32 and i64. */
#define ACLOP_INTEGER_KERNELS(name, arity, formula)                                                \
    ACLOP_INTEGER_FORMULA(name##_in_u64, formula)                                                  \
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

#endif
