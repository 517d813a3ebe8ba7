/* The one pass over a pair, which threads may share. */
#ifndef ACLOP_COMPARE_SURVEY_H
#define ACLOP_COMPARE_SURVEY_H

#include "compare/marks.h"
#include "compare/moments.h"

#include <aclop/options.h>

typedef struct aclop_leader {
    uint64_t key;
    int64_t position;
} aclop_leader;

/* Puts the entry in its place among `count` leaders, if it has one: the largest key comes first,
 * and in a tie the earliest. A key of 0 is an empty place. */
void aclop_place_leader(aclop_leader *leaders, int count, aclop_leader entry);

/* An element's key among the failures. -0 can fail with an error of 0. */
static inline uint64_t aclop_failure_key(uint64_t absolute_key, uint64_t word, int64_t bit) {
    return aclop_only_if((word & aclop_mark_at[bit]) != 0, absolute_key | (absolute_key == 0));
}

/* Leaders are whole batches. Only those few are later searched for the elements themselves, so a
 * comparison that fails costs no more than one that passes. */
typedef struct aclop_tally {
    aclop_spread failures;
    int64_t different;
    int64_t at_least[ACLOP_ULP_BUCKETS]; /* elements in each bucket but the first, or beyond it */
    int64_t infinitely_relative;
    bool fails_infinitely; /* a failing element is among those */
    double relative_sum;   /* of the finite errors */
    double passing_sum;    /* of those that pass, if the rule limits their mean */
    aclop_moments moments;
    aclop_leader largest[ACLOP_RANKINGS];
    aclop_leader worst[ACLOP_WORST_COUNT];
} aclop_tally;

/* Whether no batch needs measuring. */
bool aclop_is_identical(const aclop_pair *pair, const aclop_options *options);

/* If `failures` is not NULL, it gets the marks. The bits do not depend on the threads. */
aclop_tally aclop_survey(const aclop_pair *pair, uint64_t *failures, const aclop_options *options);

#endif
