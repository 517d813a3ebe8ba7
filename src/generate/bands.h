/* Each operator's choice of values, and the bands that the choices are made from. */
#ifndef ACLOP_GENERATE_BANDS_H
#define ACLOP_GENERATE_BANDS_H

#include "generate/palette.h"

typedef struct aclop_operand_plan {
    const aclop_input_request *request;
    int operand;
    int factors; /* the operands after self */
    /* If so, a step would turn an infinity or NaN into a number that later steps go on to use. */
    bool saturates;
    bool wraps_indices;
} aclop_operand_plan;

/* These set the bands, and the ties and the dtype where they need to. Even roles are ordinary. */
void aclop_mix_for_sum(const aclop_operand_plan *plan, aclop_palette *palette);
void aclop_mix_for_round(const aclop_operand_plan *plan, aclop_palette *palette);
void aclop_mix_for_gather(const aclop_operand_plan *plan, aclop_palette *palette);

/* The bits of the float that is nearest to value. */
uint64_t aclop_nearest_bits(aclop_dtype dtype, double value);

/* Floats of either sign, with magnitudes from low up to but not including high. The band moves
 * down as far as it must to stay below the ceiling. */
aclop_band aclop_floats_between(aclop_dtype dtype, double low, double high, double ceiling);

/* Integers with magnitudes from low to high, or just high if that is less, and of either sign if
 * the dtype has one. */
aclop_band aclop_integers_between(aclop_dtype dtype, uint64_t low, uint64_t high);

aclop_band aclop_subnormals(aclop_dtype dtype);
aclop_band aclop_infinities(aclop_dtype dtype);
aclop_band aclop_quiet_nan(aclop_dtype dtype);

/* The four largest finite magnitudes of a float dtype. */
aclop_band aclop_largest_floats(aclop_dtype dtype);

static const aclop_band aclop_zeros = {.span = 1, .sign = ACLOP_EITHER};

static inline aclop_band aclop_with_sign(aclop_band band, bool is_negative) {
    band.sign = is_negative ? ACLOP_MINUS : ACLOP_PLUS;
    return band;
}

#endif
