#include "compare/survey.h"

#include "base/integers.h"
#include "compare/sum.h"
#include "iterate/parallel.h"
#include "platform/isa.h"

static const uint64_t bucket_starts[ACLOP_ULP_BUCKETS] = {0, 1, 2, 4, 16, 256, 65536};

uint64_t aclop_ulp_bucket_start(int bucket) {
    return bucket >= 0 && bucket < ACLOP_ULP_BUCKETS ? bucket_starts[bucket] : ACLOP_INFINITE_ULPS;
}

void aclop_place_leader(aclop_leader *leaders, int count, aclop_leader entry) {
    for (int place = count - 1; place >= 0; place--) {
        const aclop_leader held = leaders[place];
        if (entry.key < held.key || (entry.key == held.key && entry.position >= held.position)) {
            return;
        }
        leaders[place] = entry;
        if (place + 1 < count) {
            leaders[place + 1] = held;
        }
    }
}

ACLOP_INLINE int64_t count_at_least(const aclop_batch *batch, aclop_ranking ranking, uint64_t key) {
    int64_t count = 0;
    if (batch->largest[ranking] >= key) {
        for (int64_t i = 0; i < batch->inputs.length; i++) {
            count += batch->keys[ranking][i] >= key;
        }
    }
    return count;
}

/* One pass for all the buckets up to `end`, which is a constant so that they stay in registers. */
ACLOP_INLINE void fill_buckets(aclop_tally *tally, const aclop_batch *batch, int end) {
    int64_t counts[ACLOP_ULP_BUCKETS] = {0};
    for (int64_t i = 0; i < batch->inputs.length; i++) {
        for (int bucket = 1; bucket < end; bucket++) {
            counts[bucket] += batch->keys[ACLOP_BY_ULPS][i] >= bucket_starts[bucket];
        }
    }
    for (int bucket = 1; bucket < end; bucket++) {
        tally->at_least[bucket] += counts[bucket];
    }
}

ACLOP_INLINE double sum_finite_relative(const aclop_batch *batch) {
    const uint64_t *keys = batch->keys[ACLOP_BY_RELATIVE];
    if (batch->inputs.length == ACLOP_BATCH &&
        batch->largest[ACLOP_BY_RELATIVE] < aclop_f64_bits(INFINITY)) {
        return aclop_batch_sum(keys);
    }
    double cleaned[ACLOP_BATCH];
    aclop_batch_clean(keys, batch->inputs.length, 1, cleaned);
    return aclop_batch_sum(cleaned);
}

/* It leaves only the passing elements their relative errors. */
ACLOP_INLINE void tally_failures(aclop_tally *tally, aclop_batch *batch) {
    uint64_t worst = 0;
    uint64_t relative = 0;
    for (int64_t base = 0; base < batch->inputs.length; base += 64) {
        const uint64_t word = batch->marks[base / 64];
        const int64_t length = word ? aclop_min(64, batch->inputs.length - base) : 0;
        const uint64_t *absolutes = batch->keys[ACLOP_BY_ABSOLUTE] + base;
        uint64_t *relatives = batch->keys[ACLOP_BY_RELATIVE] + base;
        ACLOP_INDEPENDENT
        for (int64_t bit = 0; bit < length; bit++) {
            const uint64_t key = aclop_failure_key(absolutes[bit], word, bit);
            const uint64_t failing = aclop_only_if(key != 0, relatives[bit]);
            worst = aclop_larger(worst, key);
            relative = aclop_larger(relative, failing);
            relatives[bit] ^= failing;
        }
        aclop_spread_add(&tally->failures, word, batch->inputs.first + base);
    }
    tally->fails_infinitely |= relative >= aclop_f64_bits(INFINITY);
    aclop_place_leader(tally->worst, ACLOP_WORST_COUNT, (aclop_leader){worst, batch->inputs.first});
}

ACLOP_INLINE void tally_batch(aclop_tally *tally, aclop_batch *batch, bool limits_mean) {
    tally->different += batch->different;
    if (batch->largest[ACLOP_BY_ULPS] < bucket_starts[2]) {
        fill_buckets(tally, batch, 2);
    } else {
        fill_buckets(tally, batch, ACLOP_ULP_BUCKETS);
    }
    for (int ranking = 0; ranking < ACLOP_RANKINGS; ranking++) {
        aclop_place_leader(&tally->largest[ranking], 1,
                           (aclop_leader){batch->largest[ranking], batch->inputs.first});
    }
    tally->infinitely_relative +=
        count_at_least(batch, ACLOP_BY_RELATIVE, aclop_f64_bits(INFINITY));
    tally->relative_sum += sum_finite_relative(batch);
    tally_failures(tally, batch);
    tally->passing_sum += limits_mean ? sum_finite_relative(batch) : 0;
}

