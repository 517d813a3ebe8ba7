/* The values that a step of a formula may have, and the arithmetic that carries them to the next.
 *
 * Each function is written once for two kinds of number. Unless `precise`, a number is just its
 * head, a double that is moved outward when inexact; those loops vectorise. */
#ifndef ACLOP_CHECK_BOUNDS_INTERVAL_H
#define ACLOP_CHECK_BOUNDS_INTERVAL_H

#include "base/integers.h"
#include "check/bounds/terms.h"

ACLOP_INLINE aclop_number plain(double x) {
    return (aclop_number){.head = x};
}

ACLOP_INLINE aclop_number number(bool precise, double x) {
    return precise ? aclop_precise(x, 0, 0) : plain(x);
}

ACLOP_INLINE double as_double(bool precise, aclop_number x) {
    return precise ? ldexp(x.head, x.scale) : x.head;
}

ACLOP_INLINE aclop_number pick(bool first, aclop_number x, aclop_number y) {
    return (aclop_number){first ? x.head : y.head, first ? x.tail : y.tail,
                          first ? x.scale : y.scale};
}

ACLOP_INLINE aclop_number scaled_by(double sign, aclop_number x) {
    return (aclop_number){sign * x.head, sign * x.tail, x.scale};
}

ACLOP_INLINE aclop_number lesser(bool precise, aclop_number x, aclop_number y) {
    return pick(precise ? aclop_precise_less(x, y) : x.head < y.head, x, y);
}

ACLOP_INLINE aclop_number greater(bool precise, aclop_number x, aclop_number y) {
    return pick(precise ? aclop_precise_less(y, x) : y.head < x.head, x, y);
}

ACLOP_INLINE aclop_number product(bool precise, aclop_number x, aclop_number y, double toward) {
    const double head = x.head * y.head;
    return precise ? aclop_precise_times(x, y, toward)
                   : plain(aclop_outward(head, fma(x.head, y.head, -head), toward));
}

ACLOP_INLINE aclop_number quotient(bool precise, aclop_number x, aclop_number y, double toward) {
    const double head = x.head / y.head;
    return precise ? aclop_precise_over(x, y, toward)
                   : plain(aclop_outward(head, fma(-head, y.head, x.head), toward));
}

ACLOP_INLINE aclop_number sum(bool precise, aclop_number x, aclop_number y, double toward) {
    const double head = x.head + y.head;
    return precise ? aclop_precise_plus(x, y, toward)
                   : plain(aclop_outward(head, aclop_lost_in_sum(x.head, y.head, head), toward));
}

/* A magnitude rounded to a whole number, as the mode would a number of that sign. */
ACLOP_INLINE aclop_number whole(bool precise, aclop_number x, aclop_cutoffs mode, bool negative) {
    const double below = floor(x.head);
    const bool up = aclop_rounds_up(mode, negative, aclop_is_odd(below), x.head - below);
    return precise ? aclop_precise_round(x, 0, mode, negative) : plain(up ? below + 1 : below);
}

/* The power of two at which x's binade starts in the format. */
ACLOP_INLINE double binade(double x, aclop_format format) {
    const double own = aclop_f64_of_bits(aclop_f64_bits(x) & aclop_infinity_bits(ACLOP_F64));
    return own > format.least_normal ? own : format.least_normal;
}

/* x rounded to the format, as if that had no largest value. */
ACLOP_INLINE aclop_number cast(bool precise, aclop_number x, aclop_format format,
                               aclop_cutoffs mode) {
    const double sign = copysign(1, x.head);
    const double step = sign * binade(x.head, format) * format.epsilon;
    return precise ? aclop_precise_cast(x, format, mode)
                   : plain(whole(false, plain(x.head / step), mode, sign < 0).head * step);
}

/* The same to nearest, more cheaply: adding a number whose last place is the format's rounds. */
ACLOP_INLINE aclop_number nearest(bool precise, aclop_number x, aclop_format format) {
    const double lift = format.digits < DBL_MANT_DIG ? 0x1.8p52 * format.epsilon : 0;
    const double shift = binade(x.head, format) * lift;
    return precise ? aclop_precise_nearest(x, format) : plain((x.head + shift) - shift);
}

