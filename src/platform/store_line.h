/* Storing whole cache lines, through the caches or round them. */
#ifndef ACLOP_PLATFORM_STORE_LINE_H
#define ACLOP_PLATFORM_STORE_LINE_H

#include "platform/isa.h"
#include "platform/memory.h"

#if ACLOP_NEON
#include <arm_neon.h>
#elif ACLOP_X86
#include <immintrin.h>

ACLOP_TARGET_AVX512 static inline void aclop_store_line_avx512(void *to, const void *from,
                                                               bool stream) {
    const __m512i line = _mm512_loadu_si512(from);
    if (stream) {
        _mm512_stream_si512(to, line);
    } else {
        _mm512_storeu_si512(to, line);
    }
}

ACLOP_TARGET_AVX2 static inline void aclop_store_line_avx2(void *to, const void *from,
                                                           bool stream) {
    const __m256i low = _mm256_loadu_si256(from);
    const __m256i high = _mm256_loadu_si256((const __m256i_u *)from + 1);
    if (stream) {
        _mm256_stream_si256(to, low);
        _mm256_stream_si256((__m256i *)to + 1, high);
    } else {
        _mm256_storeu_si256(to, low);
        _mm256_storeu_si256((__m256i_u *)to + 1, high);
    }
}
#endif

/* Copies ACLOP_LINE bytes. A streaming store goes round the caches, which saves reading the old
 * line first; it needs `to` aligned to a line, and aclop_end_streaming afterwards. */
ACLOP_INLINE void aclop_store_line(aclop_isa_level isa, void *to, const void *from, bool stream) {
#if ACLOP_X86
    if (isa == ACLOP_ISA_AVX512) {
        aclop_store_line_avx512(to, from, stream);
        return;
    }
    if (isa == ACLOP_ISA_AVX2) {
        aclop_store_line_avx2(to, from, stream);
        return;
    }
#endif
    (void)isa, (void)stream;
    for (int at = 0; at < ACLOP_LINE; at += 16) { /* a register at a time, so none is spilled */
#if ACLOP_NEON
        vst1q_u8((uint8_t *)to + at, vld1q_u8((const uint8_t *)from + at));
#else
        memcpy((char *)to + at, (const char *)from + at, 16);
#endif
    }
}

#endif
