/* Values for self + factors * scalar: Addcmul, which has two factors, and Relu-after-add. */
#include "base/integers.h"
#include "generate/bands.h"
#include "numeric/dtype.h"

#include <math.h>

typedef enum role {
    ORDINARY,
    SHORT_FACTORS, /* the product is exact, so the sum is often a tie */
    WIDE,          /* beyond the range or the precision of a narrower type */
    SUBNORMAL_SELF,
    SUBNORMAL_FACTOR,
    SUBNORMAL_DIFFERENCE, /* of normal numbers */
    ZEROS,
    /* The edges. */
    OVERFLOW_UP,
    OVERFLOW_DOWN,
    NAN_SELF,
    INFINITE_SELF,
    /* Those that a step before the last sees. */
    NAN_FIRST_FACTOR,
    NAN_LAST_FACTOR,
    INFINITE_FACTOR
} role;

static role role_at(const aclop_operand_plan *plan, int slot) {
    static const role odd_slots[ACLOP_ROLES / 2] = {
        SHORT_FACTORS, NAN_SELF,         OVERFLOW_UP,   SUBNORMAL_SELF, WIDE,  NAN_FIRST_FACTOR,
        INFINITE_SELF, SUBNORMAL_FACTOR, SHORT_FACTORS, OVERFLOW_DOWN,  ZEROS, SUBNORMAL_DIFFERENCE,
        SHORT_FACTORS, INFINITE_FACTOR,  SHORT_FACTORS, NAN_LAST_FACTOR};
    const role first_left_out = !plan->request->edges ? OVERFLOW_UP : NAN_FIRST_FACTOR;
    const role wanted = slot % 2 ? odd_slots[slot / 2] : ORDINARY;
    const bool has_all = plan->request->edges && !plan->saturates;
    return has_all || wanted < first_left_out ? wanted : SHORT_FACTORS;
}

/* The sizes that keep a float product in range, and near enough to self for both to count. */
typedef struct scale {
    aclop_dtype dtype;
    bool is_negative; /* the scalar */
    double self, factor;
    double self_ceiling, factor_ceiling;
    double smallest_normal;
} scale;

static int floor_divide(int value, int divisor) {
    return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
}

static scale scale_for(const aclop_operand_plan *plan, double scalar) {
    const aclop_dtype dtype = plan->request->dtype;
    const int top = aclop_dtypes[dtype].max_exponent - 1;
    int size = 0; /* the scalar is below 2 to this power */
    if (fabs(scalar) <= DBL_MAX) {
        (void)frexp(scalar, &size);
    }
    const int room = top - (int)aclop_max(size, 0);
    const int ceiling = (int)aclop_min(room, floor_divide(room, plan->factors));
    const int factor = (int)aclop_min(-size / plan->factors, ceiling - 2);
    const int self = (int)aclop_max(factor * plan->factors + size, 4 - top);
    return (scale){.dtype = dtype,
                   .is_negative = scalar < 0,
                   .self = ldexp(1, self),
                   .factor = ldexp(1, factor),
                   .self_ceiling = ldexp(1, top - 1),
                   .factor_ceiling = ldexp(1, ceiling),
                   .smallest_normal = ldexp(1, 1 - top)};
}

static aclop_band float_self(const scale *sizes, role part) {
    const aclop_dtype dtype = sizes->dtype;
    const double ceiling = sizes->self_ceiling;
    const double tiny = sizes->smallest_normal;
    switch (part) {
    case WIDE: return aclop_floats_between(dtype, 16, ceiling, ceiling);
    case SUBNORMAL_SELF: return aclop_with_sign(aclop_subnormals(dtype), false);
    case SUBNORMAL_DIFFERENCE:
        return aclop_with_sign(aclop_floats_between(dtype, 1.5 * tiny, 2 * tiny, ceiling), false);
    case SUBNORMAL_FACTOR:
    case ZEROS: return aclop_zeros;
    case OVERFLOW_UP:
    case OVERFLOW_DOWN: return aclop_with_sign(aclop_largest_floats(dtype), part == OVERFLOW_DOWN);
    case NAN_SELF: return aclop_quiet_nan(dtype);
    case INFINITE_SELF: return aclop_infinities(dtype);
    default: return aclop_floats_between(dtype, sizes->self / 4, sizes->self * 4, ceiling);
    }
}

