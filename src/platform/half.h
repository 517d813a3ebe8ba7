/* Converting between float32 and the 16-bit floats, in the default float environment.
 *
 * Narrowing rounds ties to even, and takes no NaN but the positive quiet one. */
#ifndef ACLOP_PLATFORM_HALF_H
#define ACLOP_PLATFORM_HALF_H

#include "base/bits.h"

#include <math.h>

enum {
    ACLOP_F16_DROPPED_BITS = 13,        /* float32 fraction bits that f16 lacks */
    ACLOP_F16_REBIAS = (127 - 15) << 23 /* the difference of the exponent biases, in place */
};

ACLOP_INLINE float aclop_widen_f16(uint16_t half) {
    const int32_t magnitude = half & 0x7FFF;
    const int32_t rebias = magnitude >= 0x7C00 ? 2 * ACLOP_F16_REBIAS : ACLOP_F16_REBIAS;
    const uint32_t normal = (uint32_t)((magnitude << ACLOP_F16_DROPPED_BITS) + rebias);
    const uint32_t subnormal = aclop_f32_bits((float)magnitude * 0x1p-24F);
    const uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    return aclop_f32_of_bits(sign | (magnitude < 0x400 ? subnormal : normal));
}

ACLOP_INLINE uint16_t aclop_narrow_f16(float value) {
    const uint32_t bits = aclop_f32_bits(value);
    const uint32_t magnitude = bits & 0x7FFFFFFF;
    const float size = aclop_f32_of_bits(magnitude);
    const uint32_t odd = (magnitude >> ACLOP_F16_DROPPED_BITS) & 1;
    const uint32_t normal = (magnitude - ACLOP_F16_REBIAS + 0xFFF + odd) >> ACLOP_F16_DROPPED_BITS;
    /* The last place of 0.5 is 2^-24, so this addition rounds to a subnormal's spacing. */
    const uint32_t subnormal = aclop_f32_bits(size + 0.5F) - aclop_f32_bits(0.5F);
    const uint32_t finite = size < 0x1p-14F ? subnormal : normal;
    const uint32_t not_finite = size != size ? 0x7E00 : 0x7C00;
    return (uint16_t)(((bits >> 16) & 0x8000) | (size < 0x1p16F ? finite : not_finite));
}

/* The nearest f16, still as a float. The shift's last place is f16's at this size, so adding it
 * rounds. */
ACLOP_INLINE float aclop_round_to_f16(float x) {
    const float size = fabsf(x);
    const float binade = aclop_f32_of_bits(aclop_f32_bits(x) & 0x7F800000);
    const float shift = (binade > 0x1p-14F ? binade : 0x1p-14F) * 0x1p13F;
    return copysignf(size >= 65520.0F ? INFINITY : (size + shift) - shift, x);
}

ACLOP_INLINE float aclop_widen_bf16(uint16_t half) {
    return aclop_f32_of_bits((uint32_t)half << 16);
}

/* The bf16 is the upper half of the result. */
ACLOP_INLINE uint32_t aclop_round_bits_to_bf16(float value) {
    const uint32_t bits = aclop_f32_bits(value);
    return bits + 0x7FFF + ((bits >> 16) & 1);
}

ACLOP_INLINE uint16_t aclop_narrow_bf16(float value) {
    return (uint16_t)(aclop_round_bits_to_bf16(value) >> 16);
}

#endif
