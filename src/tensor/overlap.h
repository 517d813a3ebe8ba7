/* Whether checked tensors share memory. */
#ifndef ACLOP_TENSOR_OVERLAP_H
#define ACLOP_TENSOR_OVERLAP_H

#include "tensor/layout.h"

/* ACLOP_ERR_OVERLAP unless each element has memory of its own. Every slice and permutation of a
 * dense tensor passes; a layout whose axes interleave does not, even if no elements collide. */
aclop_status aclop_check_writable(const aclop_tensor *tensor, const char *argument,
                                  const aclop_footprint *footprint);

static inline bool aclop_ranges_meet(const aclop_footprint *a, const aclop_footprint *b) {
    return a->begin < b->end && b->begin < a->end && a->count > 0 && b->count > 0;
}

/* Whether any byte belongs to both, given that their ranges meet. It is exact, except that it
 * answers true when the strides are too tangled to settle quickly. */
bool aclop_shares_bytes(const aclop_tensor *a, const aclop_footprint *a_footprint,
                        const aclop_tensor *b, const aclop_footprint *b_footprint);

/* Whether input, broadcast to out's shape, has each element just where out has its own. */
bool aclop_is_same_view(const aclop_tensor *out, const aclop_tensor *input);

#endif
