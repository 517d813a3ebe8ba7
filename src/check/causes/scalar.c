/* Fitting another value, alpha, decimals or dim to the dump. */
#include "check/causes/search.h"

#include "numeric/powers_of_ten.h"
#include "numeric/text.h"
#include "ops/operators.h"
#include "tensor/layout.h"

#include <stdlib.h>

enum {
    MOST_DECIMALS = 20,
    LEAST_WITNESSES = 3, /* a factor can be fitted to any one element, and by luck to two */
    MOST_INTEGER_FITS = 8
};

static void propose_scalar(aclop_search *search, aclop_story story, aclop_scalar scalar) {
    story.arithmetic.scalar = scalar;
    aclop_propose(search, &story, "the kernel's %s is %s, not %s",
                  search->inquiry->verdict->op->scalar_name, aclop_scalar_text(scalar).chars,
                  aclop_scalar_text(search->truth->arithmetic.scalar).chars);
}

static void fit_dim(aclop_search *search) {
    aclop_story story = *search->truth;
    for (int way = 0; way < ACLOP_STRAYING_COUNT; way++) {
        story.lookup.straying = (aclop_straying)way;
        for (int dim = 0; dim < story.inputs[0].rank; dim++) {
            propose_scalar(search, story, aclop_int(dim));
        }
    }
}

static void fit_decimals(aclop_search *search) {
    for (int digits = 0; digits <= MOST_DECIMALS; digits++) {
        propose_scalar(search, *search->truth, aclop_int(digits));
        propose_scalar(search, *search->truth, aclop_int(-digits));
    }
}

/* Whether the dump's elements on the bench, apart from a Relu's zeros, are varied enough to fit. */
static bool has_witnesses(const aclop_search *search) {
    const size_t size = aclop_dtype_size(search->truth->dtype);
    uint64_t seen[LEAST_WITNESSES] = {0};
    int distinct = 0;
    for (int i = 0; i < search->bench->count && distinct < LEAST_WITNESSES; i++) {
        const uint64_t bits = aclop_load_bits(search->bench->dump, size, i);
        seen[distinct] = bits;
        distinct +=
            bits != 0 && (distinct < 1 || bits != seen[0]) && (distinct < 2 || bits != seen[1]);
    }
    return distinct == LEAST_WITNESSES;
}

/* The inverse of an odd number modulo 2^64. Each of Newton's steps doubles the right bits. */
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int right = 3; right < 64; right *= 2) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

/* Solves dump - self = factor * product, modulo 2^n, for one element after another. An odd
 * product gives the one solution; an even one gives it only if nothing has wrapped. */
static void fit_integer(aclop_search *search) {
    const aclop_story *truth = search->truth;
    const aclop_bench *bench = search->bench;
    const aclop_dtype dtype = truth->dtype;
    uint64_t fits[MOST_INTEGER_FITS];
    int count = 0;
    for (int i = 0; i < bench->count && count < MOST_INTEGER_FITS; i++) {
        uint64_t product = 1;
        for (int operand = 1; operand < truth->input_count; operand++) {
            product *= (uint64_t)aclop_load_integer(dtype, bench->operands[operand], i);
        }
        const uint64_t dump = (uint64_t)aclop_load_integer(dtype, bench->dump, i);
        const uint64_t added = dump - (uint64_t)aclop_load_integer(dtype, bench->operands[0], i);
        const uint64_t twos = product & (0 - product);
        if (dump != 0 && product << 1 != 0 && (twos == 1 || count < MOST_INTEGER_FITS / 2)) {
            const uint64_t fit = (uint64_t)((int64_t)added / (int64_t)twos) *
                                 inverse_of((uint64_t)((int64_t)product / (int64_t)twos));
            aclop_store_integer(dtype, fits, count++, fit);
        }
    }
    for (int i = 0; i < count; i++) {
        propose_scalar(search, *truth, aclop_int(aclop_load_integer(dtype, fits, i)));
    }
}

typedef struct estimate {
    double factor;
    double doubt; /* how much the rounding of the sum can move it */
} estimate;

static int by_doubt(const void *a, const void *b) {
    const estimate *x = a;
    const estimate *y = b;
    return x->doubt != y->doubt ? (x->doubt > y->doubt) - (x->doubt < y->doubt)
                                : (x->factor > y->factor) - (x->factor < y->factor);
}

/* The median of (dump - self) / product over the better half of the sample, or NaN. */
static double estimate_factor(const aclop_search *search) {
    const aclop_bench *bench = search->bench;
    const double least_normal = bench->bounds.quick.own.least_normal;
    estimate estimates[ACLOP_SAMPLE];
    size_t count = 0;
    for (int i = 0; i < bench->count; i++) {
        const double dump = bench->values[i];
        const double b = search->truth->input_count > 2 ? bench->bounds.all.operands[2][i] : 1;
        const double product = bench->bounds.all.operands[1][i] * b;
        const estimate found = {(dump - bench->bounds.all.operands[0][i]) / product,
                                (fabs(dump) + least_normal) / fabs(product)};
        estimates[count] = found;
        count += dump != 0 && isfinite(found.factor) && isfinite(found.doubt);
    }
    qsort(estimates, count, sizeof *estimates, by_doubt);
    count = (count + 1) / 2;
    for (size_t i = 0; i < count; i++) {
        estimates[i].doubt = 0;
    }
    qsort(estimates, count, sizeof *estimates, by_doubt);
    return count > 0 ? estimates[count / 2].factor : NAN;
}

/* Tries the estimate to one digit, then two, and so on, since people choose short numbers. */
static void fit_float(aclop_search *search) {
    const double factor = estimate_factor(search);
    int digits = 0;
    for (int place = -MOST_DECIMALS;
         isfinite(factor) && digits < DBL_DIG && place < 3 * MOST_DECIMALS; place++) {
        const double power = aclop_power_of_ten(aclop_magnitude(place));
        const double short_one =
            place < 0 ? rint(factor / power) * power : rint(factor * power) / power;
        if (short_one != 0) {
            digits++;
            propose_scalar(search, *search->truth, aclop_float(short_one));
        }
    }
    if (isfinite(factor)) {
        propose_scalar(search, *search->truth, aclop_float(factor));
    }
}

static void fit_factor(aclop_search *search) {
    propose_scalar(search, *search->truth, aclop_int(1));
    (void)aclop_try_on_failures(search, search->truth);
    if (has_witnesses(search)) {
        (aclop_is_float(search->truth->dtype) ? fit_float : fit_integer)(search);
    }
}

void aclop_suspect_wrong_scalar(aclop_search *search) {
    const aclop_operator *op = search->truth->arithmetic.op;
    if (search->truth->gathers) {
        fit_dim(search);
    } else if (op) {
        (op == &aclop_operators[ACLOP_ROUND] ? fit_decimals : fit_factor)(search);
    }
}