ACLOP_PER_ISA(talliers, (aclop_tally * tally, aclop_batch *batch, bool limits_mean),
              tally_batch(tally, batch, limits_mean));

static void join(aclop_tally *tally, const aclop_tally *later) {
    aclop_spread_join(&tally->failures, &later->failures);
    tally->different += later->different;
    for (int bucket = 1; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        tally->at_least[bucket] += later->at_least[bucket];
    }
    tally->infinitely_relative += later->infinitely_relative;
    tally->fails_infinitely |= later->fails_infinitely;
    tally->relative_sum += later->relative_sum;
    tally->passing_sum += later->passing_sum;
    aclop_moments_join(&tally->moments, later->moments);
    for (int ranking = 0; ranking < ACLOP_RANKINGS; ranking++) {
        aclop_place_leader(&tally->largest[ranking], 1, later->largest[ranking]);
    }
    for (int place = 0; place < ACLOP_WORST_COUNT; place++) {
        aclop_place_leader(tally->worst, ACLOP_WORST_COUNT, later->worst[place]);
    }
}

/* The count alone decides how the pair is cut, and so in what order the sums are added. */
enum { MOST_SLICES = 16, SHORTEST_SLICE = 64 * ACLOP_BATCH };

typedef struct slices {
    const aclop_pair *pair;
    uint64_t *failures;
    int64_t length;
    bool differs[MOST_SLICES];
    aclop_tally *tallies;
} slices;

/* Returns how many slices there were. `weight` is an element's cost, in bytes of copying. */
static int64_t run_slices(slices *work, aclop_task *task, int64_t weight,
                          const aclop_options *options) {
    const int64_t count = work->pair->count;
    work->length = (count / ((int64_t)MOST_SLICES * ACLOP_BATCH) + 1) * ACLOP_BATCH;
    work->length = aclop_max(work->length, SHORTEST_SLICE);
    const int64_t slice_count = count / work->length + (count % work->length > 0);
    aclop_run_tasks(aclop_team_for(options, count, weight), slice_count, task, work);
    return slice_count;
}

static int64_t end_of(const slices *work, int64_t slice) {
    const int64_t first = slice * work->length;
    return first + aclop_min(work->length, work->pair->count - first);
}

static void look_for_difference(void *context, int64_t slice, int worker) {
    (void)worker;
    slices *work = context;
    aclop_batch batch;
    const int64_t end = end_of(work, slice);
    int64_t first = slice * work->length;
    while (first < end && aclop_batch_read(&batch, work->pair, first)) {
        first += ACLOP_BATCH;
    }
    work->differs[slice] = first < end;
}

bool aclop_is_identical(const aclop_pair *pair, const aclop_options *options) {
    slices work = {.pair = pair};
    const int64_t bytes = 2 * (int64_t)aclop_dtype_size(pair->actual.tensor->dtype);
    bool differs = false;
    for (int64_t slice = run_slices(&work, look_for_difference, bytes, options); slice-- > 0;) {
        differs |= work.differs[slice];
    }
    return !differs;
}

static void survey_slice(void *context, int64_t slice, int worker) {
    (void)worker;
    const slices *work = context;
    const aclop_pair *pair = work->pair;
    aclop_batch batch;
    aclop_batch_inputs *in = &batch.inputs;
    aclop_tally tally = {0};
    for (int64_t first = slice * work->length; first < end_of(work, slice); first += ACLOP_BATCH) {
        if (aclop_batch_read(&batch, pair, first)) {
            in->actual_values = in->expected_values =
                aclop_side_read(&pair->expected, first, in->length, ACLOP_F64, batch.buffers[2]);
        } else {
            aclop_batch_measure(&batch, pair);
            talliers[aclop_isa_in_use()](&tally, &batch, pair->limits.mean_relative < INFINITY);
            for (int64_t base = 0; work->failures && base < in->length; base += 64) {
                work->failures[(first + base) / 64] = batch.marks[base / 64];
            }
        }
        aclop_moments_add(&tally.moments, in);
    }
    work->tallies[slice] = tally;
}

ACLOP_OUT_OF_LINE aclop_tally aclop_survey(const aclop_pair *pair, uint64_t *failures,
                                           const aclop_options *options) {
    enum { WEIGHT = 128 };
    aclop_tally tallies[MOST_SLICES];
    slices work = {.pair = pair, .tallies = tallies};
    work.failures = failures;
    const int64_t slice_count = run_slices(&work, survey_slice, WEIGHT, options);
    aclop_tally whole = {0};
    for (int64_t slice = 0; slice < slice_count; slice++) {
        join(&whole, &tallies[slice]);
    }
    return whole;
}
