/* The roundings that formulas are written with, in forms that vectorise on any CPU.
 *
 * All assume the default float environment. */
#ifndef ACLOP_NUMERIC_ARITHMETIC_H
#define ACLOP_NUMERIC_ARITHMETIC_H

#include "numeric/dtype.h"
#include "numeric/exact.h"
#include "platform/half.h"
#include "platform/isa.h"

#include <math.h>

/* Any NaN becomes the positive quiet one: CPUs and compilers differ in which they pass on. */
ACLOP_INLINE float aclop_canonical_f32(float x) {
    return x != x ? aclop_f32_of_bits(UINT32_C(0x7FC00000)) : x;
}

ACLOP_INLINE double aclop_canonical_f64(double x) {
    return x != x ? aclop_f64_of_bits(UINT64_C(0x7FF8000000000000)) : x;
}

/* Whether rint and fma are instructions. Elsewhere they are slow library calls. */
ACLOP_INLINE bool aclop_has_rint_and_fma(aclop_isa_level isa) {
    return ACLOP_BASELINE_HAS_RINT_AND_FMA || isa != ACLOP_ISA_BASELINE;
}

/* Adding the power of two whose last place is 1 rounds to an integer too. */
ACLOP_INLINE float aclop_rint_f32(aclop_isa_level isa, float x) {
    const float size = fabsf(x);
    const float shift = size < 0x1p23F ? 0x1p23F : 0;
    return aclop_has_rint_and_fma(isa) ? rintf(x) : copysignf((size + shift) - shift, x);
}

ACLOP_INLINE double aclop_rint_f64(aclop_isa_level isa, double x) {
    const double size = fabs(x);
    const double shift = size < 0x1p52 ? 0x1p52 : 0;
    return aclop_has_rint_and_fma(isa) ? rint(x) : copysign((size + shift) - shift, x);
}

/* x rounded to dtype, and still a float. */
ACLOP_INLINE float aclop_round_to_f32(aclop_dtype dtype, float x) {
    if (dtype == ACLOP_BF16) {
        return aclop_f32_of_bits(aclop_round_bits_to_bf16(aclop_canonical_f32(x)) & 0xFFFF0000);
    }
    return dtype == ACLOP_F16 ? aclop_round_to_f16(x) : x;
}

/* What saturation makes of x. To clamp before rounding is the same as to do so after. */
ACLOP_INLINE float aclop_saturate_f32(float x, float largest) {
    const uint32_t bits = aclop_f32_bits(x == x ? x : 0);
    const int32_t magnitude = (int32_t)(bits & 0x7FFFFFFF);
    const int32_t limit = (int32_t)aclop_f32_bits(largest);
    return aclop_f32_of_bits((bits & 0x80000000) |
                             (uint32_t)(magnitude < limit ? magnitude : limit));
}

/* The bits of an f16 or bf16 with any NaN made canonical, or else saturated. */
ACLOP_INLINE uint16_t aclop_settle_half(aclop_dtype dtype, uint16_t bits, bool saturate) {
    const int16_t infinity = (int16_t)aclop_infinity_bits(dtype);
    const int16_t magnitude = (int16_t)(bits & 0x7FFF);
    const uint16_t nan = saturate ? 0 : (uint16_t)(infinity | infinity >> 1);
    const int16_t too_large = (int16_t)(infinity + !saturate);
    return magnitude > infinity ? nan : (uint16_t)(bits - (magnitude == too_large));
}

/* Of x <= 0 GCC makes seven instructions on AArch64, so there the bits are tested instead. */
#define ACLOP_IS_CUT_OFF(x, bits_of)                                                               \
    (ACLOP_NEON ? bits_of(x) - bits_of(-0.0F) <= bits_of(INFINITY) : (x) <= 0)

ACLOP_INLINE float aclop_relu_f32(float x) {
    return ACLOP_IS_CUT_OFF(x, aclop_f32_bits) ? 0 : x;
}

ACLOP_INLINE double aclop_relu_f64(double x) {
    return ACLOP_IS_CUT_OFF(x, aclop_f64_bits) ? 0 : x;
}

/* x wrapped into an integer dtype's range. */
ACLOP_INLINE int64_t aclop_wrap_to(aclop_dtype dtype, uint64_t x) {
    switch (dtype) {
    case ACLOP_U8: return (uint8_t)x;
    case ACLOP_I8: return (int8_t)x;
    case ACLOP_I16: return (int16_t)x;
    case ACLOP_I32: return (int32_t)x;
    default: return (int64_t)x;
    }
}

/* Whole numbers below 2^51 in magnitude, to and from two's complement. Added to this, such a number
 * lands in the low bits, which unlike a cast vectorises on every CPU. */
#define ACLOP_INTEGER_SHIFT 0x1.8p52

ACLOP_INLINE double aclop_f64_of_integer(uint64_t x) {
    return aclop_f64_of_bits(x + aclop_f64_bits(ACLOP_INTEGER_SHIFT)) - ACLOP_INTEGER_SHIFT;
}

ACLOP_INLINE uint64_t aclop_integer_of_f64(double x) {
    return aclop_f64_bits(x + ACLOP_INTEGER_SHIFT) - aclop_f64_bits(ACLOP_INTEGER_SHIFT);
}

/* Without the instruction, fmaf is a slow library call that some C libraries get wrong. The
 * product is exact in double. */
ACLOP_INLINE float aclop_fma_f32(aclop_isa_level isa, float a, float b, float c) {
    return aclop_has_rint_and_fma(isa) ? fmaf(a, b, c) : (float)aclop_odd_sum((double)a * b, c);
}

ACLOP_INLINE double aclop_fma_f64(aclop_isa_level isa, double a, double b, double c) {
    return aclop_has_rint_and_fma(isa) ? fma(a, b, c) : aclop_soft_fma(a, b, c);
}

#endif
