#include "iterate/feed.h"

#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/isa.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum {
    ALL_TILES = 12 << 10, /* bytes */
    LARGEST_TILE = 8 << 10,
    SHORT_STEP = 2 << 10,
    LONG_ROW = 2 * ACLOP_BLOCK, /* a shorter row is cheaper to copy than to call the kernel for */
    WORTH_ALIGNING = 1024       /* elements in a row */
};

enum supply {
    DIRECT,    /* long contiguous rows, used where they lie; only scraps pass through the tile */
    STAGED,    /* copied or converted through the tile */
    REPEATING, /* a short pattern, such as a scalar or a broadcast row, laid out in the tile once */
    LOOPED     /* a long broadcast row, used where it lies; the tile joins its end to its start */
};

/* One operand on its way to or from the kernel. */
struct lane {
    char *tile;
    aclop_cursor cursor;
    enum supply supply;
    int64_t period; /* of a repeating pattern, in elements */
    int64_t phase;  /* where in it the next element is */
};

struct feeder {
    _Alignas(ACLOP_LINE) char tiles[ALL_TILES];
    struct lane lanes[ACLOP_MAX_OPERANDS];
    int lane_count;
    const aclop_job *job;
    int64_t size;        /* of an element in the kernel's dtype */
    int64_t tile_length; /* of every tile but a direct lane's, which holds one block */
    int64_t remaining;
    bool large;
    bool in_place; /* an input is the output */
    bool align;    /* steps keep the output at the start of a cache line */
    bool stream;
};

/* The length of the pattern that the whole operand repeats, or 0 if it is not one. */
static int64_t period_of(const aclop_cursor *cursor) {
    int64_t period = 1;
    for (int axis = 0; axis < cursor->rank - 1; axis++) {
        period *= cursor->shape[axis];
    }
    return cursor->strides[cursor->rank - 1] == 0 ? period : 0;
}

static void lay_out_pattern(const struct feeder *feeder, struct lane *lane) {
    const int64_t wanted = aclop_min(feeder->tile_length, feeder->remaining + ACLOP_BLOCK);
    aclop_cursor_read(&lane->cursor, lane->period, feeder->job->dtype, lane->tile);
    for (int64_t filled = lane->period; filled < wanted; filled *= 2) {
        memcpy(lane->tile + filled * feeder->size, lane->tile,
               (size_t)(aclop_min(filled, wanted - filled) * feeder->size));
    }
}

static void lay_out_seam(const struct feeder *feeder, struct lane *lane) {
    const int64_t block_bytes = ACLOP_BLOCK * feeder->size;
    const char *row = lane->cursor.data;
    memcpy(lane->tile, row + lane->period * feeder->size - block_bytes, (size_t)block_bytes);
    memcpy(lane->tile + block_bytes, row, (size_t)block_bytes);
}

static void open_lane(struct lane *lane, const aclop_plan *plan, int operand) {
    aclop_cursor_begin(&lane->cursor, plan, operand);
    lane->supply = STAGED;
    lane->period = period_of(&lane->cursor);
    lane->phase = 0;
}

static int64_t usable_run(const struct feeder *feeder, const struct lane *lane) {
    return lane->cursor.dtype == feeder->job->dtype ? aclop_cursor_run(&lane->cursor) : 0;
}

static bool has_long_rows(const struct feeder *feeder, const struct lane *lane) {
    return usable_run(feeder, lane) >= aclop_min(feeder->remaining, LONG_ROW);
}

static void share_out_tiles(struct feeder *feeder) {
    bool is_direct[ACLOP_MAX_OPERANDS];
    int64_t others = feeder->lane_count;
    int64_t room = ALL_TILES / feeder->size;
    for (int i = 0; i < feeder->lane_count; i++) {
        is_direct[i] = feeder->lanes[i].period == 0 && has_long_rows(feeder, &feeder->lanes[i]);
        others -= is_direct[i];
        room -= is_direct[i] ? ACLOP_BLOCK : 0;
    }
    feeder->tile_length =
        aclop_min(room / aclop_max(others, 1), LARGEST_TILE / feeder->size) & -ACLOP_BLOCK;
    char *tile = feeder->tiles;
    for (int i = 0; i < feeder->lane_count; i++) {
        feeder->lanes[i].tile = tile;
        tile += (is_direct[i] ? ACLOP_BLOCK : feeder->tile_length) * feeder->size;
    }
}

static void choose_supply(struct feeder *feeder, struct lane *lane) {
    if (lane->period > 0 && lane->period <= feeder->tile_length / 2) {
        lane->supply = REPEATING;
        lay_out_pattern(feeder, lane);
    } else if (lane->period > 0 && lane->period == usable_run(feeder, lane)) {
        lane->supply = LOOPED;
        lay_out_seam(feeder, lane);
    } else if (has_long_rows(feeder, lane)) {
        lane->supply = DIRECT;
        feeder->align = feeder->align && usable_run(feeder, lane) >= WORTH_ALIGNING;
    }
}

