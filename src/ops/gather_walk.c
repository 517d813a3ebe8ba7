/* Each result element is source[position * stride], where `source` walks self as the result is
 * walked, but stands still along the gathered axis. Two things make that quick:
 *
 * - The caller's output may not change until every index is checked. That first pass keeps the
 *   positions in 16 bits, so that the second need not read the wide indices again.
 * - Off the last axis, lookups jump between rows. So the walk takes one panel of columns at a
 *   time, and first packs that panel of self where it fits in the cache.
 *
 * Both need scratch memory. Without it the walk is slower but still right. */
#include "ops/gather_walk.h"

#include "core/cursor.h"
#include "core/dtype.h"
#include "core/layout.h"
#include "core/parallel.h"
#include "core/storage.h"
#include "ops/gather_index.h"
#include "platform/memory.h"

#include <stdlib.h>

enum { RESULT, INDEX, SOURCE, OPERAND_COUNT };

enum {
    TILE = 512,
    PANEL_BYTES = ACLOP_CORE_CACHE / 2,
    WORTH_KEEPING = 4096,  /* indices */
    WHOLE_ROW_BYTES = 128, /* from which a row with one index is copied as a whole */
    TASKS_PER_WORKER = 8
};

struct walk {
    aclop_range allowed;
    int64_t stride; /* of the gathered axis in self, in bytes */
    aclop_plan plan;
    int64_t box_shape[ACLOP_MAX_RANK];
    int still_axis; /* the plan's axis along which the source stands still */
    char *panels;   /* one for each worker, or NULL */
    bool stream;
    bool failed[ACLOP_MAX_WORKERS];
};

struct fetch {
    char *values;
    const void *positions;
    aclop_piece source;
    int64_t stride;
};

/* The operator's formula. */
ACLOP_INLINE void fetch_strided(struct fetch fetch, int64_t size, aclop_dtype position_dtype,
                                int64_t column_stride, int64_t stride) {
    const int64_t columns = fetch.source.columns;
    for (int64_t row = 0; row < fetch.source.rows; row++) {
        const char *source = fetch.source.grid.data + row * fetch.source.grid.row_stride;
        const char *positions =
            (const char *)fetch.positions + row * columns * aclop_size_of(position_dtype);
        char *values = fetch.values + row * columns * size;
        ACLOP_UNROLL
        for (int64_t i = 0; i < columns; i++) {
            const int64_t position = aclop_load_integer(position_dtype, positions, i);
            memcpy(values + i * size, source + i * column_stride + position * stride, (size_t)size);
        }
    }
}

ACLOP_INLINE void fetch_sized(struct fetch fetch, int64_t size, aclop_dtype position_dtype) {
    const int64_t column_stride = fetch.source.grid.column_stride;
    if (position_dtype != ACLOP_U16) {
        fetch_strided(fetch, size, ACLOP_I64, column_stride, fetch.stride);
    } else if (column_stride == 0 && fetch.stride == size) {
        fetch_strided(fetch, size, ACLOP_U16, 0, size);
    } else if (column_stride == size) {
        fetch_strided(fetch, size, ACLOP_U16, size, fetch.stride);
    } else {
        fetch_strided(fetch, size, ACLOP_U16, column_stride, fetch.stride);
    }
}

static void fetch_piece(const struct fetch *fetch, int64_t size, aclop_dtype position_dtype) {
    switch (size) {
    case 1: fetch_sized(*fetch, 1, position_dtype); break;
    case 2: fetch_sized(*fetch, 2, position_dtype); break;
    case 4: fetch_sized(*fetch, 4, position_dtype); break;
    default: fetch_sized(*fetch, 8, position_dtype); break;
    }
}

/* Lookups within a row come in no order that the CPU could foresee, so load the next row. */
static void prefetch_next_row(const aclop_cursor *source, int64_t count) {
    if (source->rank > 1 && source->strides[0] == 0) {
        const int64_t ahead = aclop_max(source->strides[1], ACLOP_PREFETCH_AHEAD);
        aclop_prefetch(source->data + source->offset, ahead + source->at[0] * source->size,
                       count * source->size);
    }
}

static void fetch_tile(aclop_cursor *source, struct fetch fetch, aclop_dtype position_dtype,
                       int64_t count) {
    while (count > 0) {
        fetch.source = aclop_cursor_take(source, count);
        fetch_piece(&fetch, source->size, position_dtype);
        const int64_t taken = fetch.source.rows * fetch.source.columns;
        fetch.values += taken * source->size;
        fetch.positions = (const char *)fetch.positions + taken * aclop_size_of(position_dtype);
        count -= taken;
    }
}

