/* Each operator's formula on intervals. Every step is monotonic, so the ends of one interval give
 * the ends of the next. Products are worked on magnitudes, since their sign is never in doubt. */
#ifndef ACLOP_CHECK_BOUNDS_FORMULAS_H
#define ACLOP_CHECK_BOUNDS_FORMULAS_H

#include "check/bounds/interval.h"
#include "ops/operators.h"

/* x, or x rounded to each type wider than its own in turn. Plain numbers are doubles already. */
ACLOP_INLINE aclop_interval or_in_wider(bool precise, const aclop_terms *k, aclop_interval x,
                                        bool overflow_counts) {
    x = precise ? or_rounded(precise, x, k->f64, overflow_counts) : x;
    return precise && k->wider.digits == DBL_MANT_DIG
               ? x
               : or_rounded(precise, x, k->wider, overflow_counts);
}

ACLOP_INLINE aclop_interval step(bool precise, const aclop_terms *k, aclop_interval x) {
    x = or_in_wider(precise, k, x, true);
    return precise && k->own.digits == DBL_MANT_DIG
               ? x
               : or_rounded(precise, x, k->own, k->own_overflow_counts);
}

ACLOP_INLINE aclop_interval last_step(bool precise, const aclop_terms *k, aclop_interval x) {
    x = or_in_wider(precise, k, x, false);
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

ACLOP_INLINE aclop_interval in_any_order(bool precise, const aclop_terms *k, aclop_interval a,
                                         aclop_interval b, aclop_interval v) {
    return either(precise, in_order(precise, k, a, b, v),
                  either(precise, in_order(precise, k, a, v, b), in_order(precise, k, b, v, a)));
}

ACLOP_INLINE aclop_interval relu(aclop_interval x, double lowest) {
    const bool raises = x.minus_infinity && lowest == 0;
    x.low = pick(raises, plain(0), pick(x.low.head > lowest, x.low, plain(lowest)));
    x.high = pick(x.finite, pick(x.high.head > lowest, x.high, plain(lowest)), plain(0));
    x.finite = x.finite || raises;
    x.minus_infinity = x.minus_infinity && !raises;
    return x;
}

/* x times 10^|decimals| if `up`, and otherwise over it. */
ACLOP_INLINE aclop_interval rescale(bool precise, const aclop_terms *k, aclop_interval x, bool up) {
    return either(precise, times(precise, x, up ? k->scalar : k->reciprocal),
                  over(precise, x, up ? k->reciprocal : k->scalar));
}

ACLOP_INLINE aclop_interval to_whole(bool precise, const aclop_terms *k, aclop_interval x,
                                     bool negative) {
    if (k->half != 0) {
        const double half = negative ? k->negative_half : k->half;
        x = step(precise, k, plus(precise, point(number(precise, half)), x));
    }
    x.low = whole(precise, x.low, k->round_mode, negative);
    x.high = whole(precise, x.high, k->round_mode, negative);
    return x;
}

/* An element's operands: self, and the others as far as the operator has them. */
typedef struct element {
    bool ordinary; /* all are finite, and too small to overflow a step */
    double s, a, b;
} element;

/* A formula is in three parts, since three short loops run faster than one long one. The first
 * gives a magnitude: the product, or Round's scaled value. */
ACLOP_INLINE aclop_interval multiply(bool precise, const aclop_terms *k, element in) {
    const aclop_interval s = magnitude_of(precise, in.ordinary, in.s);
    const aclop_interval a = magnitude_of(precise, in.ordinary, in.a);
    const aclop_interval b = magnitude_of(precise, in.ordinary, in.b);
    switch (k->row) {
    case ACLOP_ADDCMUL: return in_any_order(precise, k, a, b, k->scalar);
    case ACLOP_ADD_RELU: return times(precise, a, k->scalar);
    case ACLOP_ROUND: return step(precise, k, rescale(precise, k, s, k->scalar_sign > 0));
    default: return s;
    }
}

/* The second gives what last_step, the third, rounds. */
ACLOP_INLINE aclop_interval complete(bool precise, const aclop_terms *k, element in,
                                     aclop_interval x) {
    const double sign = copysign(1, in.s);
    if (k->row == ACLOP_ROUND) {
        x = step(precise, k, to_whole(precise, k, x, sign < 0));
        return with_sign(sign, rescale(precise, k, x, k->scalar_sign < 0));
    }
    if (k->row == ACLOP_COPY) {
        return with_sign(sign, x);
    }
    const aclop_interval s = with_sign(sign, magnitude_of(precise, in.ordinary, in.s));
    x = with_sign(copysign(1, in.a) * copysign(1, in.b) * k->scalar_sign,
                  product_step(precise, k, x));
    x.minus_infinity = x.minus_infinity && !in.ordinary;
    return relu(plus(precise, s, x), k->relu_floor);
}

#endif
