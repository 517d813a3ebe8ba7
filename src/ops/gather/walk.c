/* Two things make a large gather quick:
 *
 * - The output may not change until every index is checked. That first pass keeps the
 *   positions in 16 bits, so that the second need not read the wide indices again.
 * - Off the last axis, lookups jump between rows. So the walk takes one box of columns at a
 *   time, and first packs those columns of self where it fits in the cache.
 *
 * Both need scratch memory. Without it the walk is slower but still right. */
#include "ops/gather/walk.h"

#include "iterate/cursor.h"
#include "iterate/parallel.h"
#include "numeric/dtype.h"
#include "ops/gather/fetch.h"
#include "ops/gather/index.h"
#include "platform/memory.h"
#include "tensor/broadcast.h"
#include "tensor/layout.h"

#include <stdlib.h>

enum {
    MOST_PACKED = ACLOP_CORE_CACHE / 2, /* bytes */
    FEW_PACKED = 128 << 10,
    LEAST_PACKED = 8 << 10,
    LEAST_GRID = 64,      /* lookups; smaller grids are not taken in the order of memory, */
    SMALL_BOX = 2048,     /* so their boxes must stay in the cache */
    WORTH_KEEPING = 2048, /* indices */
    LOOKUP_COST = 24      /* a lookup takes about as long as moving this many more bytes */
};

struct walk {
    aclop_lookup lookup;
    aclop_plan plan;
    aclop_team team;
    int64_t box_shape[ACLOP_MAX_RANK];
    int still_axis; /* the plan's axis along which the source stands still */
    char *scratch;  /* packed_bytes for each worker, or NULL */
    int64_t packed_bytes;
};

/* Copies all that the box can look up to scratch, points the source there, and returns the
 * stride of the gathered axis in it. */
static int64_t pack(const struct walk *walk, aclop_plan *box, char *scratch) {
    const int axis = walk->still_axis;
    aclop_operand *source = &box->operands[ACLOP_GATHER_SOURCE];
    aclop_plan reachable = *box;
    reachable.shape[axis] = walk->lookup.allowed.highest + 1;
    reachable.operands[ACLOP_GATHER_SOURCE].strides[axis] = walk->lookup.stride;
    aclop_cursor cursor;
    aclop_cursor_begin(&cursor, &reachable, ACLOP_GATHER_SOURCE);
    aclop_cursor_read(&cursor, aclop_volume(&reachable, reachable.shape), source->dtype, scratch);
    int64_t stride = cursor.size;
    for (int inner = 0; inner < axis; inner++) {
        source->strides[inner] = stride;
        stride *= box->shape[inner];
    }
    source->data = scratch;
    return stride;
}

static bool has_tiny_grids(const aclop_plan *plan) {
    return plan->rank > 2 && plan->shape[0] * plan->shape[1] < LEAST_GRID;
}

/* Makes the longest axis that of the rows. */
static void enlarge_grids(aclop_plan *box) {
    for (int axis = 2; axis < box->rank; axis++) {
        if (box->shape[axis] > box->shape[1]) {
            aclop_swap_axes(box, 1, axis);
        }
    }
}

static void gather_box(void *context, int64_t number, int worker) {
    const struct walk *walk = context;
    aclop_lookup lookup = walk->lookup;
    aclop_plan box;
    aclop_cut_box(&walk->plan, walk->box_shape, number, &box);
    if (walk->scratch) {
        lookup.stride = pack(walk, &box, walk->scratch + worker * walk->packed_bytes);
        lookup.prefetch = true;
    }
    if (has_tiny_grids(&box)) {
        enlarge_grids(&box);
    }
    aclop_fetch_box(&box, &lookup);
}

/* The columns, in whole cache lines, that fit that many bytes. */
static int64_t columns_in(int64_t bytes, int64_t length, int64_t size) {
    return bytes / length / ACLOP_LINE * ACLOP_LINE / size;
}

/* Shapes the boxes as whole columns and sets packed_bytes, if packing them would pay. */
static void plan_packing(struct walk *walk, int64_t limit) {
    const aclop_plan *plan = &walk->plan;
    const aclop_operand *source = &plan->operands[ACLOP_GATHER_SOURCE];
    const int64_t size = aclop_size_of(source->dtype);
    const int64_t length = walk->lookup.allowed.highest + 1;
    int64_t columns = 1;
    int axis = 0;
    for (; axis < plan->rank && source->strides[axis] != 0; axis++) {
        columns *= plan->shape[axis];
    }
    const int64_t widest = columns_in(aclop_min(MOST_PACKED, limit), length, size);
    const bool is_small = aclop_volume(plan, plan->shape) * size < MOST_PACKED;
    const bool is_near = columns <= widest && (is_small || columns * length * size < LEAST_PACKED);
    if (axis == 0 || axis == plan->rank || widest == 0 || is_near ||
        plan->shape[axis] < length / 4 || aclop_takes_whole_rows(plan)) {
        return;
    }
    /* Few columns are quicker to look up in, but short rows are slow to bring from memory. */
    const int64_t small = aclop_max(columns_in(FEW_PACKED, length, size), ACLOP_LINE / size * 2);
    const int64_t width = walk->lookup.prefetch ? widest : aclop_min(widest, small);
    walk->still_axis = axis;
    walk->packed_bytes = width * length * size;
    aclop_grow_box(plan, walk->box_shape, aclop_min(width, columns));
    walk->box_shape[axis] = plan->shape[axis];
}

