#include "iterate/rows.h"

#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/isa.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum {
    ROWS_AT_ONCE = 8,
    BLOCK_BYTES = ACLOP_BLOCK * sizeof(double),
    WORTH_STREAMING = 4 << 10, /* bytes in a row */
    WORTH_ALIGNING = 32 << 10
};

struct rows {
    void (*kernel)(const aclop_run *);
    aclop_run run; /* the current row */
    int input_count;
    int64_t size;
    bool in_place;
    bool align;
};

static aclop_run part_of_row(const struct rows *rows, int64_t first, int64_t count) {
    aclop_run part = rows->run;
    part.out += first * rows->size;
    part.count = count;
    for (int i = 0; i < rows->input_count; i++) {
        part.inputs[i] += part.still[i] ? 0 : first * rows->size;
    }
    return part;
}

/* For less than a block. It computes a whole one, and keeps the elements that were asked for. */
static void run_scrap(const struct rows *rows, int64_t first, int64_t count) {
    _Alignas(ACLOP_LINE) char tile[BLOCK_BYTES];
    const int64_t start = aclop_min(first, rows->run.count - ACLOP_BLOCK);
    aclop_run block = part_of_row(rows, start, ACLOP_BLOCK);
    block.out = tile;
    block.stream = false;
    rows->kernel(&block);
    memcpy(rows->run.out + first * rows->size, tile + (first - start) * rows->size,
           (size_t)(count * rows->size));
}

static void run_row(const struct rows *rows) {
    if (!rows->align && !rows->in_place) {
        rows->kernel(&rows->run);
        return;
    }
    const int64_t lead = rows->align ? aclop_elements_before_line(rows->run.out, rows->size) : 0;
    const aclop_run body = part_of_row(rows, lead, (rows->run.count - lead) & -ACLOP_BLOCK);
    if (lead > 0) {
        run_scrap(rows, 0, lead);
    }
    rows->kernel(&body);
    if (lead + body.count < rows->run.count) {
        run_scrap(rows, lead + body.count, rows->run.count - lead - body.count);
    }
}

/* An input that is constant along each row, such as a broadcast column, is spread over a block. */
static void run_grids(struct rows *rows, aclop_grid *grids) {
    _Alignas(ACLOP_LINE) char tiles[ACLOP_MAX_INPUTS][ROWS_AT_ONCE * BLOCK_BYTES];
    const int64_t size = rows->size;
    for (int i = 0; i < rows->input_count; i++) {
        if (rows->run.still[i]) {
            const aclop_grid blocks = {tiles[i], grids[0].rows, ACLOP_BLOCK, ACLOP_BLOCK * size,
                                       size};
            grids[i + 1].columns = ACLOP_BLOCK;
            aclop_move_elements(&(aclop_move){blocks, grids[i + 1], size});
            grids[i + 1] = blocks;
        }
    }
    for (int64_t row = 0; row < grids[0].rows; row++) {
        rows->run.out = aclop_grid_at(grids[0], row, 0);
        for (int i = 0; i < rows->input_count; i++) {
            rows->run.inputs[i] = aclop_grid_at(grids[i + 1], row, 0);
        }
        run_row(rows);
    }
}

/* Where dense operands meet a broadcast row, aclop_feed_kernel does better, since its runs carry on
 * from one row to the next. */
static bool suits(const aclop_job *job, const aclop_plan *plan) {
    const int64_t size = aclop_size_of(job->dtype);
    bool ready = plan->shape[0] >= ACLOP_BLOCK;
    bool carries_on = plan->rank == 2;
    for (int i = 0; i < plan->operand_count; i++) {
        const int64_t *strides = plan->operands[i].strides;
        ready = ready && plan->operands[i].dtype == job->dtype &&
                (strides[0] == size || strides[0] == 0);
        carries_on =
            ready && carries_on && (strides[1] == 0 || strides[1] == plan->shape[0] * strides[0]);
    }
    return ready && !carries_on;
}

bool aclop_feed_rows(const aclop_job *job, const aclop_plan *plan, bool large) {
    if (!suits(job, plan)) {
        return false;
    }
    struct rows rows = {.kernel = job->kernel[aclop_isa_in_use()],
                        .run = {.count = plan->shape[0], .constant = job->constant},
                        .input_count = plan->operand_count - 1,
                        .size = aclop_size_of(job->dtype)};
    aclop_cursor cursors[ACLOP_MAX_OPERANDS];
    aclop_cursor_begin_in_step(&cursors[0], plan, 0);
    for (int i = 1; i < plan->operand_count; i++) {
        aclop_cursor_begin_in_step(&cursors[i], plan, i);
        rows.run.still[i - 1] = plan->operands[i].strides[0] == 0;
        rows.in_place = rows.in_place || plan->operands[i].data == plan->operands[0].data;
    }
    const int64_t row_bytes = plan->shape[0] * rows.size;
    /* In place, the lines are loaded anyway. */
    rows.run.stream = large && !rows.in_place && row_bytes >= WORTH_STREAMING;
    rows.align = rows.run.stream || row_bytes >= WORTH_ALIGNING;
    aclop_grid grids[ACLOP_MAX_OPERANDS] = {{0}};
    for (int64_t left = aclop_volume(plan, plan->shape); left > 0;) {
        for (int i = 0; i < plan->operand_count; i++) {
            grids[i] = aclop_cursor_take(&cursors[i], ROWS_AT_ONCE * plan->shape[0]);
        }
        left -= grids[0].rows * grids[0].columns;
        run_grids(&rows, grids);
    }
    if (rows.run.stream) {
        aclop_end_streaming();
    }
    return true;
}
