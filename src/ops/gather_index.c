#include "ops/gather_index.h"

#include "core/cursor.h"
#include "core/dtype.h"
#include "core/layout.h"
#include "core/parallel.h"
#include "platform/memory.h"

enum { GROUP = 32, CHUNK = 1024, TASK_LENGTH = 128 * CHUNK };

struct locating {
    aclop_range allowed;
    aclop_dtype index_dtype, position_dtype;
    const char *indices;
    char *positions;
    int64_t count;
};

/* Returns a value whose top bit is set if any index is outside the range. The arithmetic is
 * unsigned and has no branches, so that it vectorises and cannot overflow. */
ACLOP_INLINE uint64_t locate_some(struct locating job, int64_t first, int64_t count) {
    const uint64_t lowest = (uint64_t)job.allowed.lowest;
    const uint64_t highest = (uint64_t)job.allowed.highest;
    const char *restrict indices = job.indices;
    char *restrict positions = job.positions;
    uint64_t outside = 0;
    ACLOP_INDEPENDENT
    for (int64_t i = first; i < first + count; i++) {
        const int64_t index = aclop_load_integer(job.index_dtype, indices, i);
        outside |= ((uint64_t)index - lowest) | (highest - (uint64_t)index);
        aclop_store_integer(job.position_dtype, positions, i,
                            (uint64_t)index + (index < 0 ? highest + 1 : 0));
    }
    return outside;
}

ACLOP_INLINE bool locate_typed(struct locating job, aclop_dtype index_dtype,
                               aclop_dtype position_dtype) {
    const int64_t size = aclop_size_of(index_dtype);
    job.index_dtype = index_dtype;
    job.position_dtype = position_dtype;
    uint64_t outside = 0;
    int64_t done = 0;
    for (; done + 4 * GROUP <= job.count; done += 4 * GROUP) {
        aclop_prefetch(job.indices, done * size + ACLOP_PREFETCH_AHEAD, 4 * GROUP * size);
        outside |= locate_some(job, done, 4 * GROUP);
    }
    return (outside | locate_some(job, done, job.count - done)) >> 63 == 0;
}

ACLOP_INLINE bool locate_any(struct locating job) {
    if (job.position_dtype == ACLOP_U16) {
        return job.index_dtype == ACLOP_I32 ? locate_typed(job, ACLOP_I32, ACLOP_U16)
                                            : locate_typed(job, ACLOP_I64, ACLOP_U16);
    }
    return job.index_dtype == ACLOP_I32 ? locate_typed(job, ACLOP_I32, ACLOP_I64)
                                        : locate_typed(job, ACLOP_I64, ACLOP_I64);
}

ACLOP_PER_ISA(locators, (const struct locating *job, bool *allowed), *allowed = locate_any(*job));

bool aclop_locate(aclop_range allowed, aclop_dtype dtype, const void *indices, int64_t count,
                  void *positions) {
    bool all_allowed = false;
    locators[aclop_isa_in_use()](&(struct locating){allowed, dtype, aclop_position_dtype(allowed),
                                                    indices, positions, count},
                                 &all_allowed);
    return all_allowed;
}

struct sweep {
    aclop_range allowed;
    const aclop_tensor *index;
    int64_t count;
    char *positions;
    bool failed[ACLOP_MAX_WORKERS];
};

static void sweep_part(void *context, int64_t task, int worker) {
    struct sweep *sweep = context;
    const aclop_dtype dtype = sweep->index->dtype;
    const int64_t size = aclop_size_of(aclop_position_dtype(sweep->allowed));
    const int64_t end = aclop_min(sweep->count, (task + 1) * TASK_LENGTH);
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, sweep->index, task * TASK_LENGTH);
    for (int64_t at = task * TASK_LENGTH; at < end && !sweep->failed[worker]; at += CHUNK) {
        _Alignas(ACLOP_LINE) int64_t staged[CHUNK];
        _Alignas(ACLOP_LINE) int64_t discarded[CHUNK];
        const int64_t count = aclop_min(CHUNK, end - at);
        void *positions = sweep->positions ? sweep->positions + at * size : (char *)discarded;
        if (!aclop_locate(sweep->allowed, dtype, aclop_cursor_view(&cursor, count, dtype, staged),
                          count, positions)) {
            sweep->failed[worker] = true;
        }
    }
}

bool aclop_locate_all(aclop_range allowed, const aclop_tensor *index, void *positions,
                      int threads) {
    struct sweep sweep = {allowed, index, aclop_count_of(index), positions, {false}};
    const int workers = aclop_worker_count(threads, sweep.count, aclop_size_of(index->dtype));
    aclop_run_tasks(workers, (sweep.count - 1) / TASK_LENGTH + 1, sweep_part, &sweep);
    return memchr(sweep.failed, true, sizeof sweep.failed) == NULL;
}