/* Where the product's sign matters, the first factor sets it and the other is positive. */
static aclop_band float_factor(const scale *sizes, role part, bool is_first, bool is_last) {
    const aclop_dtype dtype = sizes->dtype;
    const double ceiling = sizes->factor_ceiling;
    const double tiny = sizes->smallest_normal;
    const bool raises = is_first && sizes->is_negative;
    const bool lowers = is_first && !sizes->is_negative;
    aclop_band usual = aclop_floats_between(dtype, sizes->factor / 2, sizes->factor * 4, ceiling);
    switch (part) {
    case SHORT_FACTORS: usual.cleared = UINT64_MAX >> (64 + 3 - aclop_dtypes[dtype].digits); break;
    case WIDE: return aclop_floats_between(dtype, 4, ceiling, ceiling);
    case SUBNORMAL_SELF:
    case ZEROS: return is_first ? aclop_zeros : usual;
    case SUBNORMAL_FACTOR:
        return aclop_with_sign(is_first ? aclop_subnormals(dtype)
                                        : aclop_floats_between(dtype, 16, 64, ceiling),
                               raises);
    case SUBNORMAL_DIFFERENCE:
        return aclop_with_sign(is_first ? aclop_floats_between(dtype, tiny, 1.25 * tiny, ceiling)
                                        : aclop_floats_between(dtype, 1, 1.125, ceiling),
                               lowers);
    case OVERFLOW_UP:
    case OVERFLOW_DOWN:
        return aclop_with_sign(aclop_floats_between(dtype, ceiling / 2, ceiling, 8 * ceiling),
                               part == OVERFLOW_UP ? raises : lowers);
    case NAN_FIRST_FACTOR: return is_first ? aclop_quiet_nan(dtype) : usual;
    case NAN_LAST_FACTOR: return is_last ? aclop_quiet_nan(dtype) : usual;
    case INFINITE_FACTOR: return is_first ? aclop_infinities(dtype) : usual;
    default: break;
    }
    return usual;
}

static aclop_band float_band(const aclop_operand_plan *plan, double scalar, role part) {
    const scale sizes = scale_for(plan, scalar);
    return plan->operand == 0
               ? float_self(&sizes, part)
               : float_factor(&sizes, part, plan->operand == 1, plan->operand == plan->factors);
}

/* Products stay within half of the dtype's range, as self does unless the sum is to overflow. */
static aclop_band integer_band(const aclop_operand_plan *plan, double scalar, role part) {
    const aclop_dtype dtype = plan->request->dtype;
    const uint64_t highest = aclop_highest(dtype);
    const double room = ldexp(0.5 - 0x1p-53, aclop_dtypes[dtype].digits) / fmax(1, fabs(scalar));
    const uint64_t most = (uint64_t)(plan->factors == 2 ? sqrt(room) : room);
    const uint64_t limit = plan->operand == 0 ? highest / 2 : most + (most == 0);
    const bool overflows =
        part == OVERFLOW_UP || (part == OVERFLOW_DOWN && aclop_dtypes[dtype].is_signed);
    if (overflows) {
        const bool is_down = part == OVERFLOW_DOWN;
        return plan->operand == 0
                   ? aclop_with_sign(aclop_integers_between(dtype, highest, highest + is_down),
                                     is_down)
                   : aclop_with_sign(aclop_integers_between(dtype, limit / 2 + 1, limit),
                                     plan->operand == 1 && aclop_dtypes[dtype].is_signed &&
                                         is_down != (scalar < 0));
    }
    if (part == ZEROS && plan->operand <= 1) {
        return aclop_zeros;
    }
    return aclop_integers_between(dtype, 1, part == ORDINARY && limit > 1000 ? 1000 : limit);
}

void aclop_mix_for_sum(const aclop_operand_plan *plan, aclop_palette *palette) {
    const aclop_scalar given = plan->request->scalar;
    const double scalar = given.kind == ACLOP_SCALAR_INT ? (double)given.as.integer : given.as.real;
    for (int slot = 0; slot < ACLOP_ROLES; slot++) {
        palette->bands[slot] = (aclop_is_float(palette->dtype) ? float_band : integer_band)(
            plan, scalar, role_at(plan, slot));
    }
}
