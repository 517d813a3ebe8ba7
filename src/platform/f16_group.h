/* Converting f16 a group at a time, since compilers do not vectorise its instructions themselves.
 * The rules are those of half.h. */
#ifndef ACLOP_PLATFORM_F16_GROUP_H
#define ACLOP_PLATFORM_F16_GROUP_H

#include "platform/half.h"
#include "platform/isa.h"

#include <stdbool.h>

enum { ACLOP_F16_GROUP = 32 };

/* These are long, so every kernel shares one copy. */
void aclop_widen_f16_iso(float *restrict wide, const void *restrict halves);
void aclop_narrow_f16_iso(void *restrict halves, const float *restrict wide);
void aclop_round_f16_iso(float *restrict wide);

#if ACLOP_X86
#include <immintrin.h>

ACLOP_TARGET_AVX2 static inline void aclop_widen_f16_avx2(float *wide, const void *halves) {
    for (int64_t i = 0; i < ACLOP_F16_GROUP / 8; i++) {
        _mm256_storeu_ps(wide + 8 * i,
                         _mm256_cvtph_ps(_mm_loadu_si128((const __m128i_u *)halves + i)));
    }
}

ACLOP_TARGET_AVX2 static inline void aclop_narrow_f16_avx2(void *halves, const float *wide) {
    for (int64_t i = 0; i < ACLOP_F16_GROUP / 16; i++) {
        const __m128i low = _mm256_cvtps_ph(_mm256_loadu_ps(wide + 16 * i), 0);
        const __m128i high = _mm256_cvtps_ph(_mm256_loadu_ps(wide + 16 * i + 8), 0);
        _mm256_storeu_si256((__m256i_u *)halves + i,
                            _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1));
    }
}

ACLOP_TARGET_AVX2 static inline void aclop_round_f16_avx2(float *wide) {
    for (int i = 0; i < ACLOP_F16_GROUP; i += 8) {
        _mm256_storeu_ps(wide + i, _mm256_cvtph_ps(_mm256_cvtps_ph(_mm256_loadu_ps(wide + i), 0)));
    }
}

ACLOP_TARGET_AVX512 static inline void aclop_widen_f16_avx512(float *wide, const void *halves) {
    _mm512_storeu_ps(wide, _mm512_cvtph_ps(_mm256_loadu_si256(halves)));
    _mm512_storeu_ps(wide + 16, _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i_u *)halves + 1)));
}

ACLOP_TARGET_AVX512 static inline __m256i aclop_16_halves(const float *wide) {
    return _mm512_maskz_cvtps_ph(0xFFFF, _mm512_loadu_ps(wide), 0);
}

ACLOP_TARGET_AVX512 static inline void aclop_narrow_f16_avx512(void *halves, const float *wide) {
    const __m512i low = _mm512_castsi256_si512(aclop_16_halves(wide));
    _mm512_storeu_si512(halves, _mm512_inserti64x4(low, aclop_16_halves(wide + 16), 1));
}

ACLOP_TARGET_AVX512 static inline void aclop_round_f16_avx512(float *wide) {
    _mm512_storeu_ps(wide, _mm512_cvtph_ps(aclop_16_halves(wide)));
    _mm512_storeu_ps(wide + 16, _mm512_cvtph_ps(aclop_16_halves(wide + 16)));
}

#define ACLOP_F16_FOR(isa, name, ...)                                                              \
    ((isa) == ACLOP_ISA_AVX512 ? name##_avx512(__VA_ARGS__)                                        \
     : (isa) == ACLOP_ISA_AVX2 ? name##_avx2(__VA_ARGS__)                                          \
                               : name##_iso(__VA_ARGS__))

#elif ACLOP_NEON
#include <arm_neon.h>

ACLOP_INLINE void aclop_widen_f16_neon(float *wide, const void *halves) {
    for (int64_t i = 0; i < ACLOP_F16_GROUP; i += 8) {
        const float16x8_t eight = vreinterpretq_f16_u8(vld1q_u8((const uint8_t *)halves + 2 * i));
        vst1q_f32(wide + i, vcvt_f32_f16(vget_low_f16(eight)));
        vst1q_f32(wide + i + 4, vcvt_high_f32_f16(eight));
    }
}

ACLOP_INLINE void aclop_narrow_f16_neon(void *halves, const float *wide) {
    for (int64_t i = 0; i < ACLOP_F16_GROUP; i += 8) {
        const float16x8_t eight =
            vcvt_high_f16_f32(vcvt_f16_f32(vld1q_f32(wide + i)), vld1q_f32(wide + i + 4));
        vst1q_u8((uint8_t *)halves + 2 * i, vreinterpretq_u8_f16(eight));
    }
}

ACLOP_INLINE void aclop_round_f16_neon(float *wide) {
    for (int i = 0; i < ACLOP_F16_GROUP; i += 4) {
        vst1q_f32(wide + i, vcvt_f32_f16(vcvt_f16_f32(vld1q_f32(wide + i))));
    }
}

#define ACLOP_F16_FOR(isa, name, ...) ((void)(isa), name##_neon(__VA_ARGS__))
#else
#define ACLOP_F16_FOR(isa, name, ...) ((void)(isa), name##_iso(__VA_ARGS__))
#endif

/* Whether there are instructions for it. */
ACLOP_INLINE bool aclop_converts_f16(aclop_isa_level isa) {
    return ACLOP_NEON || isa != ACLOP_ISA_BASELINE;
}

ACLOP_INLINE void aclop_widen_f16_group(aclop_isa_level isa, float *wide, const void *halves) {
    ACLOP_F16_FOR(isa, aclop_widen_f16, wide, halves);
}

ACLOP_INLINE void aclop_narrow_f16_group(aclop_isa_level isa, void *halves, const float *wide) {
    ACLOP_F16_FOR(isa, aclop_narrow_f16, halves, wide);
}

/* Narrows and widens again, in place. It takes any NaN, and leaves some NaN. */
ACLOP_INLINE void aclop_round_f16_group(aclop_isa_level isa, float *wide) {
    ACLOP_F16_FOR(isa, aclop_round_f16, wide);
}

#endif
