/* Making NaNs canonical in fewer instructions than a test and a choice for each value, which are a
 * fifth of a 16-bit kernel's work. The ISO C twin is aclop_canonical_f32. */
#ifndef ACLOP_PLATFORM_NAN_H
#define ACLOP_PLATFORM_NAN_H

#include "platform/isa.h"

#include <stdbool.h>

#if ACLOP_X86
#include <immintrin.h>

ACLOP_TARGET_AVX512 static inline void aclop_replace_nans_avx512(__m512_u *vectors, int count) {
    const __m512 quiet_nan = _mm512_castsi512_ps(_mm512_set1_epi32(0x7FC00000));
    /* A digit for each class of value: 0, for both kinds of NaN, takes quiet_nan; 1 keeps it. */
    const __m512i table = _mm512_set1_epi32(0x11111100);
    for (int i = 0; i < count; i++) {
        /* Without optimisation, GCC's own macro for this changes the sign of its mask. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
        vectors[i] = _mm512_fixupimm_ps(quiet_nan, vectors[i], table, 0);
#pragma GCC diagnostic pop
    }
}

/* One comparison tests two vectors. */
ACLOP_TARGET_AVX2 static inline bool aclop_has_nan_avx2(const float *floats, int count) {
    __m256 found =
        _mm256_cmp_ps(_mm256_loadu_ps(floats), _mm256_loadu_ps(floats + 8), _CMP_UNORD_Q);
    for (int i = 16; i < count; i += 16) {
        found = _mm256_or_ps(found, _mm256_cmp_ps(_mm256_loadu_ps(floats + i),
                                                  _mm256_loadu_ps(floats + i + 8), _CMP_UNORD_Q));
    }
    return _mm256_movemask_ps(found) != 0;
}
#endif

/* In both, count is a multiple of 16, and false means that nothing was done. */
ACLOP_INLINE bool aclop_try_to_replace_nans(aclop_isa_level isa, void *floats, int count) {
#if ACLOP_X86
    if (isa == ACLOP_ISA_AVX512) {
        aclop_replace_nans_avx512(floats, count / 16);
        return true;
    }
#endif
    (void)isa, (void)floats, (void)count;
    return false;
}

/* Where this works, a NaN that comes of 16-bit inputs and a canonical scalar is still a NaN once
 * narrowed, so it can be replaced afterwards. */
ACLOP_INLINE bool aclop_try_to_find_nan(aclop_isa_level isa, const float *floats, int count,
                                        bool *found) {
    *found = false;
#if ACLOP_X86
    if (isa == ACLOP_ISA_AVX2) {
        *found = aclop_has_nan_avx2(floats, count);
        return true;
    }
#endif
    (void)isa, (void)floats, (void)count;
    return false;
}

#endif
