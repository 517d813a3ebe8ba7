/* Most elements are ordinary, and are bounded in a loop that vectorises. The rest go one at a time:
 * as plain doubles where those cannot overflow or underflow, and otherwise as precise numbers. */
#include "check/bounds/bounds.h"

#include "check/bounds/formulas.h"
#include "platform/isa.h"

ACLOP_INLINE element element_at(const aclop_ranges *ranges, int i, bool ordinary) {
    return (element){ordinary, ranges->operands[0][i], ranges->operands[1][i],
                     ranges->operands[2][i]};
}

typedef enum part { MULTIPLY, COMPLETE, LAST_STEP } part;

/* Whatever the formula would branch on is a constant here. */
ACLOP_INLINE void bound_part(part which, aclop_terms k, int row, double scalar_sign, int count,
                             aclop_ranges *restrict ranges) {
    k.row = row;
    k.half = 0;
    k.scalar_sign = scalar_sign;
    k.scalar = (aclop_interval){k.scalar.low, k.scalar.high, .finite = true};
    k.reciprocal = (aclop_interval){k.reciprocal.low, k.reciprocal.high, .finite = true};
    ACLOP_INDEPENDENT
    for (int i = 0; i < aclop_in_whole_vectors(count); i++) {
        const element in = element_at(ranges, i, true);
        const aclop_interval so_far = {plain(ranges->least[i]), plain(ranges->greatest[i]),
                                       .finite = true};
        const aclop_interval x = which == MULTIPLY   ? multiply(false, &k, in)
                                 : which == COMPLETE ? complete(false, &k, in, so_far)
                                                     : last_step(false, &k, so_far);
        ranges->least[i] = x.low.head;
        ranges->greatest[i] = x.high.head;
    }
}

ACLOP_INLINE void bound_formula(const aclop_terms *k, int row, double scalar_sign, int count,
                                aclop_ranges *ranges) {
    bound_part(MULTIPLY, *k, row, scalar_sign, count, ranges);
    bound_part(COMPLETE, *k, row, scalar_sign, count, ranges);
}

ACLOP_INLINE void bound_all(const aclop_terms *k, int count, aclop_ranges *ranges) {
    if (k->row == ACLOP_ADDCMUL) {
        bound_formula(k, ACLOP_ADDCMUL, k->scalar_sign, count, ranges);
    } else if (k->row == ACLOP_ADD_RELU) {
        bound_formula(k, ACLOP_ADD_RELU, k->scalar_sign, count, ranges);
    } else if (k->row == ACLOP_ROUND && k->scalar_sign > 0) {
        bound_formula(k, ACLOP_ROUND, 1, count, ranges);
    } else if (k->row == ACLOP_ROUND) {
        bound_formula(k, ACLOP_ROUND, -1, count, ranges);
    } else {
        bound_formula(k, ACLOP_COPY, 1, count, ranges);
    }
    bound_part(LAST_STEP, *k, ACLOP_COPY, 1, count, ranges);
}

/* Clears the marks of the ordinary elements. */
ACLOP_INLINE void clear_ordinary(double limit, int count, const aclop_ranges *restrict ranges,
                                 uint8_t *restrict left) {
    for (int i = 0; i < aclop_in_whole_vectors(count); i++) {
        const bool ordinary = aclop_are_ordinary(limit, ranges->operands[0][i],
                                                 ranges->operands[1][i], ranges->operands[2][i]);
        left[i] = ordinary ? 0 : left[i];
    }
}

/* An end beyond the dtype's range allows an infinity. */
ACLOP_INLINE void split_off_overflows(double largest, int first, int end, aclop_ranges *ranges) {
    for (int i = first; i < end; i++) {
        const bool above = ranges->greatest[i] > largest;
        const bool below = ranges->least[i] < -largest;
        ranges->specials[i] =
            (uint8_t)(above * ACLOP_ALLOWS_INFINITY | below * ACLOP_ALLOWS_MINUS_INFINITY);
        ranges->greatest[i] = above ? largest : ranges->greatest[i];
        ranges->least[i] = below ? -largest : ranges->least[i];
    }
}

