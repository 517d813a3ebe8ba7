/* Working with the caches: prefetch, streaming stores and huge pages. */
#ifndef ACLOP_PLATFORM_MEMORY_H
#define ACLOP_PLATFORM_MEMORY_H

#include "platform/isa.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if ACLOP_X86
#include <immintrin.h>
#endif

enum {
    ACLOP_LINE = 64,             /* bytes in a cache line */
    ACLOP_PREFETCH_AHEAD = 2048, /* far enough along a sequence to hide a trip to memory */
    ACLOP_CORE_CACHE = 1 << 20,  /* about what one core keeps close */
    ACLOP_WORTH_STREAMING = 2 * ACLOP_CORE_CACHE, /* bytes that a call reads and writes */
    ACLOP_HUGE_PAGE = 2 << 20
};

/* The first line boundary in a block that has ACLOP_LINE bytes to spare. NULL stays NULL. */
static inline char *aclop_align_to_line(char *block) {
    return block ? block + -(uintptr_t)block % ACLOP_LINE : NULL;
}

/* Starts loading `bytes` bytes from base + offset, which need not be valid memory. */
ACLOP_INLINE void aclop_prefetch(const void *base, int64_t offset, int64_t bytes) {
#if ACLOP_GNU_C
    for (int64_t done = 0; done < bytes; done += ACLOP_LINE) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array. */
        __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)offset + (uintptr_t)done));
    }
#else
    (void)base, (void)offset, (void)bytes;
#endif
}

#if ACLOP_X86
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
    memcpy(to, from, ACLOP_LINE);
}

/* Orders streaming stores before later ones, so that other threads see them. */
ACLOP_INLINE void aclop_end_streaming(void) {
#if ACLOP_X86
    _mm_sfence();
#endif
}

/* Asks for huge pages behind a large block that is not yet touched: far fewer page faults. */
void aclop_advise_huge_pages(void *block, size_t bytes);

#endif
