#include "iterate/cursor.h"

#include "numeric/convert.h"
#include "numeric/dtype.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum {
    TILE_BYTES = 2048,   /* for elements that need both moving and converting */
    LARGEST_CELL = 63,   /* elements */
    CELLS_AT_ONCE = 2048 /* elements, which are passed over often and so must stay in the cache */
};

void aclop_cursor_begin_in_step(aclop_cursor *cursor, const aclop_plan *plan, int operand) {
    cursor->data = plan->operands[operand].data;
    cursor->offset = 0;
    cursor->dtype = plan->operands[operand].dtype;
    cursor->size = aclop_size_of(cursor->dtype);
    cursor->rank = plan->rank;
    memcpy(cursor->shape, plan->shape, sizeof cursor->shape);
    memcpy(cursor->strides, plan->operands[operand].strides, sizeof cursor->strides);
    memset(cursor->at, 0, sizeof cursor->at);
}

void aclop_cursor_begin(aclop_cursor *cursor, const aclop_plan *plan, int operand) {
    aclop_plan own;
    own.rank = plan->rank;
    own.operand_count = 1;
    own.operands[0] = plan->operands[operand];
    memcpy(own.shape, plan->shape, sizeof own.shape);
    aclop_merge_axes(&own);
    aclop_cursor_begin_in_step(cursor, &own, 0);
}

void aclop_cursor_seek(aclop_cursor *cursor, int64_t position) {
    for (int axis = 0; axis < cursor->rank && position > 0; axis++) {
        cursor->at[axis] = position % cursor->shape[axis];
        cursor->offset += cursor->at[axis] * cursor->strides[axis];
        position /= cursor->shape[axis];
    }
}

void aclop_cursor_begin_row_major(aclop_cursor *cursor, const aclop_tensor *tensor,
                                  int64_t position) {
    aclop_plan plan;
    aclop_plan_row_major(&plan, tensor);
    aclop_cursor_begin(cursor, &plan, 0);
    aclop_cursor_seek(cursor, position);
}

aclop_grid aclop_cursor_take(aclop_cursor *cursor, int64_t most) {
    aclop_grid grid = {cursor->data + cursor->offset, 1,
                       aclop_min(most, cursor->shape[0] - cursor->at[0]), 0, cursor->strides[0]};
    if (cursor->rank > 1 && grid.columns == cursor->shape[0]) {
        grid.rows = aclop_min(most / grid.columns, cursor->shape[1] - cursor->at[1]);
        grid.row_stride = cursor->strides[1];
        aclop_cursor_advance(cursor, 1, grid.rows);
    } else {
        aclop_cursor_advance(cursor, 0, grid.columns);
    }
    return grid;
}

static void exchange(aclop_grid grid, aclop_grid dense, bool reading) {
    aclop_move_elements(
        &(aclop_move){reading ? dense : grid, reading ? grid : dense, dense.column_stride});
}

/* Tiny inner axes would make tiny grids. So where a cell of `inner` axes repeats along the next,
 * each row of the cell makes a grid with its repeats. Returns how many elements that moved. */
static int64_t transfer_cells(aclop_cursor *cursor, int64_t count, char *array, bool reading) {
    int inner = 0;
    int64_t cell = 1;
    while (inner + 1 < cursor->rank && cursor->at[inner] == 0 &&
           cell * cursor->shape[inner] <= LARGEST_CELL) {
        cell *= cursor->shape[inner++];
    }
    if (inner < 2 || count < 2 * cell) {
        return 0;
    }
    const int64_t cells = aclop_min(count / cell, cursor->shape[inner] - cursor->at[inner]);
    const int64_t columns = cursor->shape[0];
    aclop_cursor row = *cursor;
    for (int64_t at = 0; at < cell; at += columns, aclop_cursor_advance(&row, 1, 1)) {
        exchange(
            (aclop_grid){row.data + row.offset, cells, columns, row.strides[inner], row.strides[0]},
            (aclop_grid){array + at * row.size, cells, columns, cell * row.size, row.size},
            reading);
    }
    aclop_cursor_advance(cursor, inner, cells);
    return cells * cell;
}

static void transfer(aclop_cursor *cursor, int64_t count, char *array, bool reading) {
    const int64_t size = cursor->size;
    for (int64_t moved = 0; count > 0; count -= moved, array += moved * size) {
        moved = transfer_cells(cursor, aclop_min(count, CELLS_AT_ONCE), array, reading);
        if (moved == 0) {
            const aclop_grid grid = aclop_cursor_take(cursor, count);
            exchange(grid, (aclop_grid){array, grid.rows, grid.columns, grid.columns * size, size},
                     reading);
            moved = grid.rows * grid.columns;
        }
    }
}

static const void *view_unconverted(aclop_cursor *cursor, int64_t count, void *array) {
    if (aclop_cursor_run(cursor) >= count) {
        return aclop_cursor_pass(cursor, count);
    }
    transfer(cursor, count, array, true);
    return array;
}

static int64_t most_to_convert(const aclop_cursor *cursor, int64_t count) {
    return aclop_min(count, aclop_max(aclop_cursor_run(cursor), TILE_BYTES / cursor->size));
}

void aclop_cursor_read(aclop_cursor *cursor, int64_t count, aclop_dtype dtype, void *array) {
    if (dtype == cursor->dtype) {
        transfer(cursor, count, array, true);
        return;
    }
    _Alignas(ACLOP_LINE) char tile[TILE_BYTES];
    for (int64_t done = 0, length = 0; done < count; done += length) {
        length = most_to_convert(cursor, count - done);
        aclop_convert_elements((char *)array + done * aclop_size_of(dtype), dtype,
                               view_unconverted(cursor, length, tile), cursor->dtype, length);
    }
}

void aclop_cursor_write(aclop_cursor *cursor, int64_t count, aclop_dtype dtype, const void *array) {
    if (dtype == cursor->dtype) {
        transfer(cursor, count, (char *)array, false);
        return;
    }
    _Alignas(ACLOP_LINE) char tile[TILE_BYTES];
    for (int64_t done = 0, length = 0; done < count; done += length) {
        length = most_to_convert(cursor, count - done);
        const bool in_one_run = aclop_cursor_run(cursor) >= length;
        aclop_convert_elements(in_one_run ? aclop_cursor_pass(cursor, length) : tile, cursor->dtype,
                               (const char *)array + done * aclop_size_of(dtype), dtype, length);
        transfer(cursor, in_one_run ? 0 : length, tile, false);
    }
}

const void *aclop_cursor_view(aclop_cursor *cursor, int64_t count, aclop_dtype dtype, void *array) {
    if (dtype == cursor->dtype) {
        return view_unconverted(cursor, count, array);
    }
    aclop_cursor_read(cursor, count, dtype, array);
    return array;
}

const void *aclop_read_elements(const aclop_tensor *tensor, int64_t first, int64_t count,
                                aclop_dtype dtype, void *buffer) {
    if (count == 0) {
        return buffer;
    }
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, tensor, first);
    return aclop_cursor_view(&cursor, count, dtype, buffer);
}
