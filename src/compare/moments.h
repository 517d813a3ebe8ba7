/* Sums of squares and products, for the RMS and the cosine. NaN and infinities count as 0. */
#ifndef ACLOP_COMPARE_MOMENTS_H
#define ACLOP_COMPARE_MOMENTS_H

#include "compare/batch.h"

typedef struct aclop_moments {
    double actual_scale, expected_scale; /* powers of two that the values are multiplied by */
    double actual_squares, expected_squares, products;
    int64_t finite_expected;
} aclop_moments;

#define ACLOP_NO_MOMENTS ((aclop_moments){.actual_scale = 1, .expected_scale = 1})

/* Adds up to a batch of doubles from each side, at any alignment. */
void aclop_moments_add(aclop_moments *moments, const void *actual, const void *expected,
                       int64_t length);

/* Adds the pair's elements from `first` up to `end`. Its two tensors may be the same. */
void aclop_moments_add_range(aclop_moments *moments, const aclop_pair *pair, int64_t first,
                             int64_t end);

/* These take the moments of the whole pair, and sum them again if a square left double's range. */
double aclop_expected_rms(aclop_moments moments, const aclop_pair *pair);
double aclop_cosine(aclop_moments moments, const aclop_pair *pair);

#endif
