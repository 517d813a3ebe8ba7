#include "iterate/move.h"

#include "numeric/dtype.h"
#include "platform/store_line.h"
#include "platform/transpose.h"
#include "tensor/layout.h"

enum {
    GROUP = 32,     /* elements */
    VECTOR = 16,    /* bytes */
    SHORT_ROW = 8,  /* fewer columns than this do not pay for starting a loop */
    ROWS_AHEAD = 12 /* how far to prefetch when rows lie apart */
};

ACLOP_INLINE void move_one_by_one(aclop_move move, int64_t size) {
    for (int64_t row = 0; row < move.to.rows; row++) {
        char *to = move.to.data + row * move.to.row_stride;
        const char *from = move.from.data + row * move.from.row_stride;
        ACLOP_UNROLL
        for (int64_t i = 0; i < move.to.columns; i++) {
            memcpy(to + i * move.to.column_stride, from + i * move.from.column_stride,
                   (size_t)size);
        }
    }
}

ACLOP_INLINE void move_group(char *restrict to, const char *restrict from, int64_t size,
                             int64_t stride, int64_t count) {
    uint64_t repeated = 0; /* Clang does not vectorise a loop that loads it each time */
    memcpy(&repeated, from, (size_t)size);
    ACLOP_VECTORISE
    for (int64_t i = 0; i < count; i++) {
        memcpy(to + i * size, stride == 0 ? (const char *)&repeated : from + i * stride,
               (size_t)size);
    }
}

/* For rows shorter than a group, which are contiguous or repeat one element. */
ACLOP_INLINE void move_short_rows(aclop_move move, int64_t size) {
    const int64_t bytes = move.to.columns * size;
    for (int64_t row = 0; row < move.to.rows; row++) {
        char *to = aclop_grid_at(move.to, row, 0);
        const char *from = aclop_grid_at(move.from, row, 0);
        char repeated[VECTOR];
        move_group(repeated, from, size, 0, VECTOR / size);
        const bool repeats = move.from.column_stride == 0;
        for (int64_t at = 0; at < bytes - VECTOR; at += VECTOR) {
            memcpy(to + at, repeats ? repeated : from + at, VECTOR);
        }
        memcpy(to + bytes - VECTOR, repeats ? repeated : from + bytes - VECTOR, VECTOR);
    }
}

/* Fills contiguous rows a group at a time, the last overlapping the one before. The stride is a
 * constant, so each group compiles to broadcasts, loads or a few shuffles. */
ACLOP_INLINE void move_by_groups(aclop_move move, int64_t size, int64_t stride) {
    const bool short_rows = stride == size && move.to.columns * size < ACLOP_PREFETCH_AHEAD;
    const int64_t along = stride < 0 ? -ACLOP_PREFETCH_AHEAD : ACLOP_PREFETCH_AHEAD;
    const int64_t ahead =
        short_rows ? (int64_t)(ROWS_AHEAD * (uint64_t)move.from.row_stride) : along;
    for (int64_t row = 0; row < move.to.rows; row++) {
        char *to = move.to.data + row * move.to.row_stride;
        const char *from = move.from.data + row * move.from.row_stride;
        for (int64_t next = 0; next < move.to.columns; next += GROUP) {
            const int64_t i = aclop_min(next, move.to.columns - GROUP);
            aclop_prefetch(from + i * stride, ahead, GROUP * (int64_t)aclop_magnitude(stride));
            move_group(to + i * size, from + i * stride, size, stride, GROUP);
        }
        aclop_prefetch(from + (move.to.columns - 1) * stride, ahead, short_rows);
    }
}

/* Transposes a line's worth of columns, ACLOP_TRANSPOSE_DEPTH deep, and meanwhile loads those
 * whose turn is two later. The last square each way overlaps the one before it. */
ACLOP_INLINE void transpose_columns(aclop_isa_level isa, aclop_grid to, aclop_grid from,
                                    int64_t size, int64_t top, int64_t left) {
    const int64_t side = ACLOP_SQUARE_BYTES / size;
    const int64_t span = side * aclop_squares_at_once(isa);
    const int64_t width = ACLOP_LINE / size;
    const int64_t bottom = aclop_min(to.rows, top + ACLOP_TRANSPOSE_DEPTH / size);
    const uint64_t pitch = (uint64_t)from.column_stride;
    const bool wraps = left + 2 * width >= to.columns;
    uint64_t ahead = (uint64_t)(top * size + (wraps ? ACLOP_TRANSPOSE_DEPTH : 0)) +
                     (uint64_t)(wraps ? left & width : left + 2 * width) * pitch;
    for (int64_t j = top; j < bottom; j += side) {
        const int64_t row = aclop_min(j, to.rows - side);
        for (int64_t i = 0; i < width * ACLOP_SQUARE_BYTES / ACLOP_TRANSPOSE_DEPTH; i++) {
            aclop_prefetch(from.data, (int64_t)ahead, ACLOP_TRANSPOSE_DEPTH + ACLOP_LINE);
            ahead += pitch;
        }
        for (int64_t i = left; i < aclop_min(to.columns, left + width); i += span) {
            const int64_t column = aclop_min(i, to.columns - span);
            aclop_transpose_squares(
                isa, to.data + row * to.row_stride + column * size, to.row_stride,
                from.data + column * from.column_stride + row * size, from.column_stride, size);
        }
    }
}

