/* Turning a caller's scalar into a value of some dtype. */
#ifndef ACLOP_NUMERIC_SCALAR_H
#define ACLOP_NUMERIC_SCALAR_H

#include <aclop/dtype.h>
#include <aclop/scalar.h>

/* What a kernel needs besides its inputs. Of the operator's scalar, it reads only the member of its
 * working type. */
typedef struct aclop_constant {
    bool saturate; /* only kernels for f16 and bf16 do */
    float f32;
    double f64;
    uint64_t integer;
} aclop_constant;

aclop_status aclop_check_scalar(aclop_scalar scalar, const char *argument);

/* An operator's scalar for a kernel of that dtype, or ACLOP_ERR_VALUE if it does not fit.
 * For floats it is rounded to the working type and then to dtype. For integers it is truncated,
 * and u8 also takes -255 to -1. Needs the default float environment. */
aclop_status aclop_scalar_constant(aclop_scalar scalar, const char *argument, aclop_dtype dtype,
                                   aclop_constant *constant);

/* PyTorch's stricter test, of the scalar as it is given: ACLOP_ERR_VALUE if a finite one lies
 * beyond dtype's range, even where rounding or truncating would bring it back. */
aclop_status aclop_require_unrounded_fit(aclop_scalar scalar, const char *argument,
                                         aclop_dtype dtype);

/* Stores the scalar as one element, by aclop_set's rules. Needs the default float environment. */
aclop_status aclop_store_scalar(aclop_scalar scalar, const char *argument, aclop_dtype dtype,
                                void *element);

#endif
