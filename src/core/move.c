#include "core/move.h"

#include "core/layout.h"
#include "platform/memory.h"
#include "platform/transpose.h"

enum {
    SHORT_ROW = 8, /* fewer columns than this do not pay for starting a loop */
    ROWS_AHEAD = 8 /* how far to prefetch when rows lie apart */
};

/* Called with constant strides, it compiles to vector broadcasts and shuffles. */
ACLOP_INLINE void move_strided(aclop_move move, int64_t size, int64_t to_stride,
                               int64_t from_stride) {
    for (int64_t row = 0; row < move.rows; row++) {
        char *restrict to = move.to.data + row * move.to.row_stride;
        const char *restrict from = move.from.data + row * move.from.row_stride;
        for (int64_t i = 0; i < move.columns; i++) {
            memcpy(to + i * to_stride, from + i * from_stride, (size_t)size);
        }
    }
}

static void move_whole_rows(const aclop_move *move) {
    const int64_t bytes = move->columns * move->size;
    const int64_t head = aclop_min(bytes + ACLOP_LINE, ACLOP_PREFETCH_AHEAD);
    for (int64_t row = 0; row < move->rows; row++) {
        char *to = move->to.data + row * move->to.row_stride;
        const char *from = move->from.data + row * move->from.row_stride;
        if (move->from.row_stride > bytes) {
            aclop_prefetch(from, (int64_t)(ROWS_AHEAD * (uint64_t)move->from.row_stride), head);
        }
        if (move->to.row_stride > bytes) {
            aclop_prefetch(to, (int64_t)(ROWS_AHEAD * (uint64_t)move->to.row_stride), head);
        }
        memcpy(to, from, (size_t)bytes);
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

ACLOP_INLINE aclop_grid flipped(aclop_grid grid) {
    return (aclop_grid){grid.data, grid.column_stride, grid.row_stride};
}

ACLOP_INLINE void move_sized(aclop_move move, int64_t size) {
    const int64_t side = ACLOP_SQUARE_BYTES / size;
    if (move.to.column_stride == size && move.from.row_stride == size &&
        aclop_magnitude(move.from.column_stride) > (uint64_t)size && move.rows >= side &&
        move.columns >= side) {
        move_transposed(move, size);
        return;
    }
    if (move.columns < SHORT_ROW && move.rows > move.columns) {
        move = (aclop_move){flipped(move.to), flipped(move.from), move.columns, move.rows, size};
    }
    const int64_t from_stride = move.from.column_stride;
    if (move.to.column_stride != size) {
        move_strided(move, size, move.to.column_stride, from_stride);
    } else if (from_stride == size) {
        move_whole_rows(&move);
    } else if (from_stride == 0) {
        move_strided(move, size, size, 0);
    } else if (from_stride == -size) {
        move_strided(move, size, size, -size);
    } else if (from_stride == 2 * size) {
        move_strided(move, size, size, 2 * size);
    } else {
        move_strided(move, size, size, from_stride);
    }
}

ACLOP_INLINE void move_any_size(aclop_move move) {
    switch (move.size) {
    case 1: move_sized(move, 1); break;
    case 2: move_sized(move, 2); break;
    case 4: move_sized(move, 4); break;
    default: move_sized(move, 8); break;
    }
}

ACLOP_PER_ISA(movers, (const aclop_move *move), move_any_size(*move));

void aclop_move_elements(const aclop_move *move) {
    movers[aclop_isa_in_use()](move);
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
