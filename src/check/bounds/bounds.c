/* Most elements are ordinary, and are bounded in a loop that vectorises. The rest go one at a time:
 * as plain doubles where those cannot overflow or underflow, and otherwise as precise numbers. */
#include "check/bounds/bounds.h"

#include "check/bounds/formulas.h"
#include "platform/isa.h"

/* Sizes whose products are far from the ends of a double's range. */
static const double tame_operand = 0x1p250;

ACLOP_INLINE int is_within(double x, double least, double most) {
    return (x == 0) | ((fabs(x) >= least) & (fabs(x) <= most));
}

/* Operands up to this size overflow no step that counts. */
static double ordinary_limit(const aclop_terms *k) {
    const double ceiling = k->own_overflow_counts ? k->own.largest : k->wider.largest;
    const double room = ceiling / 2 / fmax(1, k->scalar.high.head);
    return fmin(tame_operand, fmin(room, sqrt(room)));
}

/* A loop of this length needs no second copy of its body for a remainder. */
ACLOP_INLINE int in_whole_vectors(int count) {
    return (count + 15) & -16;
}

ACLOP_INLINE void bound_each(aclop_terms k, int row, double scalar_sign, int count,
                             aclop_bounds *restrict bounds) {
    k.row = row;
k.half = 0;
    k.scalar_sign = scalar_sign;
    k.scalar = (aclop_interval){k.scalar.low, k.scalar.high, .finite = true};
    k.reciprocal = (aclop_interval){k.reciprocal.low, k.reciprocal.high, .finite = true};
    ACLOP_INDEPENDENT
    for (int i = 0; i < in_whole_vectors(count); i++) {
        const aclop_interval x = bound_element(false, true, &k, bounds->operands[0][i],
                                               bounds->operands[1][i], bounds->operands[2][i]);
        bounds->least[i] = x.low.head;
        bounds->greatest[i] = x.high.head;
    }
}

/* Each formula gets a loop of its own, with no branch in it. */
ACLOP_INLINE void bound_all(const aclop_terms *k, int count, aclop_bounds *bounds) {
    if (k->row == ACLOP_ADDCMUL) {
        bound_each(*k, ACLOP_ADDCMUL, k->scalar_sign, count, bounds);
    } else if (k->row == ACLOP_ADD_RELU) {
        bound_each(*k, ACLOP_ADD_RELU, k->scalar_sign, count, bounds);
    } else if (k->row == ACLOP_ROUND && k->scalar_sign > 0) {
        bound_each(*k, ACLOP_ROUND, 1, count, bounds);
    } else if (k->row == ACLOP_ROUND) {
        bound_each(*k, ACLOP_ROUND, -1, count, bounds);
    } else {
        bound_each(*k, ACLOP_COPY, 1, count, bounds);
    }
}

/* Clears the marks of the ordinary elements. */
ACLOP_INLINE void clear_ordinary(double limit, int count, const aclop_bounds *restrict bounds,
                                 uint8_t *restrict left) {
    for (int i = 0; i < count; i++) {
        const bool ordinary = is_within(bounds->operands[0][i], 1 / tame_operand, limit) &
                              is_within(bounds->operands[1][i], 1 / tame_operand, limit) &
                              is_within(bounds->operands[2][i], 1 / tame_operand, limit);
        left[i] = ordinary ? 0 : left[i];
    }
}

/* An end beyond the dtype's range allows an infinity. */
ACLOP_INLINE void split_off_overflows(double largest, int first, int end, aclop_bounds *bounds) {
    for (int i = first; i < end; i++) {
        const bool above = bounds->greatest[i] > largest;
        const bool below = bounds->least[i] < -largest;
        bounds->specials[i] =
            (uint8_t)(above * ACLOP_ALLOWS_INFINITY | below * ACLOP_ALLOWS_MINUS_INFINITY);
        bounds->greatest[i] = above ? largest : bounds->greatest[i];
        bounds->least[i] = below ? -largest : bounds->least[i];
    }
}

ACLOP_PER_ISA(bound_ordinary,
              (const aclop_terms *k, int count, aclop_bounds *bounds, uint8_t *left),
              bound_all(k, count, bounds), split_off_overflows(k->own.largest, 0, count, bounds),
              clear_ordinary(ordinary_limit(k), count, bounds, left));

ACLOP_OUT_OF_LINE static void bound_one(const aclop_terms *k, int i, aclop_bounds *bounds) {
    const aclop_interval x = bound_element(k->precise, false, k, bounds->operands[0][i],
                                           bounds->operands[1][i], bounds->operands[2][i]);
    bounds->least[i] = x.finite ? as_double(k->precise, x.low) : INFINITY;
    bounds->greatest[i] = x.finite ? as_double(k->precise, x.high) : -INFINITY;
    split_off_overflows(k->own.largest, i, i + 1, bounds);
    bounds->specials[i] |=
        (uint8_t)(x.infinity * ACLOP_ALLOWS_INFINITY |
                  x.minus_infinity * ACLOP_ALLOWS_MINUS_INFINITY | x.nan * ACLOP_ALLOWS_NAN);
}

static bool is_tame(const aclop_bounds *bounds, int i) {
    bool tame = true;
    for (int operand = 0; operand < ACLOP_MAX_INPUTS; operand++) {
        const double x = bounds->operands[operand][i];
        tame &= !isfinite(x) || is_within(x, 1 / tame_operand, tame_operand);
    }
    return tame;
}

void aclop_begin_bounds(const aclop_arithmetic *arithmetic, aclop_bounds *bounds) {
    bounds->precise = aclop_precise_terms(arithmetic);
    bounds->quick = aclop_plain_terms(bounds->precise);
}

void aclop_bound(aclop_bounds *bounds, const uint8_t *wanted, int count) {
    uint8_t left[ACLOP_JUDGED];
    memcpy(left, wanted, (size_t)count);
    if (!bounds->quick.precise && bounds->quick.half == 0) {
        bound_ordinary[aclop_isa_in_use()](&bounds->quick, count, bounds, left);
    }
    const uint8_t *next = memchr(left, 1, (size_t)count);
    for (int i = next ? (int)(next - left) : count; i < count; i++) {
        if (left[i]) {
            bound_one(is_tame(bounds, i) ? &bounds->quick : &bounds->precise, i, bounds);
        }
    }
}

void aclop_bound_precisely(aclop_bounds *bounds, int i) {
    bound_one(&bounds->precise, i, bounds);
}
