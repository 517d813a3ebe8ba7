#include "zoo/arithmetic.h"

#include <math.h>
#include <stdlib.h>

typedef struct machine {
    aclop_dtype dtype;
    const method *how;
} machine;

/* An unrounded value: high + low, where low is what a double lost. */
typedef struct pair {
    double high, low;
} pair;

static double largest_float(aclop_dtype dtype) {
    return float_value(dtype, float_bits(dtype, INFINITY) - 1);
}

static double step_in_t(machine m, double x) {
    const double value = rounded(m.dtype, x);
    if (!m.how->saturates || size_of(m.dtype) != 2 || isfinite(value)) {
        return value;
    }
    return isnan(value) ? 0 : copysign(largest_float(m.dtype), value);
}

static double round_to(machine m, precision type, double x) {
    switch (type) {
    case IN_T: return step_in_t(m, x);
    case IN_W_THEN_T: return step_in_t(m, rounded(working_type(m.dtype), x));
    case IN_W:
    case IN_F64_THEN_W: return rounded(working_type(m.dtype), x);
    default: return x;
    }
}

/* A double that any narrower type rounds as it would the pair: its last bit is made odd. */
static double sticky(machine m, pair x) {
    if (!isfinite(x.high) || !isfinite(x.low)) {
        return x.high;
    }
    const double sum = x.high + x.low;
    const double lost = x.low - (sum - x.high);
    const bool is_odd = float_bits(ACLOP_F64, sum) & 1;
    return m.dtype == ACLOP_F64 || lost == 0 || is_odd ? sum
                                                       : nextafter(sum, lost * (double)INFINITY);
}

static pair product_of(double a, double b) {
    return (pair){a * b, fma(a, b, -(a * b))};
}

static pair plus(pair x, double y) {
    const double sum = x.high + y;
    const double part = sum - x.high;
    return (pair){sum, ((x.high - (sum - part)) + (y - part)) + x.low};
}

/* A step is rounded from its exact value, unless it is meant to go through float64. */
static double step(machine m, pair x) {
    const precision type = m.how->steps;
    const bool through_f64 = type == IN_F64 || type == IN_F64_THEN_W;
    return round_to(m, type, through_f64 ? sticky((machine){ACLOP_F64, m.how}, x) : sticky(m, x));
}

static double times(machine m, double a, double b) {
    return m.dtype == ACLOP_F64 ? a * b : step(m, product_of(a, b));
}

static double over(machine m, double a, double b) {
    const double quotient = a / b;
    return m.dtype == ACLOP_F64 ? quotient : step(m, (pair){quotient, fma(-quotient, b, a) / b});
}

/* Picks one of the two neighbours of x. */
static double choose(direction way, double x, double below, double above, bool below_is_odd) {
    const bool is_tie = x - below == above - x;
    const double nearest = is_tie                  ? (below_is_odd ? above : below)
                           : x - below < above - x ? below
                                                   : above;
    switch (way) {
    case TOWARD_ZERO: return x < 0 ? above : below;
    case DOWNWARD: return below;
    case UPWARD: return above;
    case TO_ODD: return below_is_odd ? below : above;
    case TIES_AWAY: return is_tie ? (x < 0 ? below : above) : nearest;
    case TIES_UP: return is_tie ? above : nearest;
    default: return nearest;
    }
}

static double last_cast(machine m, double x) {
    const double nearest = step_in_t(m, x);
    if (m.how->clamps && isinf(nearest)) {
        return copysign(largest_float(m.dtype), x);
    }
    /* A directed cast stops at the largest value, unless it is heading for that infinity. */
    const bool directed = m.how->last_cast != TIES_AWAY && m.how->last_cast != TIES_UP;
    if (m.how->last_cast == TIES_TO_EVEN || nearest == x || isnan(x) ||
        (isinf(nearest) && !directed)) {
        return nearest;
    }
    const uint64_t bits = float_bits(m.dtype, nearest);
    const double other = float_value(m.dtype, fabs(nearest) < fabs(x) ? bits + 1 : bits - 1);
    const double below = fmin(nearest, other);
    return choose(m.how->last_cast, x, below, fmax(nearest, other), float_bits(m.dtype, below) & 1);
}

static double to_integer(machine m, double x) {
    if (m.how->to_integer == HALF_ADDED) {
        return floor(rounded(working_type(m.dtype), x + 0.5));
    }
    if (m.how->to_integer == TIES_TO_EVEN || !isfinite(x) || x == floor(x)) {
        return rint(x);
    }
    return copysign(choose(m.how->to_integer, x, floor(x), ceil(x), fmod(floor(x), 2) != 0), x);
}

