#include "compare/conclusion.h"

#include "compare/where.h"
#include "numeric/dtype.h"
#include "tensor/layout.h"

#include <math.h>

static void measure_from(aclop_batch *batch, const aclop_pair *pair, int64_t first) {
    (void)aclop_batch_read(batch, pair, first);
    aclop_batch_measure(batch, pair);
}

/* Leaves the batch that holds the position measured. Small tensors ask for the same one often. */
static void measure_at(aclop_batch *batch, const aclop_pair *pair, int64_t position) {
    const int64_t first = position - position % ACLOP_BATCH;
    if (batch->inputs.first != first) {
        measure_from(batch, pair, first);
    }
}

static aclop_difference describe(aclop_batch *batch, const aclop_pair *pair, int64_t position) {
    measure_at(batch, pair, position);
    const int64_t i = position % ACLOP_BATCH;
    aclop_difference difference = {.actual = aclop_load_f64(batch->inputs.actual_values, i),
                                   .expected = aclop_load_f64(batch->inputs.expected_values, i),
                                   .relative = aclop_load_f64(batch->keys[ACLOP_BY_RELATIVE], i),
                                   .ulps = batch->keys[ACLOP_BY_ULPS][i]};
    difference.absolute = aclop_dtype_is_float(pair->actual.tensor->dtype)
                              ? aclop_load_f64(batch->keys[ACLOP_BY_ABSOLUTE], i)
                              : (double)difference.ulps;
    aclop_coordinate_at(pair->actual.tensor, position, difference.coordinate);
    difference.actual_bits = aclop_bits_at(pair->actual.tensor, difference.coordinate);
    difference.expected_bits = aclop_bits_at(pair->expected.tensor, difference.coordinate);
    return difference;
}

static aclop_difference describe_largest(aclop_batch *batch, const aclop_pair *pair,
                                         const aclop_tally *tally, aclop_ranking ranking) {
    const aclop_leader leader = tally->largest[ranking];
    measure_at(batch, pair, leader.position);
    int64_t i = 0;
    while (i + 1 < batch->inputs.length && batch->keys[ranking][i] != leader.key) {
        i++;
    }
    return describe(batch, pair, leader.position + i);
}

/* The five worst elements lie in the five worst batches. */
static void list_failures(aclop_batch *batch, const aclop_pair *pair, const aclop_tally *tally,
                          aclop_comparison *comparison) {
    aclop_leader worst[ACLOP_WORST_COUNT] = {{0}};
    for (int place = 0; place < ACLOP_WORST_COUNT && tally->worst[place].key > 0; place++) {
        const int64_t first = tally->worst[place].position;
        measure_at(batch, pair, first);
        for (int64_t i = 0; i < batch->inputs.length; i++) {
            const uint64_t key =
                aclop_failure_key(batch->keys[ACLOP_BY_ABSOLUTE][i], batch->marks[i / 64], i % 64);
            aclop_place_leader(worst, ACLOP_WORST_COUNT, (aclop_leader){key, first + i});
        }
    }
    comparison->worst_count = (int)aclop_min(comparison->failed, ACLOP_WORST_COUNT);
    for (int place = 0; place < comparison->worst_count; place++) {
        comparison->worst[place] = describe(batch, pair, worst[place].position);
    }
    comparison->first_failure = describe(batch, pair, tally->failures.first);
}

static void count_up(const aclop_tally *tally, aclop_comparison *comparison) {
    comparison->failed = tally->failures.count;
    comparison->different = tally->different;
    for (int bucket = 0; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        const int64_t beyond = bucket + 1 < ACLOP_ULP_BUCKETS ? tally->at_least[bucket + 1] : 0;
        comparison->histogram[bucket] =
            (bucket == 0 ? comparison->count : tally->at_least[bucket]) - beyond;
    }
    const int64_t terms = comparison->count - tally->infinitely_relative;
    comparison->mean_finite_relative = terms > 0 ? tally->relative_sum / (double)terms : 0;
    comparison->mean_relative =
        tally->fails_infinitely ? INFINITY : comparison->mean_finite_relative;
}

/* Forgiven elements are left out of the mean, or `ascend` would forgive no outlier. */
static void decide(const aclop_pair *pair, const aclop_tally *tally, aclop_comparison *comparison) {
    /* 0.29 * 100 is a hair below 29. */
    const double most = comparison->rule.allow * (1 + 0x1p-50) * (double)comparison->count;
    const bool few_enough = (double)comparison->failed <= most;
    const int64_t passing = comparison->count - comparison->failed;
    const double mean = passing > 0 ? tally->passing_sum / (double)passing : 0;
    comparison->forgiven = few_enough ? comparison->failed : 0;
    comparison->passed = few_enough && mean <= pair->limits.mean_relative;
}

void aclop_conclude_comparison(const aclop_pair *pair, const aclop_tally *tally, bool identical,
                               aclop_comparison *comparison) {
    aclop_batch batch;
    measure_from(&batch, pair, 0);
    count_up(tally, comparison);
    decide(pair, tally, comparison);
    comparison->max_absolute = describe_largest(&batch, pair, tally, ACLOP_BY_ABSOLUTE);
    comparison->max_relative = describe_largest(&batch, pair, tally, ACLOP_BY_RELATIVE);
    comparison->max_ulps = describe_largest(&batch, pair, tally, ACLOP_BY_ULPS);
    if (comparison->failed > 0) {
        list_failures(&batch, pair, tally, comparison);
        comparison->where = aclop_find_where(&(aclop_failures){pair, tally->failures, &batch, -1});
    }
    if (!identical) {
        comparison->cosine = aclop_cosine(tally->moments, pair, &batch);
    }
}
