/* The ways to round, and the float formats that are rounded to. */
#ifndef ACLOP_CHECK_BOUNDS_ROUNDING_H
#define ACLOP_CHECK_BOUNDS_ROUNDING_H

#include "numeric/dtype.h"

#include <math.h>

typedef enum aclop_mode {
    ACLOP_TO_NEAREST, /* ties to even: the only right one */
    ACLOP_TIES_AWAY,
    ACLOP_TIES_UP,
    ACLOP_TOWARD_ZERO,
    ACLOP_DOWN,
    ACLOP_UP,
    ACLOP_TO_ODD,
    ACLOP_MODE_COUNT
} aclop_mode;

/* A magnitude rounds up when its fraction is above the cutoff for its sign and its whole part.
 */
typedef struct aclop_cutoffs {
    double even, odd, negative_even, negative_odd;
} aclop_cutoffs;

static inline aclop_cutoffs aclop_cutoffs_of(aclop_mode mode) {
    const double half = 0.5;
    const double under = 0.5 - 0x1p-54; /* so that a tie is above it */
    const aclop_cutoffs table[ACLOP_MODE_COUNT] = {
        [ACLOP_TO_NEAREST] = {half, under, half, under},
        [ACLOP_TIES_AWAY] = {under, under, under, under},
        [ACLOP_TIES_UP] = {under, under, half, half},
        [ACLOP_TOWARD_ZERO] = {1, 1, 1, 1},
        [ACLOP_DOWN] = {1, 1, 0, 0},
        [ACLOP_UP] = {0, 0, 1, 1},
        [ACLOP_TO_ODD] = {0, 1, 0, 1},
    };
    return table[mode];
}

/* Whether the mode ignores which neighbour is nearer. */
ACLOP_INLINE bool aclop_is_directed(aclop_cutoffs mode) {
    return mode.even == 0 || mode.even == 1;
}

ACLOP_INLINE bool aclop_is_odd(double whole) {
    return floor(whole / 2) != whole / 2;
}

ACLOP_INLINE bool aclop_rounds_up(aclop_cutoffs mode, bool negative, bool odd, double fraction) {
    const double if_even = negative ? mode.negative_even : mode.even;
    const double if_odd = negative ? mode.negative_odd : mode.odd;
    return fraction > (odd ? if_odd : if_even);
}

typedef struct aclop_format {
    int digits;
    int least_exponent; /* 2 to this power is the smallest subnormal */
    int max_exponent;
    double least_normal, largest;
    double epsilon; /* the spacing just above 1 */
} aclop_format;

static inline aclop_format aclop_format_of(aclop_dtype dtype) {
    const int digits = aclop_dtypes[dtype].digits;
    const int top = aclop_dtypes[dtype].max_exponent;
    return (aclop_format){digits,
                          3 - top - digits,
                          top,
                          ldexp(1, 2 - top),
                          aclop_largest_float(dtype),
                          ldexp(1, 1 - digits)};
}

#endif