ACLOP_PER_ISA(bound_ordinary,
              (const aclop_terms *k, int count, aclop_ranges *ranges, uint8_t *left),
              bound_all(k, count, ranges),
              split_off_overflows(k->own.largest, 0, aclop_in_whole_vectors(count), ranges),
              clear_ordinary(k->ordinary_limit, count, ranges, left));

ACLOP_OUT_OF_LINE static void bound_one(const aclop_terms *k, int i, aclop_ranges *ranges) {
    const element in = element_at(ranges, i, false);
    const aclop_interval x =
        last_step(k->precise, k, complete(k->precise, k, in, multiply(k->precise, k, in)));
    ranges->least[i] = x.finite ? as_double(k->precise, x.low) : INFINITY;
    ranges->greatest[i] = x.finite ? as_double(k->precise, x.high) : -INFINITY;
    split_off_overflows(k->own.largest, i, i + 1, ranges);
    ranges->specials[i] |=
        (uint8_t)(x.infinity * ACLOP_ALLOWS_INFINITY |
                  x.minus_infinity * ACLOP_ALLOWS_MINUS_INFINITY | x.nan * ACLOP_ALLOWS_NAN);
}

static bool is_tame(const aclop_ranges *ranges, int i) {
    bool tame = true;
    for (int operand = 0; operand < ACLOP_MAX_INPUTS; operand++) {
        const double x = ranges->operands[operand][i];
        tame &= !isfinite(x) || aclop_is_tame(x, ACLOP_TAME);
    }
    return tame;
}

void aclop_begin_bounds(const aclop_arithmetic *arithmetic, aclop_bounds *bounds) {
    bounds->precise = aclop_precise_terms(arithmetic);
    bounds->quick = aclop_plain_terms(bounds->precise);
}

static void bound_packed(aclop_bounds *bounds, int count) {
    aclop_ranges *packed = &bounds->packed;
    uint8_t left[ACLOP_JUDGED];
    memset(left, 1, sizeof left);
    if (count > 0 && bounds->quick.ordinary_limit > 0) {
        bound_ordinary[aclop_isa_in_use()](&bounds->quick, count, packed, left);
    }
    for (int i = 0; i < count; i++) {
        if (left[i]) {
            bound_one(is_tame(packed, i) ? &bounds->quick : &bounds->precise, i, packed);
        }
    }
}

void aclop_bound(aclop_bounds *bounds, const uint8_t *wanted, const double *dump, int count) {
    aclop_ranges *all = &bounds->all;
    aclop_ranges *packed = &bounds->packed;
    uint8_t left[ACLOP_JUDGED] = {0};
    memcpy(left, wanted, (size_t)count);
    if (dump) {
        aclop_estimate(&bounds->quick, dump, count, all, left);
    }
    uint16_t places[ACLOP_JUDGED + 1];
    int needed = 0;

    for (int group = 0; group < count; group += 8) {
        for (int i = group; aclop_load_u64(left, group / 8) != 0 && i < group + 8; i++) {
            places[needed] = (uint16_t)i;
            needed += left[i];
        }
    }
    for (int i = 0; i < needed; i++) {
        for (int operand = 0; operand < ACLOP_MAX_INPUTS; operand++) {
            packed->operands[operand][i] = all->operands[operand][places[i]];
        }
    }
    bound_packed(bounds, needed);
    for (int i = 0; i < needed; i++) {
        all->least[places[i]] = packed->least[i];
        all->greatest[places[i]] = packed->greatest[i];
        all->specials[places[i]] = packed->specials[i];
    }
}

void aclop_bound_precisely(aclop_bounds *bounds, int i) {
    bound_one(&bounds->precise, i, &bounds->all);
}
