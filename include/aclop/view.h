/* Views: other ways to index the same memory.
 *
 * A view borrows, so it is valid until its owner is freed and needs no freeing itself. Dimension
 * names follow their dimensions. A negative dim counts from the last, and a bad one is
 * ACLOP_ERR_PARAM. If result is source, it changes in place and keeps what it owns. */
#ifndef ACLOP_VIEW_H
#define ACLOP_VIEW_H

#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The whole tensor. */
ACLOP_API aclop_status aclop_view(const aclop_tensor *source, aclop_tensor *result);

/* Swaps two dimensions. */
ACLOP_API aclop_status aclop_transpose(const aclop_tensor *source, int64_t dim0, int64_t dim1,
                                       aclop_tensor *result);

/* Dimension i of the result is dimension order[i] of source. */
ACLOP_API aclop_status aclop_permute(const aclop_tensor *source, const int64_t *order,
                                     aclop_tensor *result);

/* Python's start:stop:step along dim: negative bounds count from the end, bounds are clamped,
 * and a negative step reverses. INT64_MAX and INT64_MIN stand for the far ends. */
ACLOP_API aclop_status aclop_slice(const aclop_tensor *source, int64_t dim, int64_t start,
                                   int64_t stop, int64_t step, aclop_tensor *result);

/* Broadcasts to shape with zero strides, or is ACLOP_ERR_SHAPE. */
ACLOP_API aclop_status aclop_expand(const aclop_tensor *source, int rank, const int64_t *shape,
                                    aclop_tensor *result);

/* The same elements in row-major order under another shape, without names. One extent may be -1,
 * to be worked out. It never copies: a layout that strides cannot express is ACLOP_ERR_SHAPE. */
ACLOP_API aclop_status aclop_reshape(const aclop_tensor *source, int rank, const int64_t *shape,
                                     aclop_tensor *result);

#ifdef __cplusplus
}
#endif

#endif