/* The next positions, or NULL if an index is not allowed. */
static const void *next_positions(aclop_cursor *index, aclop_range allowed, int64_t count,
                                  void *buffer) {
    if (index->dtype == ACLOP_U16) { /* kept by the first pass */
        const void *positions = aclop_cursor_view(index, count, ACLOP_U16, buffer);
        aclop_prefetch(positions, ACLOP_PREFETCH_AHEAD, count * index->size);
        return positions;
    }
    _Alignas(ACLOP_LINE) int64_t staged[TILE];
    const void *indices = aclop_cursor_view(index, count, index->dtype, staged);
    return aclop_locate(allowed, index->dtype, indices, count, buffer) ? buffer : NULL;
}

static bool gather_each_element(const struct walk *walk, const aclop_plan *box, int64_t stride) {
    aclop_cursor cursors[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        aclop_cursor_begin(&cursors[i], box, i);
    }
    aclop_cursor *result = &cursors[RESULT];
    for (int64_t left = aclop_volume(box, box->shape); left > 0; left -= TILE) {
        _Alignas(ACLOP_LINE) int64_t located[TILE];
        _Alignas(ACLOP_LINE) char values[TILE * sizeof(double)];
        const int64_t count = aclop_min(left, TILE);
        const void *positions = next_positions(&cursors[INDEX], walk->allowed, count, located);
        if (!positions) {
            return false;
        }
        char *to =
            aclop_cursor_run(result) >= count ? aclop_cursor_take(result, count).grid.data : NULL;
        if (walk->stream && stride == result->size) {
            prefetch_next_row(&cursors[SOURCE], count);
        }
        fetch_tile(&cursors[SOURCE],
                   (struct fetch){.values = to && !walk->stream ? to : values,
                                  .positions = positions,
                                  .stride = stride},
                   aclop_position_dtype(walk->allowed), count);
        if (!to) {
            aclop_cursor_write(result, count, result->dtype, values);
        } else if (walk->stream) {
            aclop_stream_bytes(to, values, count * result->size);
        }
    }
    return true;
}

static bool takes_whole_rows(const aclop_plan *plan) {
    const int64_t size = aclop_size_of(plan->operands[RESULT].dtype);
    return plan->operands[INDEX].strides[0] == 0 && plan->operands[RESULT].strides[0] == size &&
           plan->operands[SOURCE].strides[0] == size && plan->shape[0] * size >= WHOLE_ROW_BYTES;
}

static bool gather_whole_rows(const struct walk *walk, aclop_plan *box) {
    const int64_t bytes = box->shape[0] * aclop_size_of(box->operands[RESULT].dtype);
    box->shape[0] = 1;
    aclop_cursor cursors[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        aclop_cursor_begin(&cursors[i], box, i);
    }
    for (int64_t left = aclop_volume(box, box->shape); left > 0; left -= TILE) {
        _Alignas(ACLOP_LINE) int64_t located[TILE];
        const int64_t count = aclop_min(left, TILE);
        const void *positions = next_positions(&cursors[INDEX], walk->allowed, count, located);
        if (!positions) {
            return false;
        }
        for (int64_t i = 0; i < count; i++) {
            const int64_t position =
                aclop_load_integer(aclop_position_dtype(walk->allowed), positions, i);
            const char *from =
                aclop_cursor_take(&cursors[SOURCE], 1).grid.data + position * walk->stride;
            char *to = aclop_cursor_take(&cursors[RESULT], 1).grid.data;
            if (walk->stream) {
                aclop_stream_bytes(to, from, bytes);
            } else {
                memcpy(to, from, (size_t)bytes);
            }
        }
    }
    return true;
}

/* Copies all that the box can look up to the panel, points the source there, and returns the
 * stride of the gathered axis in it. */
static int64_t pack_panel(const struct walk *walk, aclop_plan *box, char *panel) {
    const int axis = walk->still_axis;
    aclop_operand *source = &box->operands[SOURCE];
    aclop_plan reachable = *box;
    reachable.shape[axis] = walk->allowed.highest + 1;
    reachable.operands[SOURCE].strides[axis] = walk->stride;
    aclop_cursor cursor;
    aclop_cursor_begin(&cursor, &reachable, SOURCE);
    aclop_cursor_read(&cursor, aclop_volume(&reachable, reachable.shape), source->dtype, panel);
    int64_t stride = cursor.size;
    for (int inner = 0; inner < axis; inner++) {
        source->strides[inner] = stride;
        stride *= box->shape[inner];
    }
    source->data = panel;
    return stride;
}

