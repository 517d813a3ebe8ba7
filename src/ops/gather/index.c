#include "ops/gather/index.h"

#include "iterate/cursor.h"
#include "iterate/parallel.h"
#include "numeric/dtype.h"
#include "platform/isa.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum { TILE = 1024 }; /* elements */

/* All but the test that an index fits 16 bits is done in 16 bits, four times as many at once. */
ACLOP_INLINE bool locate(aclop_range allowed, aclop_dtype dtype, const char *restrict indices,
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

struct sweep {
    aclop_range allowed;
    aclop_tensor index;
    int64_t count, task_length;
    char *positions;
    bool failed[ACLOP_MAX_WORKERS];
};

ACLOP_PER_ISA(locators,
              (aclop_range range, aclop_dtype dtype, const char *indices, int64_t count,
               char *positions, bool *allowed),
              *allowed = dtype == ACLOP_I32 ? locate(range, ACLOP_I32, indices, count, positions)
                                            : locate(range, ACLOP_I64, indices, count, positions));

static void sweep_part(void *context, int64_t task, int worker) {
    struct sweep *sweep = context;
    const aclop_dtype dtype = sweep->index.dtype;
    const int64_t end = aclop_min(sweep->count, (task + 1) * sweep->task_length);
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, &sweep->index, task * sweep->task_length);
    for (int64_t at = task * sweep->task_length, count = 0; at < end; at += count) {
        _Alignas(ACLOP_LINE) int64_t tile[TILE];
        count = aclop_min(aclop_max(TILE, aclop_cursor_run(&cursor)), end - at);
        const void *indices = aclop_cursor_view(&cursor, count, dtype, tile);
        bool allowed = !sweep->positions && aclop_all_within(sweep->allowed, dtype, indices, count);
        if (sweep->positions) {
            locators[aclop_isa_in_use()](sweep->allowed, dtype, indices, count,
                                         sweep->positions + 2 * at, &allowed);
        }
        if (!allowed) {
            sweep->failed[worker] = true;
            return;
        }
    }
}

bool aclop_check_indices(const aclop_gathering *gathering, char *positions) {
    const aclop_tensor index = aclop_without_repeats(&gathering->index);
    const int64_t count = aclop_count_of(&index);
    const aclop_team team = aclop_team_for(gathering->options, count, sizeof(int64_t));
    const int64_t task_length = (aclop_task_length(count, team.workers) + TILE) & -TILE;
    struct sweep sweep = {gathering->allowed, index, count, task_length, positions, {false}};
    aclop_run_tasks(team, (count - 1) / task_length + 1, sweep_part, &sweep);
    return memchr(sweep.failed, true, sizeof sweep.failed) == NULL;
}
