#include "iterate/range.h"

#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/isa.h"
#include "tensor/layout.h"

enum { TILE = 1024 }; /* elements */

/* With no early exit, this vectorises. */
ACLOP_INLINE bool any_outside(aclop_range range, aclop_dtype dtype, const char *array,
                              int64_t count) {
    uint64_t outside = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t value = aclop_load_integer(dtype, array, i);
        outside |= (uint64_t)((value < range.lowest) | (value > range.highest));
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
    for (int64_t done = 0; done < count; done += TILE) {
        int64_t tile[TILE];
        const int64_t length = aclop_min(TILE, count - done);
        const void *elements = aclop_cursor_view(&cursor, length, tensor->dtype, tile);
        if (aclop_all_within(range, tensor->dtype, elements, length)) {
            continue;
        }
        for (int64_t i = 0; i < length; i++) {
            outlier->value = aclop_load_integer(tensor->dtype, elements, i);
            if (outlier->value < range.lowest || outlier->value > range.highest) {
                aclop_coordinate_at(&distinct, done + i, outlier->coordinate);
                return true;
            }
        }
    }
    return false;
}
