/* Values for Round: ties and near-ties for its decimals, among values that have a fraction. */
#include "base/integers.h"
#include "generate/bands.h"
#include "generate/random.h"
#include "numeric/dtype.h"
#include "numeric/powers_of_ten.h"

#include <math.h>

typedef enum role {
    ORDINARY,
    EXACT_TIE,
    NEAR_TIE,    /* a neighbour of an exact one */
    DECIMAL_TIE, /* the nearest value to one such as 2.675 */
    LARGE,       /* once scaled, it has a bit or two of fraction, or none */
    WIDE,
    TINY,
    ZEROS,
    /* The edges. */
    LARGEST,
    NOT_A_NUMBER,
    INFINITE
} role;

enum { TIES_OF_A_KIND = ACLOP_TIE_COUNT / 3 };

static role role_at(const aclop_operand_plan *plan, int slot) {
    static const role odd_slots[ACLOP_ROLES / 2] = {
        EXACT_TIE, EXACT_TIE, NOT_A_NUMBER, NEAR_TIE, LARGE, DECIMAL_TIE, LARGEST,     EXACT_TIE,
        INFINITE,  TINY,      NEAR_TIE,     WIDE,     ZEROS, EXACT_TIE,   DECIMAL_TIE, LARGE};
    const role wanted = slot % 2 ? odd_slots[slot / 2] : ORDINARY;
    const int64_t decimals = plan->request->scalar.as.integer;
    const bool is_left_out = (wanted >= LARGEST && !plan->request->edges) ||
                             (wanted == LARGEST && decimals > 0) ||
                             (wanted > LARGEST && plan->saturates && decimals != 0);
    return is_left_out ? EXACT_TIE : wanted;
}

/* An odd number below the bound, or 1. Successive places take each length in turn, twice. */
static uint64_t odd_number(int place, double bound) {
    int lengths;
    (void)frexp(fmax(bound, 2), &lengths);
    const uint64_t end = UINT64_C(1) << (1 + place / 2 % (lengths - 1));
    return aclop_random_below(aclop_random(0, (uint64_t)place), end) | 1;
}

static aclop_band tie_band(role part) {
    return (aclop_band){.first = (uint64_t)(part - EXACT_TIE) * TIES_OF_A_KIND,
                        .span = TIES_OF_A_KIND,
                        .sign = ACLOP_EITHER,
                        .is_tie = true};
}

typedef struct scale {
    aclop_dtype dtype;
    int decimals;
    double unit;    /* 10^-decimals */
    double ceiling; /* below it, neither the scaled value nor the result overflows */
} scale;

static scale scale_for(aclop_dtype dtype, int64_t decimals) {
    const int digits = (int)aclop_max(-DBL_MAX_10_EXP, aclop_min(decimals, DBL_MAX_10_EXP + 1));
    const double power = aclop_power_of_ten(aclop_magnitude(digits));
    const double top = ldexp(1, aclop_dtypes[dtype].max_exponent - 2);
    return (scale){dtype, digits, digits > 0 ? 1 / power : power, digits > 0 ? top / power : top};
}

/* With d decimals, a binary fraction is a tie only if it is an odd multiple of 2^-(d + 1). */
static void list_float_ties(const scale *sizes, uint64_t *ties) {
    const aclop_dtype dtype = sizes->dtype;
    const int digits = (int)aclop_magnitude(sizes->decimals);
    const double whole = ldexp(1, aclop_dtypes[dtype].digits);
    const double fives = ldexp(aclop_power_of_ten((uint64_t)digits), -digits);
    const double half = sizes->decimals > 0 ? ldexp(0.5, -digits) : sizes->unit / 2;
    const double most = sizes->ceiling / 2;
    for (int i = 0; i < TIES_OF_A_KIND; i++) {
        const double exact = (double)odd_number(i, fmin(whole / fives, most / half)) * half;
        const double decimal = (double)odd_number(i, whole / 4) * (sizes->unit / 2);
        ties[i] = aclop_nearest_bits(dtype, fmin(exact, most));
        ties[i + TIES_OF_A_KIND] = ties[i] == 0 ? 0 : i % 2 ? ties[i] + 1 : ties[i] - 1;
        ties[i + 2 * TIES_OF_A_KIND] =
            decimal < most ? aclop_nearest_bits(dtype, decimal) : ties[i];
    }
}

