/* The oracle's rules for every elementwise operator: broadcasting, promotion and scalars. */
#ifndef TESTS_ELEMENTWISE_H
#define TESTS_ELEMENTWISE_H

#include "support/call.h"

enum {
    FLOAT_DTYPES = 1 << ACLOP_F16 | 1 << ACLOP_BF16 | 1 << ACLOP_F32 | 1 << ACLOP_F64,
    ARITHMETIC_DTYPES = FLOAT_DTYPES | 1 << ACLOP_U8 | 1 << ACLOP_I8 | 1 << ACLOP_I16 |
                        1 << ACLOP_I32 | 1 << ACLOP_I64
};

/* Each returns false if there is no answer. */
bool common_dtype(const aclop_tensor *tensors, int count, aclop_dtype *dtype);
bool common_shape(const aclop_tensor *tensors, int count, aclop_tensor *result);

status_set describe_elementwise(const call *made, aclop_tensor *result);
status_set compute_elementwise(const call *made, const aclop_tensor *result);

/* A step or a result rounded to `dtype`, and saturated if the context says so and it has 16 bits.
 */
double stored_as(const formula_context *context, aclop_dtype dtype, double value);

/* Converts `value` or `alpha` for context->dtype. A float is finally rounded to `precision`. */
status_set prepare_factor(aclop_scalar scalar, aclop_dtype precision, formula_context *context);

/* Unless wild, a factor that suits the dtype. */
aclop_scalar draw_factor(random_source *random, aclop_dtype dtype, bool wild);

#endif
