#include "check/evaluations.h"

#include "check/rational.h"
#include "support/number.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROUNDINGS = 7 }; /* each non-empty choice among three types */

typedef enum role { SCALAR, POWER, EARLY_STEP, LAST_STEP } role;

/* The values that a number may take: itself, first, and each of its distinct roundings. */
typedef struct choices {
    rational exact;
    int count;
    double rounded[1 + MOST_ROUNDINGS];
} choices;

static rational choice(const choices *from, int i) {
    return i == 0 ? from->exact : rational_of(from->rounded[i]);
}

static bool counts(role part, aclop_dtype type, bool was_finite, double result) {
    const double least_normal = float_value(type, UINT64_C(1) << fraction_bits(type));
    const bool overflows = was_finite && isinf(result);
    switch (part) {
    case SCALAR: return !overflows;
    case POWER: return !overflows && result >= least_normal;
    case EARLY_STEP: return !overflows || type != ACLOP_F16;
    default: return true;
    }
}

static void add_choice(choices *found, double value) {
    for (int i = 1; i < found->count; i++) {
        if (found->rounded[i] == value) {
            return;
        }
    }
    found->rounded[found->count++] = value;
}

/* Each type in turn, from the widest, may round any value that there is so far. */
static choices roundings(rational exact, aclop_dtype dtype, role part) {
    const aclop_dtype types[] = {ACLOP_F64, ACLOP_F32, dtype};
    choices found = {exact, 1, {0}};
    for (int t = 0; exact.special == 0 && (t == 0 || types[t - 1] != dtype); t++) {
        for (int i = 0, before = found.count; i < before; i++) {
            const double result =
                i == 0 ? rational_rounded(&exact, types[t]) : rounded(types[t], found.rounded[i]);
            if (counts(part, types[t], i == 0 || isfinite(found.rounded[i]), result)) {
                add_choice(&found, result);
            }
        }
    }
    return found;
}

static void record(outcomes *all, rational last, aclop_dtype dtype, bool relu) {
    const choices ways = roundings(last, dtype, LAST_STEP);
    for (int i = 0; i < ways.count; i++) {
        double result = i == 0 ? rational_rounded(&last, dtype) : rounded(dtype, ways.rounded[i]);
        result = relu && result < 0 ? 0 : result;
        all->nan |= isnan(result) != 0;
        all->infinity |= isinf(result) && result > 0;
        all->minus_infinity |= isinf(result) && result < 0;
        all->least = isfinite(result) ? fmin(all->least, result) : all->least;
        all->greatest = isfinite(result) ? fmax(all->greatest, result) : all->greatest;
    }
}

static choices scalar_choices(aclop_scalar scalar, aclop_dtype dtype) {
    return roundings(scalar.kind == ACLOP_SCALAR_INT ? rational_of_integer(scalar.as.integer)
                                                     : rational_of(scalar.as.real),
                     dtype, SCALAR);
}

/* self + x * y, for each x. */
static void add_products(outcomes *all, double self, const choices *xs, const rational *y,
                         aclop_dtype dtype, bool relu) {
    const rational s = rational_of(self);
    for (int i = 0; i < xs->count; i++) {
        const rational x = choice(xs, i);
        const choices products = roundings(rational_times(&x, y), dtype, EARLY_STEP);
        for (int j = 0; j < products.count; j++) {
            const rational product = choice(&products, j);
            record(all, rational_plus(&s, &product), dtype, relu);
        }
    }
}

static const outcomes none = {INFINITY, -INFINITY, false, false, false};

outcomes evaluate_addcmul(aclop_dtype dtype, const double *operands, aclop_scalar value) {
    outcomes all = none;
    const choices values = scalar_choices(value, dtype);
    for (int i = 0; i < values.count; i++) {
        const rational factors[] = {rational_of(operands[1]), rational_of(operands[2]),
                                    choice(&values, i)};
        for (int last = 0; last < 3; last++) {
            const choices firsts =
                roundings(rational_times(&factors[(last + 1) % 3], &factors[(last + 2) % 3]), dtype,
                          EARLY_STEP);
            add_products(&all, operands[0], &firsts, &factors[last], dtype, false);
        }
    }
    return all;
}

outcomes evaluate_add_relu(aclop_dtype dtype, const double *operands, aclop_scalar alpha) {
    outcomes all = none;
    const choices alphas = scalar_choices(alpha, dtype);
    const rational other = rational_of(operands[1]);
    add_products(&all, operands[0], &alphas, &other, dtype, true);
    return all;
}

/* What scaling by 10^decimals may multiply by: a p, or the inverse of a 1/p. */
typedef struct scalings {
    int count;
    rational factors[2 * (1 + MOST_ROUNDINGS)];
} scalings;

static void list_scalings(int64_t decimals, aclop_dtype dtype, scalings *found) {
    const rational ten = rational_of_integer(10);
    const rational base = decimals < 0 ? rational_inverse(&ten) : ten;
    rational power = rational_of_integer(1);
    for (int64_t i = 0; i < llabs(decimals); i++) {
        power = rational_times(&power, &base);
    }
    const choices powers = roundings(power, dtype, POWER);
    const choices inverses = roundings(rational_inverse(&power), dtype, POWER);
    found->count = 0;
    for (int i = 0; i < powers.count; i++) {
        found->factors[found->count++] = choice(&powers, i);
    }
    for (int i = 1; i < inverses.count; i++) {
        const rational inverse = choice(&inverses, i);
        found->factors[found->count++] = rational_inverse(&inverse);
    }
}

static void unscale(outcomes *all, const rational *scaled, const scalings *ways,
                    aclop_dtype dtype) {
    const choices wholes = roundings(rational_rint(scaled), dtype, EARLY_STEP);
    for (int i = 0; i < wholes.count; i++) {
        const rational whole = choice(&wholes, i);
        for (int j = 0; j < ways->count; j++) {
            const rational inverse = rational_inverse(&ways->factors[j]);
            record(all, rational_times(&whole, &inverse), dtype, false);
        }
    }
}

outcomes evaluate_round(aclop_dtype dtype, const double *operands, aclop_scalar decimals) {
    outcomes all = none;
    const rational x = rational_of(operands[0]);
    scalings ways;
    list_scalings(decimals.as.integer, dtype, &ways);
    for (int i = 0; i < ways.count; i++) {
        const choices scaled = roundings(rational_times(&x, &ways.factors[i]), dtype, EARLY_STEP);
        for (int j = 0; j < scaled.count; j++) {
            const rational each = choice(&scaled, j);
            unscale(&all, &each, &ways, dtype);
        }
    }
    return all;
}
