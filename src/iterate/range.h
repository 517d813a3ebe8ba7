/* Checking that i32 or i64 elements lie within bounds, before anything is written. */
#ifndef ACLOP_ITERATE_RANGE_H
#define ACLOP_ITERATE_RANGE_H

#include <aclop/tensor.h>

/* The bounds are inclusive. */
typedef struct aclop_range {
    int64_t lowest, highest;
} aclop_range;

bool aclop_all_within(aclop_range range, aclop_dtype dtype, const void *array, int64_t count);

typedef struct aclop_outlier {
    int64_t value;
    int64_t coordinate[ACLOP_MAX_RANK];
} aclop_outlier;

/* Finds a checked tensor's first element outside the range in row-major order, if there is one. */
bool aclop_find_outlier(const aclop_tensor *tensor, aclop_range range, aclop_outlier *outlier);

#endif
