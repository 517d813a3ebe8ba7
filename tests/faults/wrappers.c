#include "faults/wrappers.h"

#include "support/testing.h"

#include <stdatomic.h>

static struct {
    void *address;
    size_t size;
} blocks[256];

static bool watching;
static fault plan;
static int requests;
static int running_threads;
static usage used;

/* Worker threads may allocate too. */
static atomic_flag lock = ATOMIC_FLAG_INIT;

static void acquire(void) {
    while (atomic_flag_test_and_set(&lock)) {
    }
}

static bool must_fail(resource wanted) {
    acquire();
    bool fails = false;
    if (watching && wanted == plan.target) {
        fails = plan.lasting ? requests >= plan.first : requests == plan.first;
        requests++;
        used.failures += fails;
    }
    atomic_flag_clear(&lock);
    return fails;
}

/* Notes that block `old` has become `address`, either of which may be NULL. */
static void *track(const void *old, void *address, size_t size) {
    acquire();
    size_t total = 0;
    bool to_record = watching && address;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        if (blocks[i].address == old) {
            blocks[i].address = NULL;
        }
        if (to_record && !blocks[i].address) {
            blocks[i].address = address;
            blocks[i].size = size;
            to_record = false;
        }
        total += blocks[i].address ? blocks[i].size : 0;
    }
    used.peak_bytes = total > used.peak_bytes ? total : used.peak_bytes;
    atomic_flag_clear(&lock);
    return address;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void __real_free(void *address);

void *__wrap_malloc(size_t size) {
    return must_fail(MEMORY) ? NULL : track(NULL, __real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail(MEMORY) ? NULL : track(NULL, __real_calloc(count, size), count * size);
}

void *__wrap_realloc(void *old, size_t size) {
    void *address = must_fail(MEMORY) ? NULL : __real_realloc(old, size);
    return address ? track(old, address, size) : NULL;
}

void __wrap_free(void *address) {
    track(address, NULL, 0);
    __real_free(address);
}

#ifdef ACLOP_HAVE_THREADS
#include <threads.h>

int __real_thrd_create(thrd_t *thread, thrd_start_t function, void *argument);
int __real_thrd_join(thrd_t thread, int *result);

int __wrap_thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    int status = must_fail(THREADS) ? thrd_error : __real_thrd_create(thread, function, argument);
    running_threads += status == thrd_success;
    used.peak_threads = running_threads > used.peak_threads ? running_threads : used.peak_threads;
    return status;
}

int __wrap_thrd_join(thrd_t thread, int *result) {
    running_threads--;
    return __real_thrd_join(thread, result);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

void start_watching(fault planned) {
    plan = planned;
    requests = 0;
    used = (usage){0};
    watching = true;
}

usage stop_watching(void) {
    watching = false;
    assert_int_equal(running_threads, 0);
    return used;
}

int blocks_not_freed(void) {
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        count += blocks[i].address != NULL;
    }
    return count;
}

int sweep(resource target, void (*attempt)(fault planned, const void *context),
          const void *context) {
    for (int step = 0;; step++) {
        attempt((fault){target, step / 2, step % 2}, context);
        assert_int_equal(blocks_not_freed(), 0);
        if (used.failures == 0) {
            return requests;
        }
    }
}
