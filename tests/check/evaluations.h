/* Every correct evaluation of a formula on one element, by enumeration in exact arithmetic. */
#ifndef TESTS_EVALUATIONS_H
#define TESTS_EVALUATIONS_H

#include <aclop/aclop.h>

typedef struct outcomes {
    double least, greatest; /* of the finite results; crossed if there are none */
    bool infinity, minus_infinity, nan;
} outcomes;

outcomes evaluate_addcmul(aclop_dtype dtype, const double *operands, aclop_scalar value);
outcomes evaluate_add_relu(aclop_dtype dtype, const double *operands, aclop_scalar alpha);
outcomes evaluate_round(aclop_dtype dtype, const double *operands, aclop_scalar decimals);

#endif
