#include "iterate/move.h"

#include "numeric/dtype.h"
#include "platform/store_line.h"
#include "platform/transpose.h"
#include "tensor/layout.h"

enum {
    GROUP = 32,
    SHORT_ROW = 8, /* fewer columns than this do not pay for starting a loop */
    ROWS_AHEAD = 8 /* how far to prefetch when rows lie apart */
};

ACLOP_INLINE void move_one_by_one(aclop_move move, int64_t size) {
    for (int64_t row = 0; row < move.rows; row++) {
        char *to = move.to.data + row * move.to.row_stride;
        const char *from = move.from.data + row * move.from.row_stride;
        ACLOP_UNROLL
        for (int64_t i = 0; i < move.columns; i++) {
            memcpy(to + i * move.to.column_stride, from + i * move.from.column_stride,
                   (size_t)size);
        }
    }
}

ACLOP_INLINE void move_group(char *restrict to, const char *restrict from, int64_t size,
                             int64_t stride) {
    uint64_t repeated = 0; /* Clang does not vectorise a loop that loads it each time */
    memcpy(&repeated, from, (size_t)size);
    ACLOP_VECTORISE
    for (int64_t i = 0; i < GROUP; i++) {
        memcpy(to + i * size, stride == 0 ? (const char *)&repeated : from + i * stride,
               (size_t)size);
    }
}

/* Fills contiguous rows a group at a time, the last overlapping the one before. The stride is a
 * constant, so each group compiles to broadcasts, loads or a few shuffles. */
ACLOP_INLINE void move_by_groups(aclop_move move, int64_t size, int64_t stride) {
    const bool short_rows = stride == size && move.columns * size < ACLOP_PREFETCH_AHEAD;
    const int64_t along = stride < 0 ? -ACLOP_PREFETCH_AHEAD : ACLOP_PREFETCH_AHEAD;
    const int64_t ahead =
        short_rows ? (int64_t)(ROWS_AHEAD * (uint64_t)move.from.row_stride) : along;
    for (int64_t row = 0; row < move.rows; row++) {
        char *to = move.to.data + row * move.to.row_stride;
        const char *from = move.from.data + row * move.from.row_stride;
        for (int64_t next = 0; next < move.columns; next += GROUP) {
            const int64_t i = aclop_min(next, move.columns - GROUP);
            aclop_prefetch(from + i * stride, ahead, GROUP * (int64_t)aclop_magnitude(stride));
            move_group(to + i * size, from + i * stride, size, stride);
        }
        aclop_prefetch(from + (move.columns - 1) * stride, ahead, short_rows);
    }
}

/* Transposes one line's worth of columns of a strip, and meanwhile loads a later such band.
 * The last square each way overlaps the one before it. */
ACLOP_INLINE void transpose_band(aclop_move move, int64_t size, int64_t top, int64_t left) {
    const int64_t side = ACLOP_SQUARE_BYTES / size;
    const int64_t band = ACLOP_LINE / size;
    const int64_t pitch = move.from.column_stride;
    const int64_t columns_per_step = band * ACLOP_SQUARE_BYTES / ACLOP_STRIP_BYTES;
    const bool next_strip = left + 2 * band >= move.columns;
    uint64_t ahead = (uint64_t)(top * size) +
                     (next_strip ? ACLOP_STRIP_BYTES + (uint64_t)(left & band) * (uint64_t)pitch
                                 : (uint64_t)(left + 2 * band) * (uint64_t)pitch);
    for (int64_t j = top; j < aclop_min(move.rows, top + ACLOP_STRIP_BYTES / size); j += side) {
        const int64_t row = aclop_min(j, move.rows - side);
        char *to = move.to.data + row * move.to.row_stride;
        for (int64_t i = 0; i < columns_per_step; i++, ahead += (uint64_t)pitch) {
            aclop_prefetch(move.from.data, (int64_t)ahead, ACLOP_STRIP_BYTES + ACLOP_LINE);
        }
        for (int64_t i = 0; i < side; i++) {
            aclop_prefetch(to + i * move.to.row_stride, (left + 2 * band) * size, ACLOP_LINE);
        }
        for (int64_t i = left; i < aclop_min(move.columns, left + band); i += side) {
            const int64_t column = aclop_min(i, move.columns - side);
            aclop_transpose_square(to + column * size, move.to.row_stride,
                                   move.from.data + column * pitch + row * size, pitch, size);
        }
    }
}

/* `from` runs down the columns, and `to` along the rows. */
ACLOP_INLINE void move_transposed(aclop_move move, int64_t size) {
    for (int64_t top = 0; top < move.rows; top += ACLOP_STRIP_BYTES / size) {
        for (int64_t left = 0; left < move.columns; left += ACLOP_LINE / size) {
            transpose_band(move, size, top, left);
        }
    }
}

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
           aclop_min(move->rows, move->columns) * size >= ACLOP_SQUARE_BYTES;
}

static bool fills_groups(const aclop_move *move) {
    const int64_t stride = move->from.column_stride;
    return move->to.column_stride == move->size && move->columns >= GROUP &&
           (stride == 0 || stride == move->size || stride == -move->size ||
            stride == 2 * move->size);
}

static aclop_grid flipped(aclop_grid grid) {
    return (aclop_grid){grid.data, grid.column_stride, grid.row_stride};
}

static void move_singly(const aclop_move *move) {
    const aclop_move by_columns = {flipped(move->to), flipped(move->from), move->columns,
                                   move->rows, move->size};
    const bool is_narrow = move->columns < SHORT_ROW && move->rows > move->columns;
    const aclop_move chosen = is_narrow ? by_columns : *move;
    ACLOP_FOR_SIZE(move->size, move_one_by_one, chosen);
}

void aclop_move_elements(const aclop_move *move) {
    if (is_transposition(move)) {
        ACLOP_FOR_SIZE(move->size, move_transposed, *move);
    } else if (fills_groups(move)) {
        group_movers[aclop_isa_in_use()](move);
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
