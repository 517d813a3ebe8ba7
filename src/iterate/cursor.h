/* One operand of a plan as a flat sequence, whatever its rank and strides. */
#ifndef ACLOP_ITERATE_CURSOR_H
#define ACLOP_ITERATE_CURSOR_H

#include "iterate/move.h"
#include "iterate/plan.h"

typedef struct aclop_cursor {
    char *data;
    int64_t offset; /* from data to the next element, in bytes */
    int64_t size;   /* of an element */
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    int64_t strides[ACLOP_MAX_RANK];
    int64_t at[ACLOP_MAX_RANK];
} aclop_cursor;

/* Merges the axes for this operand alone, so that a dense one is a single long row. */
void aclop_cursor_begin(aclop_cursor *cursor, const aclop_plan *plan, int operand);

/* Keeps the plan's axes, so that all its operands yield grids of the same shape. */
void aclop_cursor_begin_in_step(aclop_cursor *cursor, const aclop_plan *plan, int operand);

/* Moves a cursor that has just begun to that position in its sequence. */
void aclop_cursor_seek(aclop_cursor *cursor, int64_t position);

/* Begins at that position in the row-major order of a checked tensor that is not empty. */
void aclop_cursor_begin_row_major(aclop_cursor *cursor, const aclop_tensor *tensor,
                                  int64_t position);

/* How many of the next elements lie side by side; 0 if the rows have gaps. */
static inline int64_t aclop_cursor_run(const aclop_cursor *cursor) {
    return cursor->strides[0] == cursor->size ? cursor->shape[0] - cursor->at[0] : 0;
}

/* Steps along an axis, at most to its end, and carries from there into the outer ones. */
static inline void aclop_cursor_advance(aclop_cursor *cursor, int axis, int64_t steps) {
    /* Without the second bound, GCC 7 warns that the arrays are overrun. */
    for (; axis < cursor->rank && axis < ACLOP_MAX_RANK; axis++, steps = 1) {
        if (cursor->at[axis] + steps < cursor->shape[axis]) {
            cursor->at[axis] += steps;
            cursor->offset += steps * cursor->strides[axis];
            return;
        }
        cursor->offset -= cursor->at[axis] * cursor->strides[axis];
        cursor->at[axis] = 0;
    }
}

/* Passes over count elements of the current run, and returns where they lie. */
static inline char *aclop_cursor_pass(aclop_cursor *cursor, int64_t count) {
    char *elements = cursor->data + cursor->offset;
    aclop_cursor_advance(cursor, 0, count);
    return elements;
}

/* Passes over the largest grid of at most `most` elements: part of a row, or whole rows. */
aclop_grid aclop_cursor_take(aclop_cursor *cursor, int64_t most);

/* Passes over count elements, copying them to or from an array of that dtype. */
void aclop_cursor_read(aclop_cursor *cursor, int64_t count, aclop_dtype dtype, void *array);
void aclop_cursor_write(aclop_cursor *cursor, int64_t count, aclop_dtype dtype, const void *array);

/* As aclop_cursor_read, but returns the elements where they lie if they need no copying. */
const void *aclop_cursor_view(aclop_cursor *cursor, int64_t count, aclop_dtype dtype, void *array);

/* Elements [first, first + count) of a checked tensor in row-major order, as aclop_cursor_view
 * gives them. Converting needs the default float environment. */
const void *aclop_read_elements(const aclop_tensor *tensor, int64_t first, int64_t count,
                                aclop_dtype dtype, void *buffer);

#endif
