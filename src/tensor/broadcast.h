/* NumPy's broadcasting and PyTorch's type promotion, one checked operand at a time. */
#ifndef ACLOP_TENSOR_BROADCAST_H
#define ACLOP_TENSOR_BROADCAST_H

#include <aclop/broadcast.h>

#include <string.h>

/* What the operands so far agree on. It begins with the first one's shape and no dtype. */
typedef struct aclop_agreement {
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    aclop_dtype shaped_dtype; /* of the operands with dimensions */
    aclop_dtype scalar_dtype; /* of those of rank 0 */
} aclop_agreement;

static inline void aclop_begin_agreement(aclop_agreement *agreement, const aclop_tensor *first) {
    agreement->rank = first->rank;
    memcpy(agreement->shape, first->shape, sizeof first->shape);
    agreement->shaped_dtype = ACLOP_BOOL; /* which promotes to anything */
    agreement->scalar_dtype = ACLOP_BOOL;
}

aclop_status aclop_agree_shape(aclop_agreement *agreement, const aclop_tensor *operand,
                               const char *argument);
aclop_status aclop_agree_dtype(aclop_agreement *agreement, const aclop_tensor *operand,
                               const char *argument);
aclop_dtype aclop_agreed_dtype(const aclop_agreement *agreement);

aclop_status aclop_check_broadcasts_to(const aclop_tensor *tensor, const char *argument,
                                       const aclop_tensor *target);

/* The tensor's stride along an axis of a shape of that rank, to which it broadcasts. */
static inline int64_t aclop_broadcast_stride(const aclop_tensor *tensor, int rank, int axis) {
    const int own_axis = axis - (rank - tensor->rank);
    return own_axis >= 0 && tensor->shape[own_axis] != 1 ? tensor->strides[own_axis] : 0;
}

#endif
