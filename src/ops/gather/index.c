#include "ops/gather/index.h"

#include "iterate/cursor.h"
#include "iterate/parallel.h"
#include "numeric/dtype.h"
#include "platform/store_line.h"
#include "tensor/layout.h"

enum { GROUP = 128, CHUNK = 1024, TASK_LENGTH = 128 * CHUNK };

struct locating {
    aclop_range allowed;
    aclop_dtype dtype;
    const char *indices;
    char *positions;
    int64_t count;
    bool stream;
};

/* All but the test that an index fits 16 bits is done in 16 bits, four times as many at once. */
ACLOP_INLINE bool locate_some(aclop_range allowed, aclop_dtype dtype, const char *restrict indices,
                              int64_t count, char *restrict positions) {
    const uint16_t length = (uint16_t)(allowed.highest + 1);
    uint64_t biased_bits = 0;
    int16_t least = 0;
    int16_t most = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t index = aclop_load_integer(dtype, indices, i);
        const int16_t narrow = (int16_t)index;
        const uint16_t wrapped = (uint16_t)(narrow + length);
        biased_bits |= (uint64_t)index + 0x8000;
        least = (int16_t)(narrow < least ? narrow : least);
        most = (int16_t)(narrow > most ? narrow : most);
        aclop_store_u16(positions, i, wrapped < (uint16_t)narrow ? wrapped : (uint16_t)narrow);
    }
    return biased_bits <= UINT16_MAX && least >= allowed.lowest && most <= allowed.highest;
}

ACLOP_INLINE bool locate_as(aclop_isa_level isa, aclop_dtype dtype, struct locating job) {
    const int64_t size = aclop_size_of(dtype);
    bool allowed = true;
    int64_t done = 0;
    for (; job.stream && done + GROUP <= job.count; done += GROUP) {
        _Alignas(ACLOP_LINE) char lines[GROUP * sizeof(uint16_t)];
        aclop_prefetch(job.indices, done * size + ACLOP_PREFETCH_AHEAD, GROUP * size);
        allowed &= locate_some(job.allowed, dtype, job.indices + done * size, GROUP, lines);
        for (size_t at = 0; at < sizeof lines; at += ACLOP_LINE) {
            aclop_store_line(isa, job.positions + 2 * done + at, lines + at, job.stream);
        }
    }
    return allowed && locate_some(job.allowed, dtype, job.indices + done * size, job.count - done,
                                  job.positions + 2 * done);
}

ACLOP_PER_ISA(locators, (const struct locating *job, bool *allowed),
              *allowed = job->dtype == ACLOP_I32 ? locate_as(isa, ACLOP_I32, *job)
                                                 : locate_as(isa, ACLOP_I64, *job));

static bool locate(const struct locating *job) {
    bool allowed = false;
    locators[aclop_isa_in_use()](job, &allowed);
    return allowed;
}

void aclop_locate(aclop_range allowed, aclop_dtype dtype, const void *indices, int64_t count,
                  char *positions) {
    (void)locate(&(struct locating){allowed, dtype, indices, positions, count, false});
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
    const bool stream = aclop_is_large(sweep->count, aclop_size_of(dtype));
    const int64_t end = aclop_min(sweep->count, (task + 1) * TASK_LENGTH);
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, sweep->index, task * TASK_LENGTH);
    for (int64_t at = task * TASK_LENGTH, count = 0; at < end && !sweep->failed[worker];
         at += count) {
        _Alignas(ACLOP_LINE) int64_t staged[CHUNK];
        count = aclop_min(aclop_max(CHUNK, aclop_cursor_run(&cursor) & -CHUNK), end - at);
        const void *indices = aclop_cursor_view(&cursor, count, dtype, staged);
        if (sweep->positions ? !locate(&(struct locating){sweep->allowed, dtype, indices,
                                                          sweep->positions + 2 * at, count, stream})
                             : !aclop_all_within(sweep->allowed, dtype, indices, count)) {
            sweep->failed[worker] = true;
        }
    }
    aclop_end_streaming();
}

bool aclop_check_indices(aclop_range allowed, const aclop_tensor *index, char *positions,
                         const aclop_options *options) {
    struct sweep sweep = {allowed, index, aclop_count_of(index), positions, {false}};
    const aclop_team team = aclop_team_for(options, sweep.count, aclop_size_of(index->dtype));
    aclop_run_tasks(team, (sweep.count - 1) / TASK_LENGTH + 1, sweep_part, &sweep);
    return memchr(sweep.failed, true, sizeof sweep.failed) == NULL;
}