/* The most elements that the lane would like the next step to take. */
static int64_t lane_reach(const struct feeder *feeder, const struct lane *lane) {
    switch (lane->supply) {
    case DIRECT: return aclop_max(aclop_cursor_run(&lane->cursor), ACLOP_BLOCK);
    case REPEATING: return feeder->tile_length - lane->phase;
    case LOOPED: return aclop_max(lane->period - lane->phase, ACLOP_BLOCK);
    /* Short steps keep the trips to memory of all the operands overlapping. */
    default:
        return feeder->large ? aclop_min(SHORT_STEP / feeder->size, feeder->tile_length)
                             : feeder->tile_length;
    }
}

static int64_t next_step(const struct feeder *feeder) {
    const aclop_cursor *out = &feeder->lanes[0].cursor;
    const int64_t lead =
        feeder->align ? aclop_elements_before_line(out->data + out->offset, out->size) : 0;
    if (lead > 0) {
        return aclop_min(lead, feeder->remaining);
    }
    int64_t count = feeder->remaining;
    for (int i = 0; i < feeder->lane_count; i++) {
        count = aclop_min(count, lane_reach(feeder, &feeder->lanes[i]));
    }
    const bool whole_blocks = feeder->in_place || (feeder->align && count < aclop_cursor_run(out));
    return whole_blocks && count > ACLOP_BLOCK ? count & -ACLOP_BLOCK : count;
}

static bool lies_ready(const struct lane *lane, int64_t count) {
    return lane->supply == DIRECT && count >= ACLOP_BLOCK &&
           aclop_cursor_run(&lane->cursor) >= count;
}

static const char *pass_pattern(const struct feeder *feeder, struct lane *lane, int64_t count) {
    const int64_t phase = lane->phase;
    const int64_t into_seam = phase - (lane->period - ACLOP_BLOCK);
    lane->phase = (phase + count) % lane->period;
    if (lane->supply == REPEATING) {
        return lane->tile + phase * feeder->size;
    }
    return into_seam > 0 ? lane->tile + into_seam * feeder->size
                         : lane->cursor.data + phase * feeder->size;
}

static const char *next_input(const struct feeder *feeder, struct lane *lane, int64_t count) {
    if (lies_ready(lane, count)) {
        return aclop_cursor_pass(&lane->cursor, count);
    }
    if (lane->supply == REPEATING || lane->supply == LOOPED) {
        return pass_pattern(feeder, lane, count);
    }
    if (count < ACLOP_BLOCK) {
        memset(lane->tile, 0, (size_t)(ACLOP_BLOCK * feeder->size));
    }
    aclop_cursor_read(&lane->cursor, count, feeder->job->dtype, lane->tile);
    return lane->tile;
}

static void run_step(struct feeder *feeder, void (*kernel)(const aclop_run *), int64_t count) {
    struct lane *out = &feeder->lanes[0];
    aclop_run run = {.out = out->tile,
                     .count = aclop_max(count, ACLOP_BLOCK),
                     .constant = feeder->job->constant};
    for (int i = 1; i < feeder->lane_count; i++) {
        run.inputs[i - 1] = next_input(feeder, &feeder->lanes[i], count);
    }
    if (lies_ready(out, count)) {
        run.out = aclop_cursor_pass(&out->cursor, count);
        run.stream = feeder->stream;
        kernel(&run);
    } else {
        kernel(&run);
        aclop_cursor_write(&out->cursor, count, feeder->job->dtype, out->tile);
    }
}

void aclop_feed_kernel(const aclop_job *job, const aclop_plan *plan, bool large) {
    struct feeder feeder;
    feeder.lane_count = plan->operand_count;
    feeder.job = job;
    feeder.size = aclop_size_of(job->dtype);
    feeder.remaining = aclop_volume(plan, plan->shape);
    feeder.large = large;
    feeder.in_place = false;
    feeder.align = true;
    open_lane(&feeder.lanes[0], plan, 0);
    for (int i = 1; i < plan->operand_count; i++) {
        open_lane(&feeder.lanes[i], plan, i);
        feeder.in_place = feeder.in_place || plan->operands[i].data == plan->operands[0].data;
    }
    share_out_tiles(&feeder);
    for (int i = 0; i < feeder.lane_count; i++) {
        choose_supply(&feeder, &feeder.lanes[i]);
    }
    feeder.align = feeder.align && feeder.lanes[0].supply == DIRECT;
    feeder.stream = large && feeder.align && !feeder.in_place; /* in place, the lines are loaded */

    void (*kernel)(const aclop_run *) = job->kernel[aclop_isa_in_use()];
    for (int64_t count = 0; feeder.remaining > 0; feeder.remaining -= count) {
        count = next_step(&feeder);
        run_step(&feeder, kernel, count);
    }
    if (feeder.stream) {
        aclop_end_streaming();
    }
}