static void plan_walk(struct walk *walk, const aclop_gathering *gathering) {
    const int64_t size = aclop_size_of(gathering->self.dtype);
    const int64_t count = aclop_count_of(&gathering->result);
    const int64_t lookup_bytes =
        aclop_count_without_repeats(&gathering->index) == count ? LOOKUP_COST : 0;
    const aclop_team team = aclop_team_for(gathering->options, count, 2 * size + lookup_bytes);
    const int workers = team.workers;
    aclop_tensor source = gathering->self;
    source.strides[gathering->axis] = 0;
    *walk = (struct walk){
        .lookup = {gathering->allowed,
                   aclop_broadcast_stride(&gathering->self, source.rank, gathering->axis) * size,
                   aclop_outgrows_cache(count, 2 * size + 8, 1),
                   aclop_outgrows_cache(count, 2 * size, workers)},
        .team = team,
        .box_shape = {1, 1, 1, 1, 1, 1, 1, 1}};
    aclop_plan_walk(&walk->plan,
                    (const aclop_tensor *[]){&gathering->result, &gathering->index, &source},
                    ACLOP_GATHER_OPERANDS);
    plan_packing(walk, gathering->scratch_limit / workers);
    if (walk->packed_bytes == 0) {
        aclop_grow_box(&walk->plan, walk->box_shape,
                       has_tiny_grids(&walk->plan) ? SMALL_BOX : count);
        aclop_divide_box(&walk->plan, walk->box_shape, aclop_task_count(count, workers));
    }
}

static void walk_all(const aclop_gathering *gathering) {
    struct walk walk;
    plan_walk(&walk, gathering);
    char *scratch = walk.packed_bytes > 0
                        ? malloc((size_t)(walk.team.workers * walk.packed_bytes + ACLOP_LINE))
                        : NULL;
    walk.scratch = aclop_align_to_line(scratch);
    aclop_run_tasks(walk.team, aclop_box_count(&walk.plan, walk.box_shape), gather_box, &walk);
    free(scratch);
}

static void narrow(aclop_tensor *tensor, int axis, int64_t first, int64_t extent) {
    tensor->data =
        (char *)tensor->data + first * tensor->strides[axis] * aclop_size_of(tensor->dtype);
    tensor->shape[axis] = extent;
}

/* The gathering of a range of the result along one axis. */
static aclop_gathering part_of(aclop_gathering whole, int axis, int64_t first, int64_t extent) {
    narrow(&whole.result, axis, first, extent);
    narrow(&whole.index, axis, first, extent);
    if (axis != whole.axis) {
        narrow(&whole.self, axis, first, extent);
    }
    return whole;
}

/* Checks the indices, and then gathers through the positions that the check kept. */
static bool check_and_walk(aclop_gathering gathering, int64_t kept_bytes) {
    char *scratch = kept_bytes > 0 ? malloc((size_t)kept_bytes) : NULL;
    if (scratch) {
        aclop_advise_huge_pages(scratch, (size_t)kept_bytes);
    }
    char *positions = aclop_align_to_line(scratch);
    const bool allowed = aclop_check_indices(&gathering, positions);
    if (allowed && positions) {
        const aclop_tensor distinct = aclop_without_repeats(&gathering.index);
        int64_t count = 0;
        (void)aclop_describe(ACLOP_U16, distinct.rank, distinct.shape, &gathering.index, &count);
        gathering.index.data = positions;
        gathering.scratch_limit -= kept_bytes;
    }
    if (allowed) {
        walk_all(&gathering);
    }
    free(scratch);
    return allowed;
}

bool aclop_gather_quickly(const aclop_gathering *gathering) {
    const aclop_tensor distinct = aclop_without_repeats(&gathering->index);
    const int64_t count = aclop_count_of(&distinct);
    if (gathering->allowed.highest < 0) {
        return false;
    }
    if (count < WORTH_KEEPING || gathering->allowed.highest > INT16_MAX) {
        return check_and_walk(*gathering, 0);
    }
    /* Where the limit leaves no room for all the positions, a leading part of them is kept. */
    struct walk walk;
    plan_walk(&walk, gathering);
    const int64_t room = gathering->scratch_limit -
                         (walk.team.workers * walk.packed_bytes + ACLOP_LINE) - ACLOP_LINE;
    int axis = 0;
    while (distinct.shape[axis] == 1) {
        axis++;
    }
    const int64_t extent = distinct.shape[axis];
    const int64_t slice_bytes = count / extent * 2;
    const int64_t kept = aclop_min(extent, room / slice_bytes);
    if (kept <= 0 || kept == extent) {
        return check_and_walk(*gathering, kept > 0 ? kept * slice_bytes + ACLOP_LINE : 0);
    }
    const aclop_gathering rest = part_of(*gathering, axis, kept, extent - kept);
    const bool allowed =
        aclop_check_indices(&rest, NULL) &&
        check_and_walk(part_of(*gathering, axis, 0, kept), kept * slice_bytes + ACLOP_LINE);
    if (allowed) {
        walk_all(&rest);
    }
    return allowed;
}
