/* Transposing a small square of elements in registers. */
#ifndef ACLOP_PLATFORM_TRANSPOSE_H
#define ACLOP_PLATFORM_TRANSPOSE_H

#include "platform/compiler.h"

#include <stdint.h>
#include <string.h>

enum { ACLOP_SQUARE_BYTES = 16 }; /* in one row of a square */

#if ACLOP_X86
#include <emmintrin.h>

ACLOP_INLINE void aclop_interleave(__m128i *pair, __m128i a, __m128i b, int64_t size) {
    switch (size) {
    case 1: pair[0] = _mm_unpacklo_epi8(a, b), pair[1] = _mm_unpackhi_epi8(a, b); break;
    case 2: pair[0] = _mm_unpacklo_epi16(a, b), pair[1] = _mm_unpackhi_epi16(a, b); break;
    case 4: pair[0] = _mm_unpacklo_epi32(a, b), pair[1] = _mm_unpackhi_epi32(a, b); break;
    default: pair[0] = _mm_unpacklo_epi64(a, b), pair[1] = _mm_unpackhi_epi64(a, b); break;
    }
}
#endif

/* `size` is the element's and a constant; the pitches are the bytes from one row to the next. */
ACLOP_INLINE void aclop_transpose_square(char *to, int64_t to_pitch, const char *from,
                                         int64_t from_pitch, int64_t size) {
    const int64_t side = ACLOP_SQUARE_BYTES / size;
#if ACLOP_X86
    __m128i rows[ACLOP_SQUARE_BYTES];
    for (int64_t i = 0; i < side; i++) {
        rows[i] = _mm_loadu_si128((const __m128i_u *)(from + i * from_pitch));
    }
    /* log2(side) perfect shuffles of the whole square transpose it. */
    for (int64_t width = 1; width < side; width *= 2) {
        __m128i shuffled[ACLOP_SQUARE_BYTES];
        for (int64_t i = 0; i < side / 2; i++) {
            aclop_interleave(&shuffled[2 * i], rows[i], rows[i + side / 2], size);
        }
        for (int64_t i = 0; i < side; i++) {
            rows[i] = shuffled[i];
        }
    }
    for (int64_t i = 0; i < side; i++) {
        _mm_storeu_si128((__m128i_u *)(to + i * to_pitch), rows[i]);
    }
#else
    for (int64_t i = 0; i < side; i++) {
        for (int64_t j = 0; j < side; j++) {
            memcpy(to + i * to_pitch + j * size, from + j * from_pitch + i * size, (size_t)size);
        }
    }
#endif
}

#endif
