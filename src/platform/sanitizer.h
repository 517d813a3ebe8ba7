/* Telling AddressSanitizer which bytes of an allocation are only padding. */
#ifndef ACLOP_PLATFORM_SANITIZER_H
#define ACLOP_PLATFORM_SANITIZER_H

#include "platform/compiler.h"

#include <stddef.h>

#if ACLOP_GNU_C && defined(__ELF__)
/* Weak, so it is there exactly when the program has the sanitizer, however aclop was built. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *begin, size_t size);

static inline void aclop_fence_off(void *begin, void *end) {
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(begin, (size_t)((char *)end - (char *)begin));
    }
}
#else
#define aclop_fence_off(begin, end) ((void)0)
#endif

#endif
