#if defined(__linux__) && !defined(ACLOP_PORTABLE)
#define _DEFAULT_SOURCE 1 /* NOLINT(bugprone-reserved-identifier): it reveals madvise */
#include <sys/mman.h>
#endif

#include "platform/memory.h"

struct aclop_thresholds aclop_thresholds = {.stream_bytes = 20 << 20,
                                            .thread_bytes = 10 << 20,
                                            .pool_bytes = 160 << 10,
                                            .tuned_gather = 32};

void aclop_end_streaming(void) {
#if ACLOP_X86
    __builtin_ia32_sfence();
#endif
}

void aclop_advise_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t lead = -(uintptr_t)block % ACLOP_HUGE_PAGE;
    if (bytes >= lead + ACLOP_HUGE_PAGE) {
        const size_t whole_pages = (bytes - lead) / ACLOP_HUGE_PAGE;
        (void)madvise((char *)block + lead, whole_pages * ACLOP_HUGE_PAGE, MADV_HUGEPAGE);
    }
#else
    (void)block, (void)bytes;
#endif
}
