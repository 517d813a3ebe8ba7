#include "ops/gather_index.h"

#include "core/cursor.h"
#include "core/dtype.h"
#include "core/layout.h"
#include "core/parallel.h"
#include "platform/memory.h"

enum { GROUP = ACLOP_LINE / sizeof(int16_t), CHUNK = 1024, TASK_LENGTH = 128 * CHUNK };

struct locating {
    aclop_range allowed;
    aclop_dtype dtype;
    const char *indices;
    char *positions;
    int64_t count;
    bool stream;
};

/* Faults gather lane by lane and are looked at once, so that the loops have no branches. */
struct faults {
    uint64_t beyond_i16[GROUP];
    uint16_t beyond_range[GROUP];
};

/* All but the test that an index fits 16 bits is done in 16 bits, four times as many at once. */
ACLOP_INLINE void locate_group(aclop_range allowed, aclop_dtype dtype, const char *indices, uint16_t *positions, struct faults *faults) {
    const uint16_t length = (uint16_t)(allowed.highest + 1);
    const uint16_t lowest = (uint16_t)allowed.lowest;
    const uint16_t span = (uint16_t)(allowed.highest - allowed.lowest);
    ACLOP_VECTORISE
    for (int i = 0; i < GROUP; i++) {
        const uint64_t index = (uint64_t)aclop_load_integer(dtype, indices, i);
        const uint16_t narrow = (uint16_t)index;
        const uint16_t wrapped = (uint16_t)(narrow + length);
        faults->beyond_i16[i] |= index + 0x8000;
        faults->beyond_range[i] |= (uint16_t)(narrow - lowest) > span;
        positions[i] = wrapped < narrow ? wrapped : narrow;
    }
}

ACLOP_INLINE bool locate_as(aclop_isa_level isa, aclop_dtype dtype, struct locating job) {
    const int64_t size = aclop_size_of(dtype);
    struct faults faults = {{0}, {0}};
    _Alignas(ACLOP_LINE) uint16_t line[GROUP];
    int64_t done = 0;
    for (; done + GROUP <= job.count; done += GROUP) {
        aclop_prefetch(job.indices, done * size + ACLOP_PREFETCH_AHEAD, GROUP * size);
        locate_group(job.allowed, dtype, job.indices + done * size, line, &faults);
        aclop_store_line(isa, job.positions + 2 * done, line, job.stream);
    }
    if (done < job.count) { /* padded with 0, which is always allowed */
        char last[GROUP * sizeof(int64_t)] = {0};
        memcpy(last, job.indices + done * size, (size_t)((job.count - done) * size));
        locate_group(job.allowed, dtype, last, line, &faults);
        memcpy(job.positions + 2 * done, line, (size_t)(job.count - done) * 2);
    }
    uint64_t any = 0;
    for (int i = 0; i < GROUP; i++) {
        any |= faults.beyond_i16[i] >> 16 | faults.beyond_range[i];
    }
    return any == 0;
}

ACLOP_PER_ISA(locators, (const struct locating *job, bool *allowed), *allowed = job->dtype == ACLOP_I32 ? locate_as(isa, ACLOP_I32, *job) : locate_as(isa, ACLOP_I64, *job));

static bool locate(const struct locating *job) {
    bool allowed = false;
    locators[aclop_isa_in_use()](job, &allowed);
    return allowed;
}

bool aclop_locate(aclop_range allowed, aclop_dtype dtype, const void *indices, int64_t count, char *positions) {
    return locate(&(struct locating){allowed, dtype, indices, positions, count, false});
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
    const bool stream = sweep->count >= ACLOP_WORTH_STREAMING / aclop_size_of(dtype);
    const int64_t end = aclop_min(sweep->count, (task + 1) * TASK_LENGTH);
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, sweep->index, task * TASK_LENGTH);
    for (int64_t at = task * TASK_LENGTH, count = 0; at < end && !sweep->failed[worker]; at += count) {
        _Alignas(ACLOP_LINE) int64_t staged[CHUNK];
        count = aclop_min(aclop_max(CHUNK, aclop_cursor_run(&cursor) & -CHUNK), end - at);
        const void *indices = aclop_cursor_view(&cursor, count, dtype, staged);
        if (sweep->positions ? !locate(&(struct locating){sweep->allowed, dtype, indices, sweep->positions + 2 * at, count, stream}) : !aclop_all_within(sweep->allowed, dtype, indices, count)) {
            sweep->failed[worker] = true;
        }
    }
    aclop_end_streaming();
}

bool aclop_check_indices(aclop_range allowed, const aclop_tensor *index, char *positions, int threads) {
    struct sweep sweep = {allowed, index, aclop_count_of(index), positions, {false}};
    const int workers = aclop_worker_count(threads, sweep.count, aclop_size_of(index->dtype));
    aclop_run_tasks(workers, (sweep.count - 1) / TASK_LENGTH + 1, sweep_part, &sweep);
    return memchr(sweep.failed, true, sizeof sweep.failed) == NULL;
}
