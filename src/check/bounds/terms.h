/* What is the same for every element that is bounded: the formats, the constants and any faults. */
#ifndef ACLOP_CHECK_BOUNDS_TERMS_H
#define ACLOP_CHECK_BOUNDS_TERMS_H

#include "check/bounds/precise.h"

#include <aclop/call.h>

/* How an element is computed. The fields after the scalar are faults, and 0 is none. */
typedef struct aclop_arithmetic {
    const aclop_operator *op; /* NULL passes the first operand on */
    aclop_dtype dtype;
    aclop_scalar scalar;

    aclop_mode cast_mode, round_mode; /* of the last cast, and of Round's own rounding */
    aclop_dtype product_dtype;        /* a narrower type that the product passes through */
    bool adds_half; /* Round first adds a half: upward under ACLOP_DOWN, and otherwise outward */
    bool skips_relu;
    bool overflows; /* a step before the last may overflow f16 */
    bool flushes;   /* a subnormal product may be taken as zero */
} aclop_arithmetic;

typedef struct aclop_interval {
    aclop_number low, high; /* they mean nothing unless `finite` */
    bool finite, infinity, minus_infinity, nan;
} aclop_interval;

enum { ACLOP_COPY = -1 }; /* beside the rows of the operator table */

typedef struct aclop_terms {
    bool precise;
    int row;
    aclop_format f64, wider, own; /* wider is float32 for a 16-bit float, else float64 */
    bool own_overflow_counts;
    aclop_interval scalar; /* its magnitude; for Round, 10^|decimals| */
    double scalar_sign;    /* for Round, that of decimals */
    /* The roundings of 10^-|decimals|. Unrounded, it does just what 10^|decimals| does. */
    aclop_interval reciprocal;

    aclop_cutoffs cast_mode, round_mode;
    double half, negative_half; /* what Round adds to the magnitude of a number of each sign */
    aclop_format product;
    double flushed_below;
    double relu_floor; /* 0, or minus infinity for no Relu */

    double ordinary_limit; /* operands up to this size overflow no step that counts; 0 if none is
                              ordinary */
    double usual_scalar;   /* the scalar as most kernels have it, rounded to the dtype */
} aclop_terms;

/* Products of sizes within this factor of 1 are far from the ends of a double's range. */
#define ACLOP_TAME 0x1p250

ACLOP_INLINE int aclop_is_tame(double x, double limit) {
    return (x == 0) | ((fabs(x) >= 1 / ACLOP_TAME) & (fabs(x) <= limit));
}

ACLOP_INLINE int aclop_are_ordinary(double limit, double s, double a, double b) {
    return aclop_is_tame(s, limit) & aclop_is_tame(a, limit) & aclop_is_tame(b, limit);
}

/* Whether the operator is one whose formula is known here. */
bool aclop_has_bounds(const aclop_operator *op);

aclop_terms aclop_precise_terms(const aclop_arithmetic *arithmetic);

/* The same terms in plain doubles, unless a constant is too large or too small for them. */
aclop_terms aclop_plain_terms(aclop_terms k);

#endif
