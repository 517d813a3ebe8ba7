#include "ops/gather/fetch.h"

#include "iterate/cursor.h"
#include "numeric/convert.h"
#include "numeric/dtype.h"
#include "ops/gather/index.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum {
    TILE = 1024,  /* indices staged at a time */
    STRETCH = 64, /* lookups between prefetches */
    ROWS_AHEAD = 6,
    LOOKUPS_AHEAD = 48,
    SHORT_ROW = 12,
    WHOLE_ROW_BYTES = 64
};

/* A rectangle of lookups. The result's and the positions' rows are contiguous. */
struct fetch {
    aclop_grid result, positions, source;
    int64_t rows, columns;
    int64_t stride;
    int64_t length; /* of the gathered axis */
    bool large;
    bool far; /* the lookups range over more than one core's cache */
};

/* What is constant in one compiled form of the loop. */
struct form {
    int64_t size;   /* of an element */
    int64_t step;   /* of the source along a row */
    int64_t scale;  /* if not 0, each position * stride is a 16-bit number times this */
    int64_t factor; /* stride / scale */
    bool is_short;  /* the positions are u16, not i64 indices */
};

ACLOP_INLINE int64_t load_position(const char *positions, int64_t i, bool is_short,
                                   int64_t length) {
    const int64_t index = is_short ? aclop_load_u16(positions, i) : aclop_load_i64(positions, i);
    return index < 0 ? index + length : index;
}

/* The operator's formula: element i of a row comes from `offset` bytes along the gathered axis. */
ACLOP_INLINE void look_up(char *result, const char *source, int64_t i, int64_t offset,
                          struct form form) {
    memcpy(result + i * form.size, source + i * form.step + offset, (size_t)form.size);
}

/* The time goes into issuing instructions, so this loads and multiplies two positions at once.
 * Returns how many lookups it did. */
ACLOP_INLINE int64_t look_up_in_pairs(char *result, const char *positions, const char *source,
                                      int64_t count, struct form form) {
    const uint32_t first_shift = aclop_load_u32((const uint16_t[]){0, 16}, 0) & 16; /* byte order */
    int64_t done = 0;
    for (; done + 16 <= count; done += 16) {
        for (int64_t i = done; i < done + 16; i += 2) {
            const uint32_t pair = aclop_load_u32(positions + 2 * i, 0) * (uint32_t)form.factor;
            look_up(result, source, i, (pair >> first_shift & UINT16_MAX) * form.scale, form);
            look_up(result, source, i + 1, (pair >> (16 - first_shift) & UINT16_MAX) * form.scale,
                    form);
        }
    }
    return done;
}

/* Here the time goes into waiting for memory, so this starts later lookups early. Wrapping their
 * indices too would cost more than the prefetches that negative ones waste. */
ACLOP_INLINE int64_t look_up_far(char *result, const char *positions, const char *source,
                                 int64_t count, struct fetch fetch, struct form form) {
    int64_t i = 0;
    for (; i + LOOKUPS_AHEAD < count; i++) {
        const int64_t later = i + LOOKUPS_AHEAD;
        aclop_prefetch(source + later * form.step,
                       load_position(positions, later, form.is_short, 0) * fetch.stride, 1);
        look_up(result, source, i,
                load_position(positions, i, form.is_short, fetch.length) * fetch.stride, form);
    }
    return i;
}

ACLOP_INLINE void look_up_stretch(char *result, const char *positions, const char *source,
                                  int64_t count, struct fetch fetch, struct form form) {
    int64_t i = form.scale != 0 ? look_up_in_pairs(result, positions, source, count, form)
                : fetch.far     ? look_up_far(result, positions, source, count, fetch, form)
                                : 0;
    for (; i < count; i++) {
        look_up(result, source, i,
                load_position(positions, i, form.is_short, fetch.length) * fetch.stride, form);
    }
}

/* How far ahead the same columns come up again: further along if the rows touch, else rows down. */
ACLOP_INLINE int64_t distance_ahead(aclop_grid grid, int64_t columns) {
    const bool apart = grid.row_stride > columns * grid.column_stride && columns < TILE / 2;
    return apart ? (int64_t)(ROWS_AHEAD * (uint64_t)grid.row_stride) : ACLOP_PREFETCH_AHEAD;
}

