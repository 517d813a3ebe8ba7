/* Looking at a pair's failures again, in any order. Unless the pair has marks, that means measuring
 * batches once more, since a comparison allocates nothing. */
#ifndef ACLOP_COMPARE_FAILURES_H
#define ACLOP_COMPARE_FAILURES_H

#include "compare/batch.h"
#include "compare/marks.h"

typedef struct aclop_failures {
    const aclop_pair *pair;
    aclop_spread all;
    aclop_batch *batch;
    int64_t loaded; /* the start of the batch whose marks that holds, or -1 */
} aclop_failures;

/* The marks of the 64 positions from `base`, a multiple of 64 below the count. */
uint64_t aclop_failures_word(aclop_failures *failures, int64_t base);

static inline bool aclop_fails_at(aclop_failures *failures, int64_t position) {
    return aclop_failures_word(failures, position - position % 64) >> position % 64 & 1;
}

/* The first failure at or after `from`, which is not past the last. */
int64_t aclop_next_failure(aclop_failures *failures, int64_t from);

/* The failures in [from, end), which may reach outside the tensor. */
aclop_spread aclop_failures_within(aclop_failures *failures, int64_t from, int64_t end);

/* Chances are products, never logarithms, so that every machine draws the same conclusion. */
double aclop_power(double base, int64_t exponent);

/* The chance that `count` of the `places`, drawn at random, include none of `avoided` given ones.
 * It may be 0 in place of a tiny one. */
double aclop_chance_of_avoiding(int64_t count, int64_t places, int64_t avoided);

/* Whether `count` failures, strewn evenly over `places`, could leave a gap of that length. */
bool aclop_gap_is_likely(int64_t count, int64_t places, int64_t length);

#endif
