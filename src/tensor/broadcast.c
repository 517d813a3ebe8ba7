#include "tensor/broadcast.h"

#include "base/error.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <stdio.h>

aclop_status aclop_agree_shape(aclop_agreement *agreement, const aclop_tensor *operand,
                               const char *argument) {
    const int rank = operand->rank > agreement->rank ? operand->rank : agreement->rank;
    int64_t shape[ACLOP_MAX_RANK] = {0};
    for (int back = 1; back <= rank; back++) {
        const int64_t so_far =
            back <= agreement->rank ? agreement->shape[agreement->rank - back] : 1;
        const int64_t extent = back <= operand->rank ? operand->shape[operand->rank - back] : 1;
        if (extent != so_far && extent != 1 && so_far != 1) {
            return ACLOP_FAIL(ACLOP_ERR_SHAPE, "%s has shape %s, which does not broadcast with %s",
                              argument, aclop_shape_text(operand).chars,
                              aclop_list_text(agreement->rank, agreement->shape).chars);
        }
        shape[rank - back] = extent == 1 ? so_far : extent;
    }
    agreement->rank = rank;
    memcpy(agreement->shape, shape, sizeof shape);
    return ACLOP_OK;
}

aclop_status aclop_check_broadcasts_to(const aclop_tensor *tensor, const char *argument,
                                       const aclop_tensor *target) {
    bool fits = tensor->rank <= target->rank;
    for (int back = 1; fits && back <= tensor->rank; back++) {
        const int64_t extent = tensor->shape[tensor->rank - back];
        fits = extent == 1 || extent == target->shape[target->rank - back];
    }
    if (!fits) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "%s has shape %s, which does not broadcast to %s",
                          argument, aclop_shape_text(tensor).chars, aclop_shape_text(target).chars);
    }
    return ACLOP_OK;
}

static int category(aclop_dtype dtype) {
    return aclop_dtypes[dtype].category;
}

/* The higher category wins, and then the larger size. Neither of two of one size holds the other.
 */
static aclop_dtype promote(aclop_dtype a, aclop_dtype b) {
    if (a == b || category(a) != category(b)) {
        return category(a) > category(b) ? a : b;
    }
    if (aclop_size_of(a) == aclop_size_of(b)) {
        return aclop_is_float(a) ? ACLOP_F32 : ACLOP_I16;
    }
    return aclop_size_of(a) > aclop_size_of(b) ? a : b;
}

aclop_status aclop_agree_dtype(aclop_agreement *agreement, const aclop_tensor *operand,
                               const char *argument) {
    const aclop_dtype dtype = operand->dtype;
    if (dtype == ACLOP_U16 || dtype == ACLOP_U32 || dtype == ACLOP_U64) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s has dtype %s, which has no arithmetic", argument,
                          aclop_dtype_name(dtype));
    }
    aclop_dtype *so_far = operand->rank > 0 ? &agreement->shaped_dtype : &agreement->scalar_dtype;
    *so_far = promote(*so_far, dtype);
    return ACLOP_OK;
}

/* Operands of rank 0 count only when they are of a higher category: bool, integer, float. */
aclop_dtype aclop_agreed_dtype(const aclop_agreement *agreement) {
    const bool scalars_win = category(agreement->scalar_dtype) > category(agreement->shaped_dtype);
    return scalars_win ? agreement->scalar_dtype : agreement->shaped_dtype;
}

typedef aclop_status agree_function(aclop_agreement *, const aclop_tensor *, const char *);

static aclop_status agree_all(agree_function *agree, const aclop_tensor *const *tensors, int count,
                              aclop_agreement *agreement) {
    ACLOP_TRY(aclop_require(tensors, "tensors"));
    if (count < 1) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "count is %d, but must be at least 1", count);
    }
    aclop_begin_agreement(agreement, &(aclop_tensor){.rank = 0});
    for (int i = 0; i < count; i++) {
        char argument[32];
        aclop_footprint footprint;
        (void)snprintf(argument, sizeof argument, "tensors[%d]", i);
        ACLOP_TRY(aclop_check_tensor(tensors[i], argument, &footprint));
        ACLOP_TRY(agree(agreement, tensors[i], argument));
    }
    return ACLOP_OK;
}

static aclop_status broadcast_shape(const aclop_tensor *const *tensors, int count, int *rank,
                                    int64_t *shape) {
    aclop_agreement agreement;
    ACLOP_TRY(aclop_require(rank, "rank"));
    ACLOP_TRY(aclop_require(shape, "shape"));
    ACLOP_TRY(agree_all(aclop_agree_shape, tensors, count, &agreement));
    *rank = agreement.rank;
    memcpy(shape, agreement.shape, (size_t)agreement.rank * sizeof *shape);
    return ACLOP_OK;
}

static aclop_status result_type(const aclop_tensor *const *tensors, int count, aclop_dtype *dtype) {
    aclop_agreement agreement;
    ACLOP_TRY(aclop_require(dtype, "dtype"));
    ACLOP_TRY(agree_all(aclop_agree_dtype, tensors, count, &agreement));
    *dtype = aclop_agreed_dtype(&agreement);
    return ACLOP_OK;
}

aclop_status aclop_broadcast_shape(const aclop_tensor *const *tensors, int count, int *rank,
                                   int64_t shape[ACLOP_MAX_RANK]) {
    return aclop_finish(__func__, broadcast_shape(tensors, count, rank, shape));
}

aclop_status aclop_result_type(const aclop_tensor *const *tensors, int count, aclop_dtype *dtype) {
    return aclop_finish(__func__, result_type(tensors, count, dtype));
}
