#include "generate/palette.h"

#include "base/integers.h"
#include "call/profile.h"
#include "generate/bands.h"
#include "generate/random.h"
#include "numeric/dtype.h"
#include "ops/operators.h"

void aclop_mix_palette(const aclop_input_request *request, const aclop_options *options,
                       int operand, aclop_palette *palette) {
    const aclop_operator *op = aclop_operator_named(request->op);
    const bool is_half = aclop_is_float(request->dtype) && aclop_size_of(request->dtype) == 2;
    const aclop_operand_plan plan = {.request = request,
                                     .operand = operand,
                                     .factors = op->input_count - 1,
                                     .saturates = is_half && aclop_saturates(options),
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

static uint64_t draw_one(const aclop_palette *palette, const aclop_band *band, uint64_t random,
                         uint64_t sign_bit) {
    const uint64_t drawn = band->first + aclop_random_below(random, band->span);
    const uint64_t magnitude = band->is_tie ? palette->ties[drawn] : drawn & ~band->cleared;
    const uint64_t negate = 0 - ((band->sign | (band->sign >> 1 & random)) & 1);
    return sign_bit ? magnitude | (sign_bit & negate) : (magnitude ^ negate) - negate;
}

/* Each group steps through the roles from its own start by its own odd stride, so that no role has
 * a period. The first group takes them in order, which gives a tiny tensor the ones that matter. */
static void draw(const void *context, int64_t first, int64_t count, uint64_t *batch) {
    const aclop_palette *palette = context;
    const uint64_t sign_bit = aclop_is_float(palette->dtype) ? aclop_sign_bit(palette->dtype) : 0;
    for (int64_t i = 0; i < count;) {
        const uint64_t group = (uint64_t)(first + i) / ACLOP_ROLES;
        const uint64_t order = group == 0 ? 0 : aclop_random(palette->order_state, group);
        const int64_t end = aclop_min(count, (int64_t)(group + 1) * ACLOP_ROLES - first);
        for (; i < end; i++) {
            const uint64_t position = (uint64_t)(first + i);
            const uint64_t role = (position * (order | 1) + (order >> 32)) % ACLOP_ROLES;
            batch[i] = draw_one(palette, &palette->bands[role],
                                aclop_random(palette->state, position), sign_bit);
        }
    }
}

aclop_sequence aclop_sequence_of(const aclop_palette *palette) {
    return (aclop_sequence){draw, palette, false};
}