static double float_sum(machine m, double s, double a, double b, double scalar) {
    const double v = round_to(m, m.how->constants, scalar);
    const double first = m.how->order == SCALAR_WITH_LAST ? b : a;
    const double second = m.how->order == TENSORS_FIRST ? b : v;
    const double third = m.how->order == TENSORS_FIRST ? v : m.how->order == SCALAR_FIRST ? b : a;
    if (m.how->steps == UNROUNDED) {
        const pair inner = product_of(first, second);
        pair outer = product_of(inner.high, third);
        outer.low += inner.low * third;
        /* What a tiny product loses would itself be rounded. */
        return fabs(inner.high) < 0x1p-900 ? fma(inner.high, third, s) : sticky(m, plus(outer, s));
    }
    const double inner = times(m, first, second);
    if (m.how->fused && m.dtype == ACLOP_F64) {
        return fma(inner, third, s);
    }
    const pair outer = m.how->fused ? product_of(inner, third) : (pair){times(m, inner, third), 0};
    return m.dtype == ACLOP_F64 ? outer.high + s : step(m, plus(outer, s));
}

static double power_of_ten(int64_t exponent) {
    double power = 1;
    for (int64_t i = 0; i < llabs(exponent); i++) {
        power *= 10;
    }
    return power;
}

/* With no rounding, what a double lost decides a scaled value that only looks like a tie. */
static double unrounded_integer(double x, int64_t decimals) {
    const double power = power_of_ten(decimals);
    const double high = decimals >= 0 ? x * power : x / power;
    const double low = decimals >= 0 ? fma(x, power, -high) : fma(-high, power, x);
    const bool looks_tied = fabs(high - trunc(high)) == 0.5 && low != 0;
    return looks_tied ? high + copysign(0.5, low) : rint(high);
}

/* Only the one of p and 1/p that is a whole number is exact as a double. */
static double float_round(machine m, double x, int64_t decimals) {
    const double whole = round_to(m, m.how->constants, power_of_ten(decimals));
    const double fraction = round_to(m, m.how->constants, 1 / power_of_ten(decimals));
    const bool is_up = decimals >= 0;
    const double scaled = m.how->scales_by_inverse
                              ? (is_up ? over(m, x, fraction) : times(m, x, fraction))
                              : (is_up ? times(m, x, whole) : over(m, x, whole));
    const double r =
        m.how->steps == UNROUNDED ? unrounded_integer(x, decimals) : to_integer(m, scaled);
    if (m.how->unscales_by_inverse) {
        return is_up ? times(m, r, fraction) : over(m, r, fraction);
    }
    return is_up ? over(m, r, whole) : times(m, r, whole);
}

static uint64_t integer_round(machine m, int64_t x, int64_t decimals) {
    const int64_t unit = decimals < 0 ? (int64_t)power_of_ten(decimals) : 1;
    const int64_t rest = x % unit;
    if (rest == 0) {
        return (uint64_t)x;
    }
    const int64_t below = rest < 0 ? -unit : 0;
    const bool below_is_odd = (x / unit - (rest < 0)) % 2 != 0;
    const double offset = choose(m.how->to_integer, (double)rest, (double)below,
                                 (double)(below + unit), below_is_odd);
    return (uint64_t)(x - rest) + (uint64_t)(int64_t)offset;
}

static uint64_t integer_sum(machine m, const uint64_t *in, bool has_two, int64_t scalar) {
    const double exact = (double)integer_value(m.dtype, in[0]) +
                         (double)integer_value(m.dtype, in[1]) * (double)scalar *
                             (has_two ? (double)integer_value(m.dtype, in[2]) : 1);
    const uint64_t sum = wrapped(m.dtype, in[0] + in[1] * (has_two ? in[2] : 1) * (uint64_t)scalar);
    const bool has_wrapped =
        fabs(exact - (double)integer_value(m.dtype, sum)) > (double)largest_integer(m.dtype) / 2;
    if (m.how->clamps && has_wrapped) {
        return wrapped(m.dtype, largest_integer(m.dtype) + (exact < 0));
    }
    return sum;
}

static uint64_t evaluate_integer(formula op, machine m, int64_t scalar, const uint64_t *in) {
    if (op == ROUND) {
        return wrapped(m.dtype, integer_round(m, integer_value(m.dtype, in[0]), scalar));
    }
    const uint64_t sum = integer_sum(m, in, op == ADDCMUL, scalar);
    return op == ADD_RELU && !m.how->skips_relu && integer_value(m.dtype, sum) < 0 ? 0 : sum;
}

uint64_t evaluate(formula op, aclop_dtype dtype, const method *how, aclop_scalar scalar,
                  const uint64_t *operands) {
    const machine m = {dtype, how};
    const bool is_whole = scalar.kind == ACLOP_SCALAR_INT;
    if (!is_float(dtype)) {
        return evaluate_integer(op, m, is_whole ? scalar.as.integer : (int64_t)scalar.as.real,
                                operands);
    }
    const double s = float_value(dtype, operands[0]);
    if (op == ROUND) {
        return float_bits(dtype, last_cast(m, float_round(m, s, scalar.as.integer)));
    }
    const double sum =
        last_cast(m, float_sum(m, s, float_value(dtype, operands[1]),
                               op == ADDCMUL ? float_value(dtype, operands[2]) : 1,
                               is_whole ? (double)scalar.as.integer : scalar.as.real));
    return float_bits(dtype, op == ADD_RELU && !how->skips_relu && sum <= 0 ? 0 : sum);
}
