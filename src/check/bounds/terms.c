#include "check/bounds/terms.h"

#include "check/bounds/interval.h"
#include "ops/operators.h"

#include <stdlib.h>

enum {
    MOST_DECIMALS = 700, /* beyond it, every input gives what it gives there */
    TAME_SCALE = 100     /* a constant within this many binades of 1 suits plain doubles */
};

bool aclop_has_bounds(const aclop_operator *op) {
    return op == &aclop_operators[ACLOP_ADDCMUL] || op == &aclop_operators[ACLOP_ADD_RELU] ||
           op == &aclop_operators[ACLOP_ROUND];
}

/* A constant is rounded as a step is, but never to infinity. */
static aclop_interval constant(const aclop_terms *k, aclop_interval x, bool must_stay_normal) {
    const aclop_format formats[] = {k->f64, k->wider, k->own};
    for (int i = 0; i < ACLOP_COUNT_OF(formats); i++) {
        if (!must_stay_normal || as_double(true, x.low) >= formats[i].least_normal) {
            x = or_rounded(true, x, formats[i], false);
        }
    }
    return x;
}

static aclop_interval power_of_ten(uint64_t exponent) {
    aclop_interval power = point(number(true, 1));
    aclop_interval square = point(number(true, 10));
    for (; exponent > 0; exponent /= 2, square = times(true, square, square)) {
        power = exponent % 2 ? times(true, power, square) : power;
    }
    return power;
}

static void set_decimals(aclop_terms *k, int64_t decimals) {
    const uint64_t digits = aclop_magnitude(decimals);
    const aclop_interval power = power_of_ten(digits < MOST_DECIMALS ? digits : MOST_DECIMALS);
    const aclop_number inverse = quotient(true, number(true, 1), power.low, 0);
    k->scalar = constant(k, power, true);
    k->scalar_sign = decimals < 0 ? -1 : 1;
    k->reciprocal = constant(k, point(aclop_precise(inverse.head, 0, inverse.scale)), true);
    k->reciprocal.finite = as_double(true, inverse) >= DBL_MIN;
    /* A kernel whose 10^|decimals| has overflowed f16 gives NaN. */
    k->scalar.nan = k->own_overflow_counts && k->own.largest < FLT_MAX / 2 &&
                    as_double(true, power.low) > k->own.largest;
}

static void set_factor(aclop_terms *k, aclop_scalar factor) {
    if (factor.kind == ACLOP_SCALAR_FLOAT) {
        k->scalar = constant(k, magnitude_of(true, false, factor.as.real), false);
        k->scalar_sign = copysign(1, factor.as.real);
        return;
    }
    const uint64_t size = aclop_magnitude(factor.as.integer);
    const uint32_t low_half = (uint32_t)size;
    k->scalar = constant(k, point(aclop_precise((double)(size - low_half), low_half, 0)), false);
    k->scalar_sign = factor.as.integer < 0 ? -1 : 1;
}

aclop_terms aclop_precise_terms(const aclop_arithmetic *arithmetic) {
    const aclop_dtype dtype = arithmetic->dtype;
    aclop_terms k = {
        .precise = true,
        .row = arithmetic->op ? (int)(arithmetic->op - aclop_operators) : ACLOP_COPY,
        .f64 = aclop_format_of(ACLOP_F64),
        .wider = aclop_format_of(aclop_is_half(dtype) ? ACLOP_F32 : ACLOP_F64),
        .own = aclop_format_of(dtype),
        .own_overflow_counts = dtype != ACLOP_F16 || arithmetic->overflows,
        .scalar = point(number(true, 1)),
        .cast_mode = aclop_cutoffs_of(arithmetic->cast_mode),
        .round_mode = aclop_cutoffs_of(arithmetic->round_mode),
        .product =
            aclop_format_of(arithmetic->product_dtype ? arithmetic->product_dtype : ACLOP_F64),
        .relu_floor = arithmetic->op == &aclop_operators[ACLOP_ADD_RELU] && !arithmetic->skips_relu
                          ? 0
                          : -INFINITY};
    k.flushed_below = arithmetic->flushes ? k.own.least_normal : 0;
    k.half = arithmetic->adds_half ? 0.5 : 0;
    k.negative_half = arithmetic->round_mode == ACLOP_DOWN ? -k.half : k.half;
    if (k.row == ACLOP_ROUND) {
        set_decimals(&k, arithmetic->scalar.as.integer);
    } else if (k.row != ACLOP_COPY) {
        set_factor(&k, arithmetic->scalar);
    }
    return k;
}

static aclop_interval in_doubles(aclop_interval x) {
    x.low = plain(aclop_outward(as_double(true, x.low), x.low.tail, -1));
    x.high = plain(aclop_outward(as_double(true, x.high), x.high.tail, 1));
    return x;
}

static double ordinary_limit(const aclop_terms *k) {
    const double ceiling = k->own_overflow_counts ? k->own.largest : k->wider.largest;
    const double room = ceiling / 2 / fmax(1, k->scalar.high.head);
    return k->half != 0 ? 0 : fmin(ACLOP_TAME, fmin(room, sqrt(room)));
}

aclop_terms aclop_plain_terms(aclop_terms k) {
    if (k.scalar.finite && !k.scalar.nan &&
        (k.scalar.high.head == 0 || abs(k.scalar.high.scale) <= TAME_SCALE)) {
        k.precise = false;
        k.scalar = in_doubles(k.scalar);
        k.reciprocal = in_doubles(k.reciprocal);
        k.ordinary_limit = ordinary_limit(&k);
        k.usual_scalar = k.scalar_sign *
                         fmax(k.scalar.low.head,
                              fmin(k.scalar.high.head, nearest(false, k.scalar.low, k.own).head));
    }
    return k;
}