/* Whether a rounded number is finite in the format. */
ACLOP_INLINE bool fits(bool precise, aclop_number x, aclop_format format) {
    return precise ? x.scale <= format.max_exponent : fabs(x.head) <= format.largest;
}

ACLOP_INLINE aclop_interval point(aclop_number x) {
    return (aclop_interval){x, x, .finite = true};
}

/* An operand's magnitude. Saying that it is `ordinary`, so finite, lets the flags fold away. */
ACLOP_INLINE aclop_interval magnitude_of(bool precise, bool ordinary, double x) {
    const bool finite = ordinary || fabs(x) <= DBL_MAX;
    const aclop_number size = number(precise, finite ? fabs(x) : 0);
    return (aclop_interval){size, size, finite, .infinity = !finite && x == x,
                            .nan = !finite && x != x};
}

ACLOP_INLINE aclop_interval either(bool precise, aclop_interval x, aclop_interval y) {
    const bool both = x.finite && y.finite;
    return (aclop_interval){
        pick(both, lesser(precise, x.low, y.low), pick(x.finite, x.low, y.low)),
        pick(both, greater(precise, x.high, y.high), pick(x.finite, x.high, y.high)),
        x.finite || y.finite,
        x.infinity || y.infinity,
        x.minus_infinity || y.minus_infinity,
        x.nan || y.nan};
}

ACLOP_INLINE bool may_be_zero(aclop_interval magnitude) {
    return magnitude.finite && magnitude.low.head == 0;
}

ACLOP_INLINE bool may_be_positive(aclop_interval magnitude) {
    return magnitude.infinity || (magnitude.finite && magnitude.high.head > 0);
}

/* Of magnitudes. */
ACLOP_INLINE aclop_interval times(bool precise, aclop_interval x, aclop_interval y) {
    return (aclop_interval){
        product(precise, x.low, y.low, -1), product(precise, x.high, y.high, 1),
        .finite = x.finite && y.finite,
        .infinity = (x.infinity && may_be_positive(y)) || (y.infinity && may_be_positive(x)),
        .nan = x.nan || y.nan || (x.infinity && may_be_zero(y)) || (y.infinity && may_be_zero(x))};
}

/* Of a magnitude, by a constant that is finite and not 0, if there is one. */
ACLOP_INLINE aclop_interval over(bool precise, aclop_interval x, aclop_interval y) {
    return (aclop_interval){quotient(precise, x.low, y.high, -1),
                            quotient(precise, x.high, y.low, 1), .finite = x.finite && y.finite,
                            .infinity = x.infinity, .nan = x.nan};
}

/* x is an operand, so it is one value. */
ACLOP_INLINE aclop_interval plus(bool precise, aclop_interval x, aclop_interval y) {
    return (aclop_interval){
        sum(precise, x.low, y.low, -1),
        sum(precise, x.high, y.high, 1),
        x.finite && y.finite,
        (x.infinity && (y.finite || y.infinity)) || (x.finite && y.infinity),
        (x.minus_infinity && (y.finite || y.minus_infinity)) || (x.finite && y.minus_infinity),
        x.nan || y.nan || (x.infinity && y.minus_infinity) || (x.minus_infinity && y.infinity)};
}

ACLOP_INLINE aclop_interval with_sign(double sign, aclop_interval magnitude) {
    const bool negative = sign < 0;
    return (aclop_interval){scaled_by(sign, pick(negative, magnitude.high, magnitude.low)),
                            scaled_by(sign, pick(negative, magnitude.low, magnitude.high)),
                            magnitude.finite,
                            magnitude.infinity && !negative,
                            magnitude.infinity && negative,
                            magnitude.nan};
}

/* x as it is, or rounded to nearest in the format. An overflow is left out unless it counts. */
ACLOP_INLINE aclop_interval or_rounded(bool precise, aclop_interval x, aclop_format format,
                                       bool overflow_counts) {
    const aclop_number low = nearest(precise, x.low, format);
    const aclop_number high = nearest(precise, x.high, format);
    const bool low_fits = fits(precise, low, format);
    const bool high_fits = fits(precise, high, format);
    x.low = pick(low_fits, lesser(precise, x.low, low), x.low);
    x.high = pick(high_fits, greater(precise, x.high, high), x.high);
    x.infinity = x.infinity || (x.finite && !high_fits && overflow_counts);
    return x;
}

#endif