static void gather_box(void *context, int64_t number, int worker) {
    struct walk *walk = context;
    aclop_plan box;
    aclop_cut_box(&walk->plan, walk->box_shape, number, &box);
    const int64_t stride =
        walk->panels ? pack_panel(walk, &box, walk->panels + (int64_t)worker * PANEL_BYTES)
                     : walk->stride;
    if (!(takes_whole_rows(&box) ? gather_whole_rows(walk, &box)
                                 : gather_each_element(walk, &box, stride))) {
        walk->failed[worker] = true;
    }
    aclop_end_streaming();
}

/* Shapes the boxes as panels, if packing them would pay. */
static bool plan_panels(struct walk *walk) {
    const aclop_plan *plan = &walk->plan;
    const int64_t size = aclop_size_of(plan->operands[SOURCE].dtype);
    const int64_t length = walk->allowed.highest + 1;
    int64_t columns = 1;
    int axis = 0;
    for (; axis < plan->rank && plan->operands[SOURCE].strides[axis] != 0; axis++) {
        columns *= plan->shape[axis];
    }
    const int64_t width = PANEL_BYTES / length / ACLOP_LINE * ACLOP_LINE / size;
    if (axis == 0 || axis == plan->rank || width == 0 || columns <= 2 * width ||
        plan->shape[axis] < length / 4 || takes_whole_rows(plan)) {
        return false;
    }
    walk->still_axis = axis;
    aclop_grow_box(plan, walk->box_shape, width);
    walk->box_shape[axis] = plan->shape[axis];
    return true;
}

static void plan_walk(struct walk *walk, const aclop_gathering *gathering,
                      const aclop_tensor *index) {
    aclop_tensor source = *gathering->self;
    source.strides[gathering->axis] = 0;
    aclop_plan_walk(&walk->plan, (const aclop_tensor *[]){gathering->result, index, &source},
                    OPERAND_COUNT);
    for (int axis = 0; axis < ACLOP_MAX_RANK; axis++) {
        walk->box_shape[axis] = 1;
    }
}

/* Checks every index. If the positions fit the limit, `kept` receives them, laid out as index. */
static bool check_first(const aclop_gathering *gathering, int64_t limit, aclop_tensor *kept) {
    const aclop_tensor distinct = aclop_without_repeats(gathering->index);
    int64_t count = 0;
    aclop_tensor positions;
    (void)aclop_describe(ACLOP_U16, distinct.rank, distinct.shape, &positions, &count);
    if (aclop_position_dtype(gathering->allowed) == ACLOP_U16 && count >= WORTH_KEEPING &&
        count <= limit / 2) {
        positions.data = malloc((size_t)count * 2);
    }
    if (positions.data) {
        aclop_advise_huge_pages(positions.data, (size_t)count * 2);
        *kept = positions;
    }
    return aclop_locate_all(gathering->allowed, &distinct, positions.data, gathering->threads);
}

bool aclop_gather_elements(const aclop_gathering *gathering) {
    const int64_t size = aclop_size_of(gathering->self->dtype);
    const int64_t count = aclop_count_of(gathering->result);
    const int workers = aclop_worker_count(gathering->threads, count, 2 * size);
    struct walk walk = {.allowed = gathering->allowed,
                        .stride = gathering->allowed.highest > 0
                                      ? gathering->self->strides[gathering->axis] * size
                                      : 0,
                        .stream = count >= ACLOP_WORTH_STREAMING / (2 * size)};
    int64_t limit = gathering->scratch_limit;
    plan_walk(&walk, gathering, gathering->index);
    const bool wants_panels = (int64_t)workers * PANEL_BYTES <= limit && plan_panels(&walk);
    limit -= wants_panels ? (int64_t)workers * PANEL_BYTES : 0;
    aclop_tensor kept = {0};
    if (!gathering->result_is_private && !check_first(gathering, limit, &kept)) {
        free(kept.data);
        return false;
    }
    plan_walk(&walk, gathering, kept.data ? &kept : gathering->index);
    if (wants_panels && plan_panels(&walk)) {
        walk.panels = malloc((size_t)workers * PANEL_BYTES);
    } else {
        aclop_grow_box(&walk.plan, walk.box_shape,
                       workers > 1 ? count / ((int64_t)workers * TASKS_PER_WORKER) : count);
    }
    aclop_run_tasks(workers, aclop_box_count(&walk.plan, walk.box_shape), gather_box, &walk);
    free(walk.panels);
    free(kept.data);
    return memchr(walk.failed, true, sizeof walk.failed) == NULL;
}
