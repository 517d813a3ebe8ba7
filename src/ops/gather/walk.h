/* GatherElements once its arguments are checked: fetching the elements quickly. */
#ifndef ACLOP_OPS_GATHER_WALK_H
#define ACLOP_OPS_GATHER_WALK_H

#include "iterate/range.h"

#include <aclop/options.h>

/* The tensors have the same rank, at least 1, and the result is not empty. */
typedef struct aclop_gathering {
    aclop_tensor self;
    aclop_tensor index;
    aclop_tensor result; /* overlaps neither of the others */
    int axis;
    aclop_range allowed;   /* the legal indices */
    int64_t scratch_limit; /* bytes */
    const aclop_options *options;
} aclop_gathering;

/* False if an index is not allowed; then the result is untouched. */
bool aclop_gather_quickly(const aclop_gathering *gathering);

#endif
