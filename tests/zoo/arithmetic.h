/* One element of each operator, evaluated in many ways, right and wrong. */
#ifndef TESTS_ZOO_ARITHMETIC_H
#define TESTS_ZOO_ARITHMETIC_H

#include <aclop/scalar.h>

#include "support/number.h"

/* W is float32, or float64 for f64. The last two round a step more than once. */
typedef enum precision { IN_W, IN_T, IN_F64, UNROUNDED, IN_W_THEN_T, IN_F64_THEN_W } precision;

typedef enum factor_order { TENSORS_FIRST, SCALAR_FIRST, SCALAR_WITH_LAST } factor_order;

typedef enum direction {
    TIES_TO_EVEN,
    TOWARD_ZERO,
    DOWNWARD,
    UPWARD,
    TO_ODD,
    TIES_AWAY,
    TIES_UP,
    HALF_ADDED /* floor(x + 0.5), with the sum rounded */
} direction;

/* {0} is a correct one. */
typedef struct method {
    precision steps, constants;
    factor_order order;
    bool fused;               /* the last product is not rounded before the sum */
    bool scales_by_inverse;   /* Round: x / (1/p) */
    bool unscales_by_inverse; /* Round: r * (1/p) */
    bool saturates;           /* f16 and bf16 */
    /* The rest are faults. */
    direction to_integer, last_cast;
    bool skips_relu, clamps;
} method;

typedef enum formula { ADDCMUL, ADD_RELU, ROUND, GATHER } formula;

/* The bits of one result of an elementwise formula, from the bits of its operands. */
uint64_t evaluate(formula op, aclop_dtype dtype, const method *how, aclop_scalar scalar,
                  const uint64_t *operands);

#endif
