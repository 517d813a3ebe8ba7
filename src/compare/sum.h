/* Sums over a batch, in a fixed order that vectorises, so that every machine gets the same bits. */
#ifndef ACLOP_COMPARE_SUM_H
#define ACLOP_COMPARE_SUM_H

#include "base/bits.h"
#include "compare/batch.h"

#include <math.h>

/* Adds the second half of 2 * half terms to the first. */
ACLOP_INLINE void aclop_fold(double *terms, int64_t half) {
    for (int64_t i = 0; i < half; i++) {
        terms[i] += terms[i + half];
    }
}

ACLOP_INLINE double aclop_term(const void *a, const void *b, bool product, int64_t i) {
    return product ? aclop_load_f64(a, i) * aclop_load_f64(b, i) : aclop_load_f64(a, i);
}

ACLOP_INLINE double aclop_sum_terms(const void *a, const void *b, bool product) {
    enum { LANES = 32 };
    double sums[LANES];
    for (int64_t lane = 0; lane < LANES; lane++) {
        double sum = aclop_term(a, b, product, lane);
        for (int64_t row = 1; row < ACLOP_BATCH / LANES; row++) {
            sum += aclop_term(a, b, product, row * LANES + lane);
        }
        sums[lane] = sum;
    }
    aclop_fold(sums, 16);
    aclop_fold(sums, 8);
    aclop_fold(sums, 4);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* Each array holds ACLOP_BATCH doubles, at any alignment. */
ACLOP_INLINE double aclop_batch_sum(const void *a) {
    return aclop_sum_terms(a, a, false);
}

ACLOP_INLINE double aclop_batch_dot(const void *a, const void *b) {
    return aclop_sum_terms(a, b, true);
}

/* Scales values into a whole batch, with zeros for those that are missing or not finite. */
ACLOP_INLINE void aclop_batch_clean(const void *values, int64_t length, double scale,
                                    double *cleaned) {
    for (int64_t i = 0; i < length; i++) {
        const double value = aclop_load_f64(values, i);
        cleaned[i] = fabs(value) <= DBL_MAX ? value * scale : 0;
    }
    memset(cleaned + length, 0, (size_t)(ACLOP_BATCH - length) * sizeof *cleaned);
}

#endif
