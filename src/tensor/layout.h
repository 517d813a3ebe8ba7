/* Checking a tensor's description, and what follows from it. */
#ifndef ACLOP_TENSOR_LAYOUT_H
#define ACLOP_TENSOR_LAYOUT_H

#include "base/integers.h"

#include <aclop/tensor.h>

/* What checking a tensor finds out. */
typedef struct aclop_footprint {
    int64_t count;   /* elements */
    uintptr_t begin; /* the lowest byte that an element uses */
    uintptr_t end;   /* one past the highest; equal to begin when there are no elements */
    bool contiguous; /* row-major with no gaps */
} aclop_footprint;

/* Refuses a tensor that cannot be walked safely, naming it as `argument`. Afterwards no count or
 * byte offset within it overflows. */
aclop_status aclop_check_tensor(const aclop_tensor *tensor, const char *argument,
                                aclop_footprint *footprint);

/* Checks a dtype and shape, and describes them as a row-major tensor that has no data yet. */
aclop_status aclop_describe(aclop_dtype dtype, int rank, const int64_t *shape, aclop_tensor *result,
                            int64_t *count);

/* Turns a dim in [-rank, rank) into an axis. Rank 0 counts as rank 1. */
aclop_status aclop_check_dim(int64_t dim, int rank, int *axis);

/* How many positions Python's start:stop:step picks, and the first. step is not 0. */
int64_t aclop_slice_extent(int64_t extent, int64_t start, int64_t stop, int64_t step,
                           int64_t *first);

/* The element count of a checked tensor. */
int64_t aclop_count_of(const aclop_tensor *tensor);

/* A view of a checked tensor without its repeats: a zero stride leaves an extent of 1. */
aclop_tensor aclop_without_repeats(const aclop_tensor *tensor);
int64_t aclop_count_without_repeats(const aclop_tensor *tensor);

static inline bool aclop_has_shape(const aclop_tensor *tensor, int rank, const int64_t *shape) {
    if (tensor->rank != rank) {
        return false;
    }
    int axis = 0;
    while (axis < rank && tensor->shape[axis] == shape[axis]) {
        axis++;
    }
    return axis == rank;
}

/* The coordinate of the element that comes at `position` in row-major order. */
void aclop_coordinate_at(const aclop_tensor *tensor, int64_t position, int64_t *coordinate);

void *aclop_address_of(const aclop_tensor *tensor, const int64_t *coordinate);
uint64_t aclop_bits_at(const aclop_tensor *tensor, const int64_t *coordinate);

#endif
