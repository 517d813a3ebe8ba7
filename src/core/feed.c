#include "core/feed.h"

#include "core/cursor.h"
#include "core/dtype.h"
#include "core/layout.h"
#include "platform/memory.h"

enum {
    TILE_BYTES = 8192,
    STAGED_BYTES = 2048,   /* copied at a time; short steps keep loads and stores overlapping */
    LONG_ROW_BYTES = 1024, /* a shorter row is cheaper to copy than to call the kernel for */
    WORTH_ALIGNING = 2048  /* elements */
};

enum supply {
    IN_PLACE, /* long contiguous rows, used where they lie; only their ends pass through the tile */
    STAGED,   /* copied or converted through the tile */
    REPEATING /* a short pattern, such as a scalar or a broadcast row, laid out in the tile once */
};

struct lane {
    _Alignas(ACLOP_LINE) char tile[TILE_BYTES];
    aclop_cursor cursor;
    enum supply supply;
    int64_t period; /* of a repeating pattern, in elements */
    int64_t phase;  /* where in it the next element is */
};

struct feeder {
    const aclop_job *job;
    int64_t size; /* of an element in the kernel's dtype */
    int64_t tile_length;
    int64_t remaining;
    bool large;
bool stream;
    bool align;
    int lane_count;
    struct lane lanes[ACLOP_MAX_OPERANDS];
};

static int64_t round_up_to_block(int64_t count) {
    return (count + ACLOP_BLOCK - 1) & -ACLOP_BLOCK;
}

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

static void open_lane(const struct feeder *feeder, struct lane *lane, const aclop_plan *plan,
                      int operand) {
    aclop_cursor *cursor = &lane->cursor;
    aclop_cursor_begin(cursor, plan, operand);
    const int64_t run = cursor->dtype == feeder->job->dtype ? aclop_cursor_run(cursor) : 0;
    lane->period = period_of(cursor);
    lane->phase = 0;
    if (lane->period > 0 && lane->period <= feeder->tile_length / 2) {
        lane->supply = REPEATING;
        lay_out_pattern(feeder, lane);
    } else {
        lane->supply =
            run == feeder->remaining || run * feeder->size >= LONG_ROW_BYTES ? IN_PLACE : STAGED;
    }
}

/* The most elements that the lane would like the next step to take. */
static int64_t lane_reach(const struct feeder *feeder, const struct lane *lane) {
    switch (lane->supply) {
    case IN_PLACE: return aclop_max(aclop_cursor_run(&lane->cursor), ACLOP_BLOCK);
    case REPEATING: return feeder->tile_length - lane->phase;
    default: return feeder->tile_length / (TILE_BYTES / STAGED_BYTES);
    }
}

static int64_t elements_before_line(const aclop_cursor *cursor) {
    const int64_t bytes = (int64_t)(-(uintptr_t)(cursor->data + cursor->offset) % ACLOP_LINE);
    return bytes > 0 && bytes % cursor->size == 0 ? bytes / cursor->size : 0;
}

/* Whole blocks, except at the very end and to bring the output to the start of a cache line. */
static int64_t next_step(const struct feeder *feeder) {
    const struct lane *out = &feeder->lanes[0];
    if (feeder->align) {
        const int64_t lead = elements_before_line(&out->cursor);
        if (lead > 0) {
            return aclop_min(lead, feeder->remaining);
        }
    }
    int64_t count = feeder->remaining;
    for (int i = 0; i < feeder->lane_count; i++) {
        count = aclop_min(count, lane_reach(feeder, &feeder->lanes[i]));
    }
    return count < ACLOP_BLOCK ? count : count & -ACLOP_BLOCK;
}

static bool lies_ready(const struct lane *lane, int64_t count) {
    return lane->supply == IN_PLACE && count >= ACLOP_BLOCK &&
           aclop_cursor_run(&lane->cursor) >= count;
}

static const char *next_input(const struct feeder *feeder, struct lane *lane, int64_t count) {
    if (lane->supply == REPEATING) {
        const char *elements = lane->tile + lane->phase * feeder->size;
        lane->phase = (lane->phase + count) % lane->period;
        return elements;
    }
    if (lies_ready(lane, count)) {
        return aclop_cursor_take(&lane->cursor, count).grid.data;
    }
    if (count < ACLOP_BLOCK) {
        memset(lane->tile, 0, (size_t)(ACLOP_BLOCK * feeder->size));
    }
    aclop_cursor_read(&lane->cursor, count, feeder->job->dtype, lane->tile);
    return lane->tile;
}

static void run_step(struct feeder *feeder, void (*kernel)(const aclop_run *), int64_t count) {
    struct lane *out = &feeder->lanes[0];
    aclop_run run = {
        .out = out->tile, .count = round_up_to_block(count), .constant = feeder->job->constant, .large = feeder->large};
    for (int i = 1; i < feeder->lane_count; i++) {
        run.inputs[i - 1] = next_input(feeder, &feeder->lanes[i], count);
    }
    if (lies_ready(out, count)) {
        run.out = aclop_cursor_take(&out->cursor, count).grid.data;
        run.stream = feeder->stream && (uintptr_t)run.out % ACLOP_LINE == 0;
        kernel(&run);
    } else {
        kernel(&run);
        aclop_cursor_write(&out->cursor, count, feeder->job->dtype, out->tile);
    }
    feeder->remaining -= count;
}

void aclop_feed_kernel(const aclop_job *job, const aclop_plan *plan, bool large) {
    struct feeder feeder;
    feeder.job = job;
    feeder.size = aclop_size_of(job->dtype);
    feeder.tile_length = TILE_BYTES / feeder.size;
    feeder.remaining = aclop_volume(plan, plan->shape);
    feeder.large = large;
feeder.stream = large;
    feeder.lane_count = plan->operand_count;
    open_lane(&feeder, &feeder.lanes[0], plan, 0);
    for (int i = 1; i < plan->operand_count; i++) {
        open_lane(&feeder, &feeder.lanes[i], plan, i);
/* In place, the lines to be written are in the cache already. */
feeder.stream = feeder.stream && plan->operands[i].data != plan->operands[0].data;
    }
    const struct lane *out = &feeder.lanes[0];
    feeder.align = out->supply == IN_PLACE && (feeder.stream || out->cursor.shape[0] >= WORTH_ALIGNING);
    void (*kernel)(const aclop_run *) = job->kernel[aclop_isa_in_use()];
    while (feeder.remaining > 0) {
        run_step(&feeder, kernel, next_step(&feeder));
    }
    if (feeder.stream) {
        aclop_end_streaming();
    }
}
