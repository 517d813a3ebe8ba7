/* The shape and dtype that an elementwise operator gives for some operands. */
#ifndef ACLOP_BROADCAST_H
#define ACLOP_BROADCAST_H

#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NumPy's broadcast of count tensors' shapes, or ACLOP_ERR_SHAPE. aclop_expand views each so. */
ACLOP_API aclop_status aclop_broadcast_shape(const aclop_tensor *const *tensors, int count,
                                             int *rank, int64_t shape[ACLOP_MAX_RANK]);

/* PyTorch's result_type of count tensors. u16, u32 and u64 are ACLOP_ERR_TYPE. */
ACLOP_API aclop_status aclop_result_type(const aclop_tensor *const *tensors, int count,
                                         aclop_dtype *dtype);

#ifdef __cplusplus
}
#endif

#endif
