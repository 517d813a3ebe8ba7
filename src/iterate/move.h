/* Copying a rectangle of elements between any two layouts. */
#ifndef ACLOP_ITERATE_MOVE_H
#define ACLOP_ITERATE_MOVE_H

#include <stdint.h>

/* A transposing move reads this much down each column at a time. */
enum { ACLOP_STRIP_BYTES = 128 };

/* Where a rectangle's elements lie. The strides are in bytes. */
typedef struct aclop_grid {
    char *data;
    int64_t row_stride;
    int64_t column_stride;
} aclop_grid;

typedef struct aclop_move {
    aclop_grid to; /* does not overlap `from` */
    aclop_grid from;
    int64_t rows;
    int64_t columns;
    int64_t size; /* of an element */
} aclop_move;

void aclop_move_elements(const aclop_move *move);

/* memcpy with streaming stores, for results too large to stay in the cache.
 * Follow a series of them with aclop_end_streaming. */
void aclop_stream_bytes(char *to, const char *from, int64_t bytes);

#endif
