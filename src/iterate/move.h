/* Copying a grid of elements between any two layouts. */
#ifndef ACLOP_ITERATE_MOVE_H
#define ACLOP_ITERATE_MOVE_H

#include <stdint.h>

/* A transposing move reads this many bytes down each column at a time. */
enum { ACLOP_TRANSPOSE_DEPTH = 128 };

/* Rows and columns of elements in memory. The strides are in bytes. */
typedef struct aclop_grid {
    char *data;
    int64_t rows, columns;
    int64_t row_stride, column_stride;
} aclop_grid;

static inline char *aclop_grid_at(aclop_grid grid, int64_t row, int64_t column) {
    return grid.data + row * grid.row_stride + column * grid.column_stride;
}

/* The same elements, with rows for columns. */
static inline aclop_grid aclop_flip(aclop_grid grid) {
    return (aclop_grid){grid.data, grid.columns, grid.rows, grid.column_stride, grid.row_stride};
}

typedef struct aclop_move {
    aclop_grid to, from; /* of one shape, and not overlapping */
    int64_t size;        /* of an element */
} aclop_move;

void aclop_move_elements(const aclop_move *move);

/* memcpy with streaming stores, for results too large to stay in the cache.
 * Follow a series of them with aclop_end_streaming. */
void aclop_stream_bytes(char *to, const char *from, int64_t bytes);

#endif
