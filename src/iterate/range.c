#include "iterate/range.h"

#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/isa.h"
#include "platform/memory.h"
#include "tensor/layout.h"

enum { STRETCH = 256, CHUNK = 1024 };

/* With no early exit, this vectorises. */
ACLOP_INLINE bool any_outside(aclop_range range, aclop_dtype dtype, const char *array,
                              int64_t count) {
    const int64_t size = aclop_size_of(dtype);
    uint64_t outside = 0;
    for (int64_t first = 0; first < count; first += STRETCH) {
        const int64_t end = aclop_min(count, first + STRETCH);
        aclop_prefetch(array, first * size + ACLOP_PREFETCH_AHEAD, STRETCH * size);
        for (int64_t i = first; i < end; i++) {
            const int64_t value = aclop_load_integer(dtype, array, i);
            outside |= (uint64_t)((value < range.lowest) | (value > range.highest));
        }
    }
    return outside != 0;
}

ACLOP_PER_ISA(scan,
              (aclop_range range, aclop_dtype dtype, const void *array, int64_t count, bool *found),
              *found = dtype == ACLOP_I32 ? any_outside(range, ACLOP_I32, array, count)
                                          : any_outside(range, ACLOP_I64, array, count));

bool aclop_all_within(aclop_range range, aclop_dtype dtype, const void *array, int64_t count) {
    bool found = false;
    scan[aclop_isa_in_use()](range, dtype, array, count, &found);
    return !found;
}

bool aclop_find_outlier(const aclop_tensor *tensor, aclop_range range, aclop_outlier *outlier) {
    const aclop_tensor distinct = aclop_without_repeats(tensor);
    const int64_t count = aclop_count_of(&distinct);
    if (count == 0) {
        return false;
    }
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, &distinct, 0);
    for (int64_t done = 0; done < count; done += CHUNK) {
        int64_t buffer[CHUNK];
        const int64_t length = aclop_min(CHUNK, count - done);
        const void *chunk = aclop_cursor_view(&cursor, length, tensor->dtype, buffer);
        if (aclop_all_within(range, tensor->dtype, chunk, length)) {
            continue;
        }
        for (int64_t i = 0; i < length; i++) {
            outlier->value = aclop_load_integer(tensor->dtype, chunk, i);
            if (outlier->value < range.lowest || outlier->value > range.highest) {
                aclop_coordinate_at(&distinct, done + i, outlier->coordinate);
                return true;
            }
        }
    }
    return false;
}