struct transposition {
    aclop_isa_level isa;
    aclop_grid to, from; /* `from` runs down the columns, and `to` along the rows */
};

ACLOP_INLINE void transpose(struct transposition job, int64_t size) {
    for (int64_t top = 0; top < job.to.rows; top += ACLOP_TRANSPOSE_DEPTH / size) {
        for (int64_t left = 0; left < job.to.columns; left += ACLOP_LINE / size) {
            transpose_columns(job.isa, job.to, job.from, size, top, left);
        }
    }
}

ACLOP_PER_ISA(transposers, (const aclop_move *move),
              ACLOP_FOR_SIZE(move->size, transpose,
                             ((struct transposition){isa, move->to, move->from})));

ACLOP_INLINE void move_groups_sized(aclop_move move, int64_t size) {
    if (move.from.column_stride == size) {
        move_by_groups(move, size, size);
    } else if (move.from.column_stride == 0) {
        move_by_groups(move, size, 0);
    } else if (move.from.column_stride == -size) {
        move_by_groups(move, size, -size);
    } else {
        move_by_groups(move, size, 2 * size);
    }
}

ACLOP_PER_ISA(group_movers, (const aclop_move *move),
              ACLOP_FOR_SIZE(move->size, move_groups_sized, *move));

static bool is_transposition(const aclop_move *move) {
    const int64_t size = move->size;
    return move->to.column_stride == size && move->from.row_stride == size &&
           aclop_magnitude(move->from.column_stride) > (uint64_t)size &&
           aclop_min(move->to.rows, move->to.columns) * size >= ACLOP_SQUARE_BYTES;
}

static bool fills_groups(const aclop_move *move) {
    const int64_t stride = move->from.column_stride;
    return move->to.column_stride == move->size && move->to.columns >= GROUP &&
           (stride == 0 || stride == move->size || stride == -move->size ||
            stride == 2 * move->size);
}

static bool fills_vectors(const aclop_move *move) {
    return move->to.column_stride == move->size && move->to.columns * move->size >= VECTOR &&
           (move->from.column_stride == 0 || move->from.column_stride == move->size);
}

static void move_singly(const aclop_move *move) {
    const bool is_narrow = move->to.columns < SHORT_ROW && move->to.rows > move->to.columns;
    const aclop_move chosen =
        is_narrow ? (aclop_move){aclop_flip(move->to), aclop_flip(move->from), move->size} : *move;
    ACLOP_FOR_SIZE(move->size, move_one_by_one, chosen);
}

void aclop_move_elements(const aclop_move *move) {
    if (is_transposition(move)) {
        const bool fits_two = move->to.columns * move->size / 2 >= ACLOP_SQUARE_BYTES;
        transposers[fits_two ? aclop_isa_in_use() : ACLOP_ISA_BASELINE](move);
    } else if (fills_groups(move)) {
        group_movers[aclop_isa_in_use()](move);
    } else if (fills_vectors(move)) {
        ACLOP_FOR_SIZE(move->size, move_short_rows, *move);
    } else {
        move_singly(move);
    }
}

ACLOP_INLINE void stream_lines(aclop_isa_level isa, char *to, const char *from, int64_t bytes) {
    for (int64_t at = 0; at < bytes; at += ACLOP_LINE) {
        aclop_prefetch(from, at + ACLOP_PREFETCH_AHEAD, ACLOP_LINE);
        aclop_store_line(isa, to + at, from + at, true);
    }
}

ACLOP_PER_ISA(streamers, (char *to, const char *from, int64_t bytes),
              stream_lines(isa, to, from, bytes));

void aclop_stream_bytes(char *to, const char *from, int64_t bytes) {
    const int64_t head = aclop_min(bytes, (int64_t)(-(uintptr_t)to % ACLOP_LINE));
    const int64_t tail = (bytes - head) % ACLOP_LINE;
    memcpy(to, from, (size_t)head);
    streamers[aclop_isa_in_use()](to + head, from + head, bytes - head - tail);
    memcpy(to + bytes - tail, from + bytes - tail, (size_t)tail);
}
