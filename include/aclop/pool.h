/* Threads that outlive a call, so that calls too short to start threads can use them. */
#ifndef ACLOP_POOL_H
#define ACLOP_POOL_H

#include <aclop/options.h>
#include <aclop/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `threads` counts the calling thread, so it is at least 1. The pool is smaller than asked if that
 * is over 64, if a thread cannot start, or if the C library has no <threads.h>.
 *
 * Pass it as aclop_options.pool, from any number of threads at once. A call does for itself
 * whatever no worker takes up. Workers sleep after less than a millisecond without work. */
ACLOP_API aclop_status aclop_pool_new(int threads, aclop_pool **pool);

/* Ends the workers and waits for them. No call may be using the pool. NULL is ignored. */
ACLOP_API void aclop_pool_free(aclop_pool *pool);

#ifdef __cplusplus
}
#endif

#endif
