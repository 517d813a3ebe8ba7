/* A shortcut for sums of products. One evaluation in doubles settles most elements: the dump either
 * has its result, or lies further from it than all the roundings together could reach. */
#include "check/bounds/bounds.h"

#include "check/bounds/interval.h"
#include "ops/operators.h"
#include "platform/isa.h"

ACLOP_INLINE void estimate(aclop_terms k, const double *restrict dump, int count,
                           aclop_ranges *restrict ranges, uint8_t *restrict marks) {
    const double absent_factor = k.row == ACLOP_ADD_RELU; /* it is loaded as 0 */
    const double v = k.scalar.high.head;
    /* The scalar's own spread, and two steps of about half a last place each, both there and here.
     */
    const double relative = (v - k.scalar.low.head) + 1.125 * (k.own.epsilon + DBL_EPSILON) * v;
    const double subnormal = fmax(k.own.least_normal * k.own.epsilon, 1 / ACLOP_TAME);
    const double last_cast = (aclop_is_directed(k.cast_mode) ? 1.01 : 0.51) * k.own.epsilon;
    for (int i = 0; i < aclop_in_whole_vectors(count); i++) {
        const double s = ranges->operands[0][i];
        const double a = ranges->operands[1][i];
        const double b = ranges->operands[2][i] + absent_factor;
        const double total = s + a * b * k.usual_scalar;
        const double centre = total > k.relu_floor ? total : k.relu_floor;
        const double result = cast(false, plain(centre), k.own, k.cast_mode).head;
        const double spread = fabs(a * b) * relative + (fabs(a) + fabs(b) + v + 1) * subnormal +
                              fabs(centre) * DBL_EPSILON;
        const double reach = spread + binade(fabs(centre) + spread, k.own) * last_cast;
        const int settled = aclop_are_ordinary(k.ordinary_limit, s, a, b) &
                            (fabs(centre) + reach < k.own.largest) &
                            ((dump[i] == result) | !(fabs(dump[i] - centre) <= reach));
        ranges->least[i] = ranges->greatest[i] = result;
        ranges->specials[i] = 0;
        marks[i] = settled ? 0 : marks[i];
    }
}

ACLOP_PER_ISA(estimators,
              (const aclop_terms *k, const double *dump, int count, aclop_ranges *ranges,
               uint8_t *marks),
              estimate(*k, dump, count, ranges, marks));

void aclop_estimate(const aclop_terms *terms, const double *dump, int count, aclop_ranges *ranges,
                    uint8_t *marks) {
    const bool is_sum = terms->row == ACLOP_ADDCMUL || terms->row == ACLOP_ADD_RELU;
    const bool is_sound = terms->product.digits == DBL_MANT_DIG && terms->flushed_below == 0;
    if (is_sum && is_sound && terms->ordinary_limit > 0) {
        estimators[aclop_isa_in_use()](terms, dump, count, ranges, marks);
    }
}