static aclop_band float_band(const scale *sizes, role part) {
    const aclop_dtype dtype = sizes->dtype;
    const int digits = aclop_dtypes[dtype].digits;
    const double unit = sizes->unit;
    const double ceiling = sizes->ceiling;
    switch (part) {
    case ORDINARY:
        return aclop_floats_between(dtype, unit / 2, ldexp(unit, (int)aclop_min(digits - 3, 14)),
                                    ceiling);
    case LARGE:
        return aclop_floats_between(dtype, ldexp(unit, digits - 2), ldexp(unit, digits), ceiling);
    case WIDE: return aclop_floats_between(dtype, unit, ceiling, ceiling);
    case TINY:
        return aclop_floats_between(dtype, 0, ldexp(4, -aclop_dtypes[dtype].max_exponent), ceiling);
    case ZEROS: return aclop_zeros;
    case LARGEST: return aclop_largest_floats(dtype);
    case NOT_A_NUMBER: return aclop_quiet_nan(dtype);
    case INFINITE: return aclop_infinities(dtype);
    default: return tie_band(part);
    }
}

static void mix_floats(const aclop_operand_plan *plan, aclop_palette *palette) {
    const scale sizes = scale_for(palette->dtype, plan->request->scalar.as.integer);
    list_float_ties(&sizes, palette->ties);
    for (int slot = 0; slot < ACLOP_ROLES; slot++) {
        palette->bands[slot] = float_band(&sizes, role_at(plan, slot));
    }
}

/* The operator refuses an integer that no longer fits once rounded, so all stay within `limit`. */
static void mix_integers(const aclop_operand_plan *plan, aclop_palette *palette) {
    const aclop_dtype dtype = palette->dtype;
    const uint64_t highest = aclop_highest(dtype);
    const double power =
        aclop_power_of_ten(aclop_magnitude(aclop_min(plan->request->scalar.as.integer, 0)));
    const uint64_t unit = power < 0x1p64 ? (uint64_t)power : UINT64_MAX;
    const uint64_t half = unit / 2 < highest ? unit / 2 : highest;
    const uint64_t limit = unit <= highest ? highest / unit * unit : half;
    const bool has_ties = unit > 1 && unit <= highest;
    for (int i = 0; has_ties && i < TIES_OF_A_KIND; i++) {
        const uint64_t halves = limit / half;
        const uint64_t tie = odd_number(i, fmin((double)halves, 0x1p32)) * half;
        const uint64_t tie_from_limit = limit - tie;
        palette->ties[i] = tie;
        palette->ties[i + TIES_OF_A_KIND] = i % 2 ? tie + 1 : tie - 1;
        palette->ties[i + 2 * TIES_OF_A_KIND] = tie_from_limit;
    }
    for (int slot = 0; slot < ACLOP_ROLES; slot++) {
        const role part = role_at(plan, slot);
        const bool is_small = part == ORDINARY && limit / 1000 > unit;
        palette->bands[slot] = has_ties && part >= EXACT_TIE && part <= DECIMAL_TIE ? tie_band(part)
                               : part == ZEROS
                                   ? aclop_zeros
                                   : aclop_integers_between(dtype, part == LARGEST ? limit : 1,
                                                            is_small ? 1000 * unit : limit);
    }
}

void aclop_mix_for_round(const aclop_operand_plan *plan, aclop_palette *palette) {
    (aclop_is_float(palette->dtype) ? mix_floats : mix_integers)(plan, palette);
}
