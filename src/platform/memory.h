/* Working with the caches: their sizes, prefetch and huge pages. */
#ifndef ACLOP_PLATFORM_MEMORY_H
#define ACLOP_PLATFORM_MEMORY_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if ACLOP_X86
#include <xmmintrin.h>
#endif

enum {
    ACLOP_LINE = 64,             /* bytes in a cache line */
    ACLOP_PREFETCH_AHEAD = 2048, /* far enough along a sequence to hide a trip to memory */
    ACLOP_CORE_CACHE = 1 << 20,  /* about what one core keeps close */

    ACLOP_HUGE_PAGE = 2 << 20
};

/* What suits this CPU for reading and writing long sequences. */
typedef struct aclop_cache_policy {
    int64_t large_bytes;  /* a call that reads and writes this much should stream its result */
    int64_t shared_bytes; /* one that reads and writes this much repays starting threads */
    bool prefetch;        /* the CPU does not load far enough ahead by itself */
} aclop_cache_policy;

/* As measured on Zen 5, whose shared cache is quick, and on Ice Lake, whose is not. */
static inline aclop_cache_policy aclop_cache_policy_here(void) {
#if ACLOP_X86
    if (__builtin_cpu_is("amd")) {
        return (aclop_cache_policy){20 << 20, 24 << 20, false};
    }
#endif
    return (aclop_cache_policy){2 << 20, 6 << 20, true};
}

static inline bool aclop_is_large(int64_t elements, int64_t bytes_per_element) {
    return elements >= aclop_cache_policy_here().large_bytes / bytes_per_element;
}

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

/* Orders streaming stores before later ones, so that other threads see them. */
ACLOP_INLINE void aclop_end_streaming(void) {
#if ACLOP_X86
    _mm_sfence();
#endif
}

/* Asks for huge pages behind a large block that is not yet touched: far fewer page faults. */
void aclop_advise_huge_pages(void *block, size_t bytes);

#endif
