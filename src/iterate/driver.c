/* The walk follows the memory order of most operands. One that lies across that order, such as a
 * transposed input, would use one element of each cache line it loads. So the walk is then cut into
 * boxes that fit in the cache, and each box of such an operand is transposed through scratch. */
#include "iterate/driver.h"

#include "iterate/cursor.h"
#include "iterate/parallel.h"
#include "iterate/rows.h"
#include "numeric/dtype.h"
#include "platform/memory.h"
#include "tensor/layout.h"

#include <stdlib.h>

enum {
    LEAST_SCRATCH = 128 << 10,           /* bytes for each worker; less stays closer in cache, */
    MOST_SCRATCH = ACLOP_CORE_CACHE / 2, /* but a box does better still with whole rows */
    WORTH_TRANSPOSING = 1024,            /* elements */
    LEAST_GRID = 256,     /* elements; a smaller one stays in the cache however it is read */
    COLLIDING_PITCH = 512 /* bytes */
};

struct walk {
    aclop_job job;
    aclop_plan plan;
    bool large;
    int64_t box_shape[ACLOP_MAX_RANK];
    int crossing_axis[ACLOP_MAX_OPERANDS]; /* 0 for an operand that does not cross */
    char *scratch;
    int64_t scratch_per_worker;
};

/* The axis along which the operand's elements lie closest, if the innermost has gaps. */
static int find_crossing_axis(const aclop_plan *plan, const aclop_operand *operand) {
    int closest = 0;
    for (int axis = 1; axis < plan->rank; axis++) {
        const uint64_t stride = aclop_magnitude(operand->strides[axis]);
        if (stride != 0 && stride < ACLOP_LINE &&
            plan->shape[0] * plan->shape[axis] >= LEAST_GRID &&
            stride < aclop_magnitude(operand->strides[closest])) {
            closest = axis;
        }
    }
    return closest;
}

/* Lays an operand out in the order of the walk, and returns its bytes. Rows a multiple of a large
 * power of two apart would compete for the same few places in the cache, so those are padded. */
static int64_t lay_out(aclop_operand *operand, int rank, const int64_t *shape, int crossing_axis) {
    int64_t bytes = aclop_size_of(operand->dtype);
    for (int axis = 0; axis < rank; axis++) {
        bytes += axis == crossing_axis && bytes % COLLIDING_PITCH == 0 ? ACLOP_LINE : 0;
        operand->strides[axis] = bytes;
        bytes *= shape[axis];
    }
    return bytes;
}

/* Copies a box between two operands, whose elements lie closest along axis 0 and `axis`. */
static void transpose(const aclop_plan *box, const aclop_operand *to, const aclop_operand *from,
                      int axis) {
    aclop_plan pair = *box;
    pair.operands[0] = *to;
    pair.operands[1] = *from;
    aclop_swap_axes(&pair, 1, axis);
    if (aclop_magnitude(to->strides[axis]) < aclop_magnitude(to->strides[0])) {
        aclop_swap_axes(&pair, 0, 1);
    }
    aclop_cursor cursors[2];
    aclop_cursor_begin_in_step(&cursors[0], &pair, 0);
    aclop_cursor_begin_in_step(&cursors[1], &pair, 1);
    for (int64_t left = aclop_volume(box, box->shape); left > 0;
         left -= pair.shape[0] * pair.shape[1]) {
        aclop_move_elements(&(aclop_move){aclop_cursor_take(&cursors[0], left),
                                          aclop_cursor_take(&cursors[1], left), cursors[0].size});
    }
}

static void feed(const aclop_job *job, aclop_plan plan, bool large) {
    aclop_merge_axes(&plan);
    if (!aclop_feed_rows(job, &plan, large)) {
        aclop_feed_kernel(job, &plan, large);
    }
}

static void run_through_scratch(const struct walk *walk, const aclop_plan *box, char *scratch) {
    const int *axes = walk->crossing_axis;
    aclop_plan packed = *box;
    for (int i = 0; i < box->operand_count; i++) {
        if (axes[i] > 0) {
            packed.operands[i].data = scratch;
            scratch += lay_out(&packed.operands[i], box->rank, box->shape, axes[i]);
        }
        if (axes[i] > 0 && i > 0) {
            transpose(box, &packed.operands[i], &box->operands[i], axes[i]);
        }
    }
    feed(&walk->job, packed, walk->large && axes[0] == 0);
    if (axes[0] > 0) {
        transpose(box, &box->operands[0], &packed.operands[0], axes[0]);
    }
}

