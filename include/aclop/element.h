/* Reading, writing and printing elements.
 *
 * A coordinate has one entry per dimension, each in [0, extent), else ACLOP_ERR_INDEX. It may be
 * NULL for rank 0. */
#ifndef ACLOP_ELEMENT_H
#define ACLOP_ELEMENT_H

#include <aclop/scalar.h>
#include <aclop/tensor.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any dtype. Exact, except that 64-bit integers round to the nearest double. */
ACLOP_API aclop_status aclop_get_float(const aclop_tensor *tensor, const int64_t *coordinate,
                                       double *value);

/* Exact. A float tensor is ACLOP_ERR_TYPE, and a u64 above INT64_MAX is ACLOP_ERR_VALUE. */
ACLOP_API aclop_status aclop_get_int(const aclop_tensor *tensor, const int64_t *coordinate,
                                     int64_t *value);

/* Converts as aclop_convert does, but a value outside an integer dtype's range, or a finite one
 * that would become infinite, is ACLOP_ERR_VALUE. */
ACLOP_API aclop_status aclop_set(aclop_tensor *tensor, const int64_t *coordinate,
                                 aclop_scalar value);

/* Writes a line with the dtype and shape, then the elements in nested brackets, each with the
 * fewest digits that identify it. Above 1000 elements, the middle of each dimension is left out.
 * A stream error is ACLOP_ERR_IO. */
ACLOP_API aclop_status aclop_print(const aclop_tensor *tensor, FILE *stream);

#ifdef __cplusplus
}
#endif

#endif
