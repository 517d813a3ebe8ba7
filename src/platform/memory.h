/* Working with the caches: their sizes, prefetch and huge pages. */
#ifndef ACLOP_PLATFORM_MEMORY_H
#define ACLOP_PLATFORM_MEMORY_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    ACLOP_LINE = 64,             /* bytes in a cache line */
    ACLOP_PREFETCH_AHEAD = 2048, /* far enough along a sequence to hide a trip to memory */
    ACLOP_CORE_CACHE = 1 << 20,  /* about what one core keeps close */
    ACLOP_HUGE_PAGE = 2 << 20
};

/* The sizes at which a call changes its method. None changes a result. Only tests set them, to
 * reach each method with calls small enough to check. */
extern struct aclop_thresholds {
    int64_t stream_bytes; /* a call that reads and writes this much streams its result */
    int64_t thread_bytes; /* this much work repays starting a thread for it */
    int64_t pool_bytes;   /* this much repays handing it to a thread of a pool */
    int64_t tuned_gather; /* elements; a smaller gather takes the plain loop */
} aclop_thresholds;

/* Threads may share the path to memory, so they gain more from staying in the cache. */
static inline bool aclop_outgrows_cache(int64_t elements, int64_t bytes_per_element, int workers) {
    return elements >=
           aclop_thresholds.stream_bytes / 2 * (workers > 1 ? 3 : 2) / bytes_per_element;
}

/* The first line boundary in a block that has ACLOP_LINE bytes to spare. NULL stays NULL. */
static inline char *aclop_align_to_line(char *block) {
    return block ? block + -(uintptr_t)block % ACLOP_LINE : NULL;
}

/* How many elements bring an address to a line boundary; 0 if no number does. */
static inline int64_t aclop_elements_before_line(const char *address, int64_t size) {
    const int64_t bytes = (int64_t)(-(uintptr_t)address % ACLOP_LINE);
    return bytes > 0 && bytes % size == 0 ? bytes / size : 0;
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
void aclop_end_streaming(void);

/* Asks for huge pages behind a large block that is not yet touched: far fewer page faults. */
void aclop_advise_huge_pages(void *block, size_t bytes);

#endif
