/* Turning a caller's scalar into a value of some dtype. */
#ifndef ACLOP_NUMERIC_SCALAR_H
#define ACLOP_NUMERIC_SCALAR_H

#include <aclop/dtype.h>
#include <aclop/scalar.h>

/* An operator's scalar. Only the member of the kernel's working type is read. */
typedef struct aclop_constant {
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

/* Stores the scalar as one element, by aclop_set's rules. Needs the default float environment. */
aclop_status aclop_store_scalar(aclop_scalar scalar, const char *argument, aclop_dtype dtype,
                                void *element);

#endif
