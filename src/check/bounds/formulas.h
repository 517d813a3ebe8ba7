/* Each operator's formula on intervals. Every step is monotonic, so the ends of one interval give
 * the ends of the next. Products are worked on magnitudes, since their sign is never in doubt. */
#ifndef ACLOP_CHECK_BOUNDS_FORMULAS_H
#define ACLOP_CHECK_BOUNDS_FORMULAS_H

#include "check/bounds/interval.h"
#include "ops/operators.h"

/* A step may be rounded to each type in turn, from the widest. Plain numbers are doubles already.
 */
ACLOP_INLINE aclop_interval step(bool precise, const aclop_terms *k, aclop_interval x) {
    x = precise ? or_rounded(precise, x, k->f64, true) : x;
    return or_rounded(precise, or_rounded(precise, x, k->wider, true), k->own,
                      k->own_overflow_counts);
}

ACLOP_INLINE aclop_interval last_step(bool precise, const aclop_terms *k, aclop_interval x) {
    x = precise ? or_rounded(precise, x, k->f64, false) : x;
    x = or_rounded(precise, x, k->wider, false);
    x.low = cast(precise, x.low, k->own, k->cast_mode);
    x.high = cast(precise, x.high, k->own, k->cast_mode);
    return x;
}

/* The step that finishes a product, which is where a narrow type or a flush is suspected. */
ACLOP_INLINE aclop_interval product_step(bool precise, const aclop_terms *k, aclop_interval x) {
    x = step(precise, k, x);
    if (!precise || k->product.digits < DBL_MANT_DIG) {
        x.low = nearest(precise, x.low, k->product);
        x.high = nearest(precise, x.high, k->product);
    }
    x.low = pick(as_double(precise, x.low) < k->flushed_below, plain(0), x.low);
    return x;
}

/* (x * y) * z */
ACLOP_INLINE aclop_interval in_order(bool precise, const aclop_terms *k, aclop_interval x,
                                     aclop_interval y, aclop_interval z) {
    return times(precise, step(precise, k, times(precise, x, y)), z);
}

ACLOP_INLINE aclop_interval bound_addcmul(bool precise, const aclop_terms *k, aclop_interval s,
                                          aclop_interval a, aclop_interval b, double sign) {
    const aclop_interval v = k->scalar;
    const aclop_interval abv =
        either(precise, in_order(precise, k, a, b, v),
               either(precise, in_order(precise, k, a, v, b), in_order(precise, k, b, v, a)));
    return plus(precise, s, with_sign(sign * k->scalar_sign, product_step(precise, k, abv)));
}

ACLOP_INLINE aclop_interval relu(aclop_interval x, double lowest) {
    const bool raises = x.minus_infinity && lowest == 0;
    x.low = pick(raises, plain(0), pick(x.low.head < lowest, plain(0), x.low));
    x.high = pick(x.finite, pick(x.high.head < lowest, plain(0), x.high), plain(0));
    x.finite = x.finite || raises;
    x.minus_infinity = x.minus_infinity && !raises;
    return x;
}

ACLOP_INLINE aclop_interval bound_add_relu(bool precise, const aclop_terms *k, aclop_interval s,
                                           aclop_interval a, double sign) {
    const aclop_interval av = product_step(precise, k, times(precise, a, k->scalar));
    return relu(plus(precise, s, with_sign(sign * k->scalar_sign, av)), k->relu_floor);
}

/* x times 10^|decimals| if `up`, and otherwise over it. */
ACLOP_INLINE aclop_interval rescale(bool precise, const aclop_terms *k, aclop_interval x, bool up) {
    return either(precise, times(precise, x, up ? k->scalar : k->reciprocal),
                  over(precise, x, up ? k->reciprocal : k->scalar));
}

ACLOP_INLINE aclop_interval bound_round(bool precise, const aclop_terms *k, aclop_interval x,
                                        double sign, bool up) {
    x = step(precise, k, rescale(precise, k, x, up));
    if (k->half != 0) {
const double half = sign < 0 ? k->negative_half : k->half;
x = step(precise, k, plus(precise, point(number(precise, half)), x));
}
x.low = whole(precise, x.low, k->round_mode, sign < 0);
    x.high = whole(precise, x.high, k->round_mode, sign < 0);
    return with_sign(sign, rescale(precise, k, step(precise, k, x), !up));
}

ACLOP_INLINE aclop_interval bound_element(bool precise, bool ordinary, const aclop_terms *k,
                                          double s, double a, double b) {
    const aclop_interval self = with_sign(copysign(1, s), magnitude_of(precise, ordinary, s));
    aclop_interval result = self;
    if (k->row == ACLOP_ADDCMUL) {
        result = bound_addcmul(precise, k, self, magnitude_of(precise, ordinary, a),
                               magnitude_of(precise, ordinary, b), copysign(1, a * b));
    } else if (k->row == ACLOP_ADD_RELU) {
        result =
            bound_add_relu(precise, k, self, magnitude_of(precise, ordinary, a), copysign(1, a));
    } else if (k->row == ACLOP_ROUND) {
        result = bound_round(precise, k, magnitude_of(precise, ordinary, s), copysign(1, s),
                             k->scalar_sign > 0);
    }
    return last_step(precise, k, result);
}

#endif