ACLOP_INLINE void fetch_rows(struct fetch fetch, struct form form) {
    const int64_t size = form.size;
    const int64_t step = form.step;
    const int64_t stride = fetch.stride;
    const int64_t position_size = form.is_short ? 2 : 8;
    const int64_t result_ahead = distance_ahead(fetch.result, fetch.columns);
    const int64_t positions_ahead = distance_ahead(fetch.positions, fetch.columns);
    /* Lookups along a row come in no order that the CPU could foresee, so load the next one. */
    const int64_t source_ahead = step == 0 && stride == size && fetch.source.row_stride > 0
                                     ? aclop_max(fetch.source.row_stride, ACLOP_PREFETCH_AHEAD)
                                     : 0;
    for (int64_t row = 0; row < fetch.rows; row++) {
        char *result = fetch.result.data + row * fetch.result.row_stride;
        const char *positions = fetch.positions.data + row * fetch.positions.row_stride;
        const char *source = fetch.source.data + row * fetch.source.row_stride;
        const bool prefetch = fetch.large && !fetch.far;
        const int64_t stretch = prefetch ? STRETCH : fetch.columns;
        for (int64_t i = 0; i < fetch.columns; i += stretch) {
            const int64_t count = aclop_min(stretch, fetch.columns - i);
            if (prefetch) {
                aclop_prefetch(result + i * size, result_ahead, count * size + ACLOP_LINE - 1);
                aclop_prefetch(positions + i * position_size, positions_ahead,
                               count * position_size + ACLOP_LINE - 1);
                aclop_prefetch(source, (int64_t)((uint64_t)source_ahead + (uint64_t)(i * size)),
                               source_ahead ? count * size : 0);
            }
            look_up_stretch(result + i * size, positions + i * position_size, source + i * step,
                            count, fetch, form);
        }
    }
}

/* For rows too short to loop along. */
ACLOP_INLINE void fetch_by_columns(struct fetch fetch, int64_t size) {
    for (int64_t top = 0; top < fetch.rows; top += STRETCH) {
        const int64_t rows = aclop_min(STRETCH, fetch.rows - top);
        for (int64_t i = 0; i < fetch.columns; i++) {
            char *result = fetch.result.data + top * fetch.result.row_stride + i * size;
            const char *positions = fetch.positions.data + top * fetch.positions.row_stride + 2 * i;
            const char *source =
                fetch.source.data + top * fetch.source.row_stride + i * fetch.source.column_stride;
            ACLOP_UNROLL
            for (int64_t row = 0; row < rows; row++) {
                const int64_t position =
                    aclop_load_u16(positions + row * fetch.positions.row_stride, 0);
                look_up(result + row * fetch.result.row_stride,
                        source + row * fetch.source.row_stride, 0, position * fetch.stride,
                        (struct form){.size = size});
            }
        }
    }
}

ACLOP_INLINE bool offsets_fit(struct fetch fetch, int64_t scale) {
    return fetch.stride >= 0 && fetch.stride % scale == 0 &&
           fetch.stride / scale * (fetch.length - 1) <= UINT16_MAX;
}

ACLOP_INLINE void fetch_sized(struct fetch fetch, int64_t size) {
    const int64_t step = fetch.source.column_stride;
    const bool is_short = fetch.positions.column_stride == sizeof(uint16_t);
    if (is_short && fetch.columns < SHORT_ROW) {
        fetch_by_columns(fetch, size);
    } else if (!is_short && step == 0 && fetch.stride == size) {
        fetch.stride = size; /* now a constant */
        fetch_rows(fetch, (struct form){size, 0, .is_short = false});
    } else if (!is_short) {
        fetch_rows(fetch, (struct form){size, step, .is_short = false});
    } else if (step == 0 && fetch.stride == size) {
        fetch_rows(fetch, (struct form){size, 0, size, 1, true});
    } else if (step == size && offsets_fit(fetch, size)) {
        fetch_rows(fetch, (struct form){size, size, size, fetch.stride / size, true});
    } else if (step == size && offsets_fit(fetch, 8)) {
        fetch_rows(fetch, (struct form){size, size, 8, fetch.stride / 8, true});
    } else {
        fetch_rows(fetch, (struct form){size, step, .is_short = true});
    }
}

static void fetch_elements(const struct fetch *fetch) {
    ACLOP_FOR_SIZE(fetch->result.column_stride, fetch_sized, *fetch);
}

/* The same where the result has gaps. */
static void fetch_and_scatter(struct fetch fetch, int64_t size) {
    _Alignas(ACLOP_LINE) char values[TILE * sizeof(double)];
    const aclop_grid result = fetch.result;
    fetch.result = (aclop_grid){values, fetch.columns * size, size};
    fetch_elements(&fetch);
    aclop_move_elements(&(aclop_move){result, fetch.result, fetch.rows, fetch.columns, size});
}

