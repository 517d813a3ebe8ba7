/* Sums of squares and products, for the cosine. NaN and infinities count as 0. */
#ifndef ACLOP_COMPARE_MOMENTS_H
#define ACLOP_COMPARE_MOMENTS_H

#include "compare/batch.h"

typedef struct aclop_moments {
    double actual_squares, expected_squares, products;
} aclop_moments;

/* Adds a batch's widened values. */
void aclop_moments_add(aclop_moments *moments, const aclop_batch_inputs *inputs);
void aclop_moments_join(aclop_moments *moments, aclop_moments later);

/* Takes the moments of the whole pair, and sums them again if a square left double's range. */
double aclop_cosine(aclop_moments moments, const aclop_pair *pair, aclop_batch *batch);

#endif
