/* Transposing small squares of elements in registers. */
#ifndef ACLOP_PLATFORM_TRANSPOSE_H
#define ACLOP_PLATFORM_TRANSPOSE_H

#include "platform/isa.h"

#include <stdint.h>
#include <string.h>

enum { ACLOP_SQUARE_BYTES = 16 }; /* in one row of a square */

/* log2(side) perfect shuffles of a square's rows transpose it. */
#define ACLOP_SHUFFLE_ROWS(Row, rows, size, interleave)                                            \
    for (int64_t side = ACLOP_SQUARE_BYTES / (size), width = 1; width < side; width *= 2) {        \
        Row shuffled[ACLOP_SQUARE_BYTES];                                                          \
        for (int64_t i = 0; i < side / 2; i++) {                                                   \
            interleave(&shuffled[2 * i], (rows)[i], (rows)[i + side / 2], size);                   \
        }                                                                                          \
        for (int64_t i = 0; i < side; i++) {                                                       \
            (rows)[i] = shuffled[i];                                                               \
        }                                                                                          \
    }

#if ACLOP_X86
#include <immintrin.h>

#define ACLOP_SQUARE_ROW __m128i

ACLOP_INLINE void aclop_interleave(__m128i *pair, __m128i a, __m128i b, int64_t size) {
    switch (size) {
    case 1: pair[0] = _mm_unpacklo_epi8(a, b), pair[1] = _mm_unpackhi_epi8(a, b); break;
    case 2: pair[0] = _mm_unpacklo_epi16(a, b), pair[1] = _mm_unpackhi_epi16(a, b); break;
    case 4: pair[0] = _mm_unpacklo_epi32(a, b), pair[1] = _mm_unpackhi_epi32(a, b); break;
    default: pair[0] = _mm_unpacklo_epi64(a, b), pair[1] = _mm_unpackhi_epi64(a, b); break;
    }
}

ACLOP_TARGET_AVX2 ACLOP_INLINE void aclop_interleave_two(__m256i *pair, __m256i a, __m256i b,
                                                         int64_t size) {
    switch (size) {
    case 1: pair[0] = _mm256_unpacklo_epi8(a, b), pair[1] = _mm256_unpackhi_epi8(a, b); break;
    case 2: pair[0] = _mm256_unpacklo_epi16(a, b), pair[1] = _mm256_unpackhi_epi16(a, b); break;
    case 4: pair[0] = _mm256_unpacklo_epi32(a, b), pair[1] = _mm256_unpackhi_epi32(a, b); break;
    default: pair[0] = _mm256_unpacklo_epi64(a, b), pair[1] = _mm256_unpackhi_epi64(a, b); break;
    }
}

ACLOP_TARGET_AVX2 ACLOP_INLINE void aclop_transpose_two(char *to, int64_t to_pitch,
                                                        const char *from, int64_t from_pitch,
                                                        int64_t size) {
    const int64_t count = ACLOP_SQUARE_BYTES / size;
    __m256i rows[ACLOP_SQUARE_BYTES];
    for (int64_t i = 0; i < count; i++) {
        const __m128i first = _mm_loadu_si128((const __m128i_u *)(from + i * from_pitch));
        const __m128i second =
            _mm_loadu_si128((const __m128i_u *)(from + (count + i) * from_pitch));
        rows[i] = _mm256_inserti128_si256(_mm256_castsi128_si256(first), second, 1);
    }
    ACLOP_SHUFFLE_ROWS(__m256i, rows, size, aclop_interleave_two)
    for (int64_t i = 0; i < count; i++) {
        _mm256_storeu_si256((__m256i_u *)(to + i * to_pitch), rows[i]);
    }
}

/* A function for another instruction set cannot be forced inline, so this makes the size constant.
 */
ACLOP_TARGET_AVX2 static inline void aclop_transpose_avx2(char *to, int64_t to_pitch,
                                                          const char *from, int64_t from_pitch,
                                                          int64_t size) {
    switch (size) {
    case 1: aclop_transpose_two(to, to_pitch, from, from_pitch, 1); break;
    case 2: aclop_transpose_two(to, to_pitch, from, from_pitch, 2); break;
    case 4: aclop_transpose_two(to, to_pitch, from, from_pitch, 4); break;
    default: aclop_transpose_two(to, to_pitch, from, from_pitch, 8); break;
    }
}
#elif ACLOP_GNU_C && defined(__aarch64__) && !defined(__AARCH64EB__)
#include <arm_neon.h>

#define ACLOP_SQUARE_ROW uint8x16_t
#define ACLOP_ZIP(bits, Lanes)                                                                     \
    pair[0] = (uint8x16_t)vzip1q_u##bits((Lanes)a, (Lanes)b),                                      \
    pair[1] = (uint8x16_t)vzip2q_u##bits((Lanes)a, (Lanes)b)

ACLOP_INLINE void aclop_interleave(uint8x16_t *pair, uint8x16_t a, uint8x16_t b, int64_t size) {
    switch (size) {
    case 1: ACLOP_ZIP(8, uint8x16_t); break;
    case 2: ACLOP_ZIP(16, uint16x8_t); break;
    case 4: ACLOP_ZIP(32, uint32x4_t); break;
    default: ACLOP_ZIP(64, uint64x2_t); break;
    }
}
#endif

/* How many squares, side by side in `to`, aclop_transpose_squares takes. */
ACLOP_INLINE int64_t aclop_squares_at_once(aclop_isa_level isa) {
    return isa == ACLOP_ISA_BASELINE ? 1 : 2;
}

/* `size` is the element's and a constant; the pitches are the bytes from one row to the next. */
ACLOP_INLINE void aclop_transpose_squares(aclop_isa_level isa, char *to, int64_t to_pitch,
                                          const char *from, int64_t from_pitch, int64_t size) {
#if ACLOP_X86
    if (isa != ACLOP_ISA_BASELINE) {
        aclop_transpose_avx2(to, to_pitch, from, from_pitch, size);
        return;
    }
#endif
    (void)isa;
    const int64_t count = ACLOP_SQUARE_BYTES / size;
#ifdef ACLOP_SQUARE_ROW
    ACLOP_SQUARE_ROW rows[ACLOP_SQUARE_BYTES];
    for (int64_t i = 0; i < count; i++) {
        memcpy(&rows[i], from + i * from_pitch, ACLOP_SQUARE_BYTES);
    }
    ACLOP_SHUFFLE_ROWS(ACLOP_SQUARE_ROW, rows, size, aclop_interleave)
    for (int64_t i = 0; i < count; i++) {
        memcpy(to + i * to_pitch, &rows[i], ACLOP_SQUARE_BYTES);
    }
#else
    for (int64_t i = 0; i < count; i++) {
        for (int64_t j = 0; j < count; j++) {
            memcpy(to + i * to_pitch + j * size, from + j * from_pitch + i * size, (size_t)size);
        }
    }
#endif
}

#endif