static void fetch_whole_rows(const struct fetch *fetch, bool stream) {
    const int64_t bytes = fetch->columns * fetch->result.column_stride;
    for (int64_t row = 0; row < fetch->rows; row++) {
        const char *positions = fetch->positions.data + row * fetch->positions.row_stride;
        const int64_t position = load_position(
            positions, 0, fetch->positions.column_stride == sizeof(uint16_t), fetch->length);
        const char *from =
            fetch->source.data + row * fetch->source.row_stride + position * fetch->stride;
        char *to = fetch->result.data + row * fetch->result.row_stride;
        if (stream && bytes >= ACLOP_PREFETCH_AHEAD) {
            aclop_stream_bytes(to, from, bytes);
        } else {
            memcpy(to, from, (size_t)bytes);
        }
    }
}

struct staging {
    _Alignas(ACLOP_LINE) char indices[TILE * sizeof(int64_t)];
    _Alignas(ACLOP_LINE) char positions[TILE * sizeof(int64_t)];
};

/* The loops read u16 positions or, on a long axis, i64 indices. */
static aclop_dtype position_dtype(aclop_range allowed) {
    return aclop_is_short_axis(allowed) ? ACLOP_U16 : ACLOP_I64;
}

/* Copies a piece of the index to contiguous rows of position_dtype. */
static aclop_grid stage_positions(aclop_piece index, aclop_dtype dtype, aclop_range allowed,
                                  struct staging *staging) {
    const aclop_dtype wanted = position_dtype(allowed);
    const int64_t size = aclop_size_of(dtype);
    const int64_t count = index.rows * index.columns;
    const bool rows_touch = index.rows == 1 || index.grid.row_stride == index.columns * size;
    aclop_grid indices = index.grid;
    if (index.grid.column_stride != size || !rows_touch) {
        indices = (aclop_grid){staging->indices, index.columns * size, size};
        aclop_move_elements(&(aclop_move){indices, index.grid, index.rows, index.columns, size});
    }
    if (dtype == wanted) {
        return indices;
    }
    if (wanted == ACLOP_U16) {
        aclop_locate(allowed, dtype, indices.data, count, staging->positions);
    } else {
        aclop_convert_elements(staging->positions, wanted, indices.data, dtype, count);
    }
    return (aclop_grid){staging->positions, index.columns * aclop_size_of(wanted),
                        aclop_size_of(wanted)};
}

bool aclop_takes_whole_rows(const aclop_plan *plan) {
    const int64_t size = aclop_size_of(plan->operands[ACLOP_GATHER_RESULT].dtype);
    return plan->operands[ACLOP_GATHER_INDEX].strides[0] == 0 &&
           plan->operands[ACLOP_GATHER_RESULT].strides[0] == size &&
           plan->operands[ACLOP_GATHER_SOURCE].strides[0] == size &&
           plan->shape[0] * size >= WHOLE_ROW_BYTES;
}

void aclop_fetch_box(const aclop_plan *box, const aclop_lookup *lookup) {
    aclop_cursor result;
    aclop_cursor index;
    aclop_cursor source;
    aclop_cursor_begin_in_step(&result, box, ACLOP_GATHER_RESULT);
    aclop_cursor_begin_in_step(&index, box, ACLOP_GATHER_INDEX);
    aclop_cursor_begin_in_step(&source, box, ACLOP_GATHER_SOURCE);
    const bool whole_rows = aclop_takes_whole_rows(box);
    const bool has_gaps = result.strides[0] != result.size;
    const bool is_ready =
        index.dtype == position_dtype(lookup->allowed) && index.strides[0] == index.size;
    const bool far =
        aclop_magnitude(lookup->stride) * (uint64_t)lookup->allowed.highest > ACLOP_CORE_CACHE;
    const int64_t most = whole_rows              ? TILE * box->shape[0]
                         : is_ready && !has_gaps ? INT64_MAX
                                                 : TILE;
    for (int64_t left = aclop_volume(box, box->shape); left > 0;) {
        struct staging staging;
        aclop_piece indices = aclop_cursor_take(&index, most);
        struct fetch fetch = {.result = aclop_cursor_take(&result, most).grid,
                              .source = aclop_cursor_take(&source, most).grid,
                              .rows = indices.rows,
                              .columns = indices.columns,
                              .stride = lookup->stride,
                              .length = lookup->allowed.highest + 1,
                              .large = lookup->large,
                              .far = far};
        indices.columns = whole_rows ? 1 : indices.columns;
        fetch.positions = is_ready
                              ? indices.grid
                              : stage_positions(indices, index.dtype, lookup->allowed, &staging);
        if (whole_rows) {
            fetch_whole_rows(&fetch, lookup->stream);
        } else if (has_gaps) {
            fetch_and_scatter(fetch, result.size);
        } else {
            fetch_elements(&fetch);
        }
        left -= fetch.rows * fetch.columns;
    }
    aclop_end_streaming();
}