static void run_box(void *context, int64_t number, int worker) {
    const struct walk *walk = context;
    aclop_plan box;
    aclop_cut_box(&walk->plan, walk->box_shape, number, &box);
    if (walk->scratch) {
        run_through_scratch(walk, &box, walk->scratch + worker * walk->scratch_per_worker);
    } else {
        feed(&walk->job, box, walk->large);
    }
}

/* The plan follows the output. Where the inputs agree on another order, they outvote it. */
static void follow_majority(aclop_plan *plan) {
    int votes[ACLOP_MAX_RANK] = {0};
    int winner = 0;
    for (int i = 0; i < plan->operand_count; i++) {
        const int axis = find_crossing_axis(plan, &plan->operands[i]);
        votes[axis] += plan->operands[i].strides[0] != 0;
        winner = votes[axis] > votes[winner] ? axis : winner;
    }
    if (votes[winner] > votes[0]) {
        aclop_swap_axes(plan, 0, winner);
    }
}

/* Gives the box its least extent along each crossing axis. Returns scratch bytes per element. */
static int64_t make_room_for_crossings(struct walk *walk) {
    const aclop_plan *plan = &walk->plan;
    int64_t bytes = 0;
    int64_t depth = ACLOP_TRANSPOSE_DEPTH;
    for (int i = 0; i < plan->operand_count; i++) {
        const int64_t size = aclop_size_of(plan->operands[i].dtype);
        const int axis = walk->crossing_axis[i] = find_crossing_axis(plan, &plan->operands[i]);
        bytes += axis > 0 ? size : 0;
        if (axis > 0 && walk->box_shape[axis] == 1) {
            walk->box_shape[axis] = aclop_min(plan->shape[axis], depth / size);
            depth = ACLOP_LINE / 4; /* several crossing axes must share the scratch */
        }
    }
    return bytes;
}

static void run_in_boxes(struct walk *walk, int64_t count, aclop_team team) {
    for (int axis = 0; axis < ACLOP_MAX_RANK; axis++) {
        walk->box_shape[axis] = 1;
    }
    const int64_t scratch_per_element = make_room_for_crossings(walk);
    if (scratch_per_element == 0 && team.workers == 1) {
        feed(&walk->job, walk->plan, walk->large);
        return;
    }
    int64_t volume = count;
    if (scratch_per_element > 0) {
        const int64_t whole_rows = aclop_volume(&walk->plan, walk->box_shape) * walk->plan.shape[0];
        volume = aclop_max(LEAST_SCRATCH / scratch_per_element,
                           aclop_min(whole_rows, MOST_SCRATCH / scratch_per_element));
    }
    aclop_grow_box(&walk->plan, walk->box_shape, volume);
    aclop_divide_box(&walk->plan, walk->box_shape,
                     scratch_per_element > 0 ? team.workers
                                             : aclop_task_count(count, team.workers));
    const int64_t box_bytes = aclop_volume(&walk->plan, walk->box_shape) * scratch_per_element;
    const int64_t most_padding = box_bytes / (COLLIDING_PITCH / ACLOP_LINE);
    walk->scratch_per_worker = (box_bytes + most_padding + ACLOP_LINE - 1) & -ACLOP_LINE;
    /* Without scratch the operands are used where they lie, which is slower but still right. */
    char *scratch = scratch_per_element > 0
                        ? malloc((size_t)(team.workers * walk->scratch_per_worker + ACLOP_LINE))
                        : NULL;
    walk->scratch = aclop_align_to_line(scratch);
    aclop_run_tasks(team, aclop_box_count(&walk->plan, walk->box_shape), run_box, walk);
    free(scratch);
}

void aclop_drive(const aclop_job *job, const aclop_tensor *const *tensors, int count,
                 const aclop_options *options) {
    struct walk walk;
    walk.job = *job;
    aclop_plan_walk(&walk.plan, tensors, count);
    const int64_t elements = aclop_volume(&walk.plan, walk.plan.shape);
    if (elements < WORTH_TRANSPOSING) {
        feed(job, walk.plan, false);
        return;
    }
    int64_t bytes_per_element = aclop_size_of(tensors[0]->dtype);
    for (int i = 1; i < count; i++) {
        const bool is_whole = aclop_count_without_repeats(tensors[i]) == elements;
        bytes_per_element += is_whole ? aclop_size_of(tensors[i]->dtype) : 0;
    }
    follow_majority(&walk.plan);
    /* A 16-bit float is computed as a wider one, and takes as long. */
    const bool widens = aclop_is_float(job->dtype) && aclop_size_of(job->dtype) == 2;
    const aclop_team team = aclop_team_for(options, elements, bytes_per_element << widens);
    walk.large = aclop_outgrows_cache(elements, bytes_per_element, team.workers);
    run_in_boxes(&walk, elements, team);
}
