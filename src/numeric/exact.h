/* What rounding loses from a sum or a product of doubles, exactly, and fma built from that. */
#ifndef ACLOP_NUMERIC_EXACT_H
#define ACLOP_NUMERIC_EXACT_H

#include "base/bits.h"

#include <math.h>

/* sum is the double nearest to a + b. */
ACLOP_INLINE double aclop_lost_in_sum(double a, double b, double sum) {
    const double b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

/* x to 26 bits, so that products of such halves are exact. */
ACLOP_INLINE double aclop_upper_half(double x) {
    const double lifted = x * (0x1p27 + 1);
    return lifted - (lifted - x);
}

/* product is the double nearest to a * b. All three are far from the ends of the range. */
ACLOP_INLINE double aclop_lost_in_product(double a, double b, double product) {
    const double a_high = aclop_upper_half(a);
    const double b_high = aclop_upper_half(b);
    const double a_low = a - a_high;
    const double b_low = b - b_high;
    return (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low;
}

/* a + b rounded to odd, which keeps enough of a trace for a later rounding to be the only one. */
ACLOP_INLINE double aclop_odd_sum(double a, double b) {
    const double sum = a + b;
    const double lost = aclop_lost_in_sum(a, b, sum);
    const uint64_t bits = aclop_f64_bits(sum);
    const uint64_t rounded_away = (bits ^ aclop_f64_bits(lost)) >> 63;
    return fabs(lost) > 0 ? aclop_f64_of_bits((bits - rounded_away) | 1) : sum;
}

/* a * b + c, rounded once. Where there is no instruction for it, MinGW's fma rounds wrongly, and
 * musl's can lose the sign of a zero. */
double aclop_soft_fma(double a, double b, double c);

#endif
