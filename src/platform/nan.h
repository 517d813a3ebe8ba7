/* Replacing NaNs with one AVX-512 instruction, where compilers use two. That is a tenth of a
 * 16-bit kernel's work. Its ISO C twin is aclop_canonical_f32. */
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
#endif

/* count is a multiple of 16. False, with nothing done, on another instruction set. */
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

#endif
