#include "ops/gather/fetch.h"

#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum {
    GROUP = 16,        /* lookups that are unrolled */
    PER_PREFETCH = 64, /* lookups */
    LOOKUPS_AHEAD = 48,
    ROWS_AHEAD = 8,
    NARROW_GRID = 512, /* lookups in rows too short to loop along, which go column by column */
    WHOLE_ROW = 6      /* lookups that repay a call of memcpy */
};

/* One grid of lookups. */
struct fetch {
    aclop_grid result, index, source;
    aclop_dtype index_dtype;
    int64_t stride, length; /* of the gathered axis */
    bool prefetch;
};

/* What is constant in one compiled form of the loops. */
struct form {
    int64_t size; /* of an element */
    aclop_dtype index_dtype;
    int64_t scale; /* if not 0, the form is in pairs: position * stride fits 16 bits, times this */
    int64_t step;  /* in pairs, of the source along a row */
};

ACLOP_INLINE bool is_along_rows(struct fetch fetch, int64_t size) {
    return fetch.source.column_stride == 0 && fetch.stride == size;
}

ACLOP_INLINE bool is_dense(struct fetch fetch, int64_t size, aclop_dtype index_dtype) {
    return fetch.result.column_stride == size &&
           fetch.index.column_stride == aclop_size_of(index_dtype);
}

ACLOP_INLINE int64_t offset_of(struct fetch fetch, aclop_dtype dtype, const char *index) {
    const int64_t position = aclop_load_integer(dtype, index, 0);
    return (position < 0 ? position + fetch.length : position) * fetch.stride;
}

ACLOP_INLINE void look_up_one(struct fetch fetch, struct form form, char *result, const char *index,
                              const char *source, int64_t i) {
    const int64_t offset =
        offset_of(fetch, form.index_dtype, index + i * fetch.index.column_stride);
    memcpy(result + i * fetch.result.column_stride,
           source + i * fetch.source.column_stride + offset, (size_t)form.size);
}

/* Where the lookups range beyond a core's cache, the time goes into waiting for memory, so this
 * starts later ones early. Wrapping their indices too would cost more than it saves. */
ACLOP_INLINE void look_up_singly(struct fetch fetch, struct form form, char *result,
                                 const char *index, const char *source, int64_t count) {
    const bool far = aclop_magnitude((fetch.length - 1) * fetch.stride) > ACLOP_CORE_CACHE;
    int64_t i = 0;
    for (int64_t later = LOOKUPS_AHEAD; far && later < count; i++, later++) {
        const char *coming = index + later * fetch.index.column_stride;
        aclop_prefetch(source + later * fetch.source.column_stride,
                       aclop_load_integer(form.index_dtype, coming, 0) * fetch.stride, 1);
        look_up_one(fetch, form, result, index, source, i);
    }
    ACLOP_UNROLL
    for (; i < count; i++) {
        look_up_one(fetch, form, result, index, source, i);
    }
}

/* Here the time goes into issuing instructions, so this loads and multiplies two positions at
 * once. */
ACLOP_INLINE void look_up_group(struct form form, char *result, const char *index,
                                const char *source, int64_t first, uint32_t factor) {
    const uint32_t shift = aclop_load_u32((const uint16_t[]){0, 16}, 0) & 16; /* byte order */
    result += first * form.size;
    source += first * form.step;
    for (int64_t i = 0; i < GROUP; i += 2) {
        const uint32_t pair = aclop_load_u32(index + 2 * first, i / 2) * factor;
        const int64_t offsets[] = {pair >> shift & UINT16_MAX, pair >> (16 - shift) & UINT16_MAX};
        for (int64_t j = 0; j < 2; j++) {
            memcpy(result + (i + j) * form.size,
                   source + (i + j) * form.step + offsets[j] * form.scale, (size_t)form.size);
        }
    }
}

/* A row's last group overlaps the one before it. */
ACLOP_INLINE void look_up(struct fetch fetch, struct form form, char *result, const char *index,
                          const char *source, int64_t count) {
    if (form.scale != 0) {
        const uint32_t factor = form.step == 0 ? 1 : (uint32_t)(fetch.stride / form.scale);
        for (int64_t first = 0; first < count - GROUP; first += GROUP) {
            look_up_group(form, result, index, source, first, factor);
        }
        look_up_group(form, result, index, source, count - GROUP, factor);
    } else if (form.index_dtype != ACLOP_U16 && is_along_rows(fetch, form.size) &&
               is_dense(fetch, form.size, form.index_dtype)) {
        /* As constants, the strides take half the instructions. */
        fetch.stride = fetch.result.column_stride = form.size;
        fetch.index.column_stride = aclop_size_of(form.index_dtype);
        fetch.source.column_stride = 0;
        look_up_singly(fetch, form, result, index, source, count);
    } else {
        look_up_singly(fetch, form, result, index, source, count);
    }
}

/* Loads the same columns as come up again: further along if the rows touch, else rows down. */
ACLOP_INLINE void prefetch_later(aclop_grid grid, const char *elements, int64_t count) {
    const int64_t row_bytes = grid.columns * grid.column_stride;
    const bool apart = grid.row_stride > row_bytes && row_bytes < ACLOP_PREFETCH_AHEAD;
    aclop_prefetch(elements,
                   apart ? (int64_t)(ROWS_AHEAD * (uint64_t)grid.row_stride) : ACLOP_PREFETCH_AHEAD,
                   count * aclop_min(grid.column_stride, 8) + ACLOP_LINE - 1);
}

