#include "generate/palette.h"

#include "call/profile.h"
#include "generate/bands.h"
#include "generate/random.h"
#include "numeric/dtype.h"
#include "ops/operators.h"
#include "platform/isa.h"

void aclop_mix_palette(const aclop_input_request *request, const aclop_options *options,
                       int operand, aclop_palette *palette) {
    const aclop_operator *op = aclop_operator_named(request->op);
    const aclop_operand_plan plan = {.request = request,
                                     .operand = operand,
                                     .factors = op->input_count - 1,
                                     .saturates =
                                         aclop_is_half(request->dtype) && aclop_saturates(options),
                                     .wraps_indices = !aclop_profile_of(options)->negative_index};
    *palette = (aclop_palette){.dtype = request->dtype,
                               .order_state = aclop_random(request->seed, 2),
                               .state = aclop_random(request->seed, 3 + (uint64_t)operand)};
    if (op == &aclop_operators[ACLOP_GATHER]) {
        aclop_mix_for_gather(&plan, palette);
    } else if (op == &aclop_operators[ACLOP_ROUND]) {
        aclop_mix_for_round(&plan, palette);
    } else {
        aclop_mix_for_sum(&plan, palette);
    }
}

/* The bands, laid out so that a loop over the roles vectorises. */
typedef struct columns {
    uint64_t first[ACLOP_ROLES], span[ACLOP_ROLES], cleared[ACLOP_ROLES], sign[ACLOP_ROLES];
    uint8_t tie_roles[ACLOP_ROLES];
    int tie_role_count;
} columns;

/* Each group steps through the roles from its own start by its own odd stride, so that no role has
 * a period. The first group takes them in order, which gives a tiny tensor the ones that matter. */
ACLOP_INLINE void draw_group(const aclop_palette *palette, const columns *bands, uint64_t group,
                             uint64_t sign_bit, uint64_t *elements) {
    const uint64_t order = group == 0 ? 0 : aclop_random(palette->order_state, group);
    const uint64_t stride = order | 1;
    const uint64_t inverse = stride * (2 - stride * stride); /* modulo 64 */
    uint64_t places[ACLOP_ROLES], values[ACLOP_ROLES], negated[ACLOP_ROLES];
    ACLOP_VECTORISE
    for (uint64_t role = 0; role < ACLOP_ROLES; role++) {
        places[role] = ((uint32_t)role - (uint32_t)(order >> 32)) * (uint32_t)inverse % ACLOP_ROLES;
        const uint64_t random = aclop_random(palette->state, group * ACLOP_ROLES + places[role]);
        const uint64_t drawn = bands->first[role] + aclop_random_below(random, bands->span[role]);
        values[role] = drawn & ~bands->cleared[role];
        negated[role] = 0 - ((bands->sign[role] | (bands->sign[role] >> 1 & random)) & 1);
    }
    for (int i = 0; i < bands->tie_role_count; i++) {
        values[bands->tie_roles[i]] = palette->ties[values[bands->tie_roles[i]]];
    }
    ACLOP_VECTORISE
    for (int role = 0; role < ACLOP_ROLES; role++) {
        values[role] = sign_bit ? values[role] | (sign_bit & negated[role])
                                : (values[role] ^ negated[role]) - negated[role];
    }
    for (int role = 0; role < ACLOP_ROLES; role++) {
        elements[places[role]] = values[role];
    }
}

ACLOP_INLINE void draw_groups(const aclop_palette *palette, int64_t first, int64_t count,
                              uint64_t *batch) {
    const uint64_t sign_bit = aclop_is_float(palette->dtype) ? aclop_sign_bit(palette->dtype) : 0;
    columns bands = {.tie_role_count = 0};
    for (int role = 0; role < ACLOP_ROLES; role++) {
        bands.first[role] = palette->bands[role].first;
        bands.span[role] = palette->bands[role].span;
        bands.cleared[role] = palette->bands[role].cleared;
        bands.sign[role] = palette->bands[role].sign;
        bands.tie_roles[bands.tie_role_count] = (uint8_t)role;
        bands.tie_role_count += palette->bands[role].is_tie;
    }
    for (int64_t done = 0; done < count; done += ACLOP_ROLES) {
        draw_group(palette, &bands, (uint64_t)(first + done) / ACLOP_ROLES, sign_bit, batch + done);
    }
}

_Static_assert(ACLOP_FILL_BATCH % ACLOP_ROLES == 0, "a batch holds whole groups");

ACLOP_PER_ISA(drawers, (const void *palette, int64_t first, int64_t count, uint64_t *batch),
              draw_groups(palette, first, count, batch));

aclop_sequence aclop_sequence_of(const aclop_palette *palette) {
    return (aclop_sequence){drawers[aclop_isa_in_use()], palette, false};
}
