#include "ops/gather_walk.h"

#include "core/cursor.h"
#include "core/dtype.h"
#include "core/layout.h"

enum { RESULT, INDEX, SOURCE, TILE = 512 };

bool aclop_gather_elements(const aclop_gathering *gathering) {
    aclop_outlier outlier;
    if (aclop_find_outlier(gathering->index, gathering->allowed, &outlier)) {
        return false;
    }
    const int64_t size = aclop_size_of(gathering->self->dtype);
    const int64_t length = gathering->self->shape[gathering->axis];
    const int64_t stride = length > 1 ? gathering->self->strides[gathering->axis] * size : 0;
    aclop_tensor source = *gathering->self;
    source.strides[gathering->axis] = 0;
    aclop_plan plan;
    aclop_plan_walk(&plan, (const aclop_tensor *[]){gathering->result, gathering->index, &source},
                    3);
    aclop_cursor cursors[3];
    for (int i = 0; i < 3; i++) {
        aclop_cursor_begin(&cursors[i], &plan, i);
    }
    for (int64_t left = aclop_count_of(gathering->result); left > 0; left -= TILE) {
        int64_t indices[TILE];
        char values[TILE * sizeof(double)];
        const int64_t count = aclop_min(left, TILE);
        aclop_cursor_read(&cursors[INDEX], count, ACLOP_I64, indices);
        for (int64_t i = 0; i < count; i++) {
            const int64_t position = indices[i] < 0 ? indices[i] + length : indices[i];
            memcpy(values + i * size,
                   aclop_cursor_take(&cursors[SOURCE], 1).grid.data + position * stride,
                   (size_t)size);
        }
        aclop_cursor_write(&cursors[RESULT], count, source.dtype, values);
    }
    return true;
}
