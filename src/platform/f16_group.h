/* Converting f16 a group at a time, since compilers do not vectorise its instructions themselves.
 * The rules are those of half.h. */
#ifndef ACLOP_PLATFORM_F16_GROUP_H
#define ACLOP_PLATFORM_F16_GROUP_H

#include "platform/half.h"
#include "platform/isa.h"

enum { ACLOP_F16_GROUP = 32 };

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

ACLOP_TARGET_AVX512 static inline void aclop_widen_f16_avx512(float *wide, const void *halves) {
    _mm512_storeu_ps(wide, _mm512_cvtph_ps(_mm256_loadu_si256(halves)));
    _mm512_storeu_ps(wide + 16, _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i_u *)halves + 1)));
}

ACLOP_TARGET_AVX512 static inline void aclop_narrow_f16_avx512(void *halves, const float *wide) {
    const __m256i low = _mm512_maskz_cvtps_ph(0xFFFF, _mm512_loadu_ps(wide), 0);
    const __m256i high = _mm512_maskz_cvtps_ph(0xFFFF, _mm512_loadu_ps(wide + 16), 0);
    _mm512_storeu_si512(halves, _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1));
}
#endif

ACLOP_INLINE void aclop_widen_f16_group(aclop_isa_level isa, float *wide, const void *halves) {
#if ACLOP_X86
    if (isa == ACLOP_ISA_AVX512) {
        aclop_widen_f16_avx512(wide, halves);
        return;
    }
    if (isa == ACLOP_ISA_AVX2) {
        aclop_widen_f16_avx2(wide, halves);
        return;
    }
#endif
    (void)isa;
    for (int i = 0; i < ACLOP_F16_GROUP; i++) {
        wide[i] = aclop_widen_f16(aclop_load_u16(halves, i));
    }
}

ACLOP_INLINE void aclop_narrow_f16_group(aclop_isa_level isa, void *halves, const float *wide) {
#if ACLOP_X86
    if (isa == ACLOP_ISA_AVX512) {
        aclop_narrow_f16_avx512(halves, wide);
        return;
    }
    if (isa == ACLOP_ISA_AVX2) {
        aclop_narrow_f16_avx2(halves, wide);
        return;
    }
#endif
    (void)isa;
    for (int i = 0; i < ACLOP_F16_GROUP; i++) {
        aclop_store_u16(halves, i, aclop_narrow_f16(wide[i]));
    }
}

#endif