ACLOP_INLINE void fetch_rows(struct fetch fetch, struct form form) {
    /* Lookups along a row come in no order that the CPU could foresee, so load the next one. */
    const int64_t next_row = aclop_max(fetch.source.row_stride, ACLOP_PREFETCH_AHEAD);
    const int64_t columns = fetch.result.columns;
    const int64_t most = fetch.prefetch ? PER_PREFETCH : columns;
    for (int64_t row = 0; row < fetch.result.rows; row++) {
        for (int64_t i = 0; i < columns; i += most) {
            const int64_t count = aclop_min(most, columns - i);
            char *result = aclop_grid_at(fetch.result, row, i);
            const char *index = aclop_grid_at(fetch.index, row, i);
            const char *source = aclop_grid_at(fetch.source, row, i);
            if (fetch.prefetch) {
                prefetch_later(fetch.result, result, count);
                prefetch_later(fetch.index, index, count);
                aclop_prefetch(source, (int64_t)((uint64_t)next_row + (uint64_t)(i * form.size)),
                               is_along_rows(fetch, form.size) ? count * form.size : 0);
            }
            look_up(fetch, form, result, index, source, count);
        }
    }
}

ACLOP_INLINE bool offsets_fit(struct fetch fetch, int64_t scale) {
    return fetch.stride >= 0 && fetch.stride % scale == 0 &&
           fetch.stride / scale * (fetch.length - 1) <= UINT16_MAX;
}

ACLOP_INLINE void fetch_sized(struct fetch fetch, int64_t size) {
    const int64_t step = fetch.source.column_stride;
    const bool pairs = fetch.index_dtype == ACLOP_U16 && is_dense(fetch, size, ACLOP_U16) &&
                       fetch.result.columns >= GROUP;
    if (pairs && is_along_rows(fetch, size)) {
        fetch_rows(fetch, (struct form){size, ACLOP_U16, size, 0});
    } else if (pairs && step == size && offsets_fit(fetch, size)) {
        fetch_rows(fetch, (struct form){size, ACLOP_U16, size, size});
    } else if (pairs && step == size && offsets_fit(fetch, 8)) {
        fetch_rows(fetch, (struct form){size, ACLOP_U16, 8, size});
    } else if (fetch.index_dtype == ACLOP_U16) {
        fetch_rows(fetch, (struct form){size, .index_dtype = ACLOP_U16});
    } else if (fetch.index_dtype == ACLOP_I32) {
        fetch_rows(fetch, (struct form){size, .index_dtype = ACLOP_I32});
    } else {
        fetch_rows(fetch, (struct form){size, .index_dtype = ACLOP_I64});
    }
}

static void fetch_whole_rows(struct fetch fetch, bool stream) {
    const int64_t bytes = fetch.result.columns * fetch.result.column_stride;
    for (int64_t row = 0; row < fetch.result.rows; row++) {
        const char *from = aclop_grid_at(fetch.source, row, 0) +
                           offset_of(fetch, fetch.index_dtype, aclop_grid_at(fetch.index, row, 0));
        if (stream && bytes >= ACLOP_PREFETCH_AHEAD) {
            aclop_stream_bytes(aclop_grid_at(fetch.result, row, 0), from, bytes);
        } else {
            memcpy(aclop_grid_at(fetch.result, row, 0), from, (size_t)bytes);
        }
    }
    if (stream) {
        aclop_end_streaming();
    }
}

bool aclop_takes_whole_rows(const aclop_plan *plan) {
    const int64_t size = aclop_size_of(plan->operands[ACLOP_GATHER_RESULT].dtype);
    return plan->operands[ACLOP_GATHER_INDEX].strides[0] == 0 &&
           plan->operands[ACLOP_GATHER_RESULT].strides[0] == size &&
           plan->operands[ACLOP_GATHER_SOURCE].strides[0] == size && plan->shape[0] >= WHOLE_ROW;
}

static aclop_grid next_grid(aclop_cursor *cursor, bool narrow) {
    return narrow ? aclop_flip(aclop_cursor_take(cursor, NARROW_GRID))
                  : aclop_cursor_take(cursor, INT64_MAX);
}

void aclop_fetch_box(const aclop_plan *box, const aclop_lookup *lookup) {
    aclop_cursor cursors[ACLOP_GATHER_OPERANDS];
    for (int i = 0; i < ACLOP_GATHER_OPERANDS; i++) {
        aclop_cursor_begin_in_step(&cursors[i], box, i);
    }
    const bool whole_rows = aclop_takes_whole_rows(box);
    const bool narrow =
        !whole_rows && box->rank > 1 && box->shape[0] < aclop_min(GROUP, box->shape[1]);
    for (int64_t left = aclop_volume(box, box->shape); left > 0;) {
        const struct fetch fetch = {next_grid(&cursors[ACLOP_GATHER_RESULT], narrow),
                                    next_grid(&cursors[ACLOP_GATHER_INDEX], narrow),
                                    next_grid(&cursors[ACLOP_GATHER_SOURCE], narrow),
                                    cursors[ACLOP_GATHER_INDEX].dtype,
                                    lookup->stride,
                                    lookup->allowed.highest + 1,
                                    lookup->prefetch && !narrow && box->rank > 1};
        if (whole_rows) {
            fetch_whole_rows(fetch, lookup->stream);
        } else {
            ACLOP_FOR_SIZE(cursors[ACLOP_GATHER_RESULT].size, fetch_sized, fetch);
        }
        left -= fetch.result.rows * fetch.result.columns;
    }
}
