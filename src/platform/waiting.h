/* What a pool of threads needs beyond <threads.h>. */
#ifndef ACLOP_PLATFORM_WAITING_H
#define ACLOP_PLATFORM_WAITING_H

#include "platform/compiler.h"

#if (defined(__unix__) || defined(__APPLE__)) && !defined(ACLOP_PORTABLE)
#include <unistd.h>

/* This changes in a forked child, which has none of its parent's other threads. */
static inline long aclop_process_id(void) {
    return (long)getpid();
}
#else
static inline long aclop_process_id(void) {
    return 0;
}
#endif

/* Tells the core that this is a waiting loop, so that it favours its other hardware thread. */
static inline void aclop_pause(void) {
#if ACLOP_X86
    __builtin_ia32_pause();
#elif ACLOP_GNU_C && defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
