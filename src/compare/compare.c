/* One pass measures batches and remembers which hold the largest errors. Only those few are then
 * searched for the elements themselves, so a comparison that fails costs no more than that. */
#include "compare/compare.h"

#include "base/error.h"
#include "compare/moments.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "platform/float_env.h"
#include "tensor/layout.h"

#include <math.h>

/* The positions with the largest keys above 0, largest first. A tie goes to the earlier. */
typedef struct leaders {
    int count;
    struct leader {
        uint64_t key;
        int64_t position;
    } best[ACLOP_WORST_COUNT];
} leaders;

typedef struct survey {
    aclop_batch batch;
    aclop_pair pair;
    aclop_pair expected_alone; /* stands for the pair where both sides are the same */
    aclop_limits limits;
    aclop_moments moments;
    leaders batches[ACLOP_RANKINGS];
    int64_t first_failure, last_failure;
    const uint64_t *given;
    uint64_t *marks;
    int64_t at_least[ACLOP_ULP_BUCKETS + 1];
    int64_t infinitely_relative;
    double relative_sum;
} survey;

static bool beats(struct leader a, struct leader b) {
    return a.key > b.key || (a.key == b.key && a.position < b.position);
}

static void offer(leaders *list, uint64_t key, int64_t position) {
    const struct leader entry = {key, position};
    if (key == 0 ||
        (list->count == ACLOP_WORST_COUNT && !beats(entry, list->best[list->count - 1]))) {
        return;
    }
    int place = list->count < ACLOP_WORST_COUNT ? list->count++ : list->count - 1;
    for (; place > 0 && beats(entry, list->best[place - 1]); place--) {
        list->best[place] = list->best[place - 1];
    }
    list->best[place] = entry;
}

static void take_marks(survey *s) {
    aclop_batch *batch = &s->batch;
    if (!s->given) {
        return;
    }
    batch->failed = 0;
    batch->largest[ACLOP_BY_FAILURE] = 0;
    for (int64_t i = 0; i < batch->inputs.length; i++) {
        const int64_t at = batch->inputs.first + i;
        const bool fails = s->given[at / 64] >> at % 64 & 1;
        const uint64_t key = fails ? batch->keys[ACLOP_BY_ABSOLUTE][i] | 1 : 0;
        batch->keys[ACLOP_BY_FAILURE][i] = key;
        batch->failed += fails;
        if (key > batch->largest[ACLOP_BY_FAILURE]) {
            batch->largest[ACLOP_BY_FAILURE] = key;
        }
    }
}

static void measure_run(survey *s, int64_t first, int64_t length) {
    (void)aclop_batch_read(&s->batch, &s->pair, first, length);
    aclop_batch_widen(&s->batch, &s->pair);
    aclop_batch_measure(&s->batch, s->pair.actual.tensor->dtype, &s->limits);
    take_marks(s);
}

static void tally_batch(survey *s, aclop_comparison *comparison) {
    const aclop_batch *batch = &s->batch;
    if (comparison->failed == 0 && batch->failed > 0) {
        int64_t i = 0;
        while (batch->keys[ACLOP_BY_FAILURE][i] == 0) {
            i++;
        }
        s->first_failure = batch->inputs.first + i;
    }
    for (int64_t i = 0; batch->failed > 0 && i < batch->inputs.length; i++) {
        if (batch->keys[ACLOP_BY_FAILURE][i] != 0) {
            s->last_failure = batch->inputs.first + i;
            if (s->marks) {
                s->marks[s->last_failure / 64] |= UINT64_C(1) << s->last_failure % 64;
            }
        }
    }
    comparison->failed += batch->failed;
    comparison->different += batch->different;
    s->infinitely_relative += batch->infinitely_relative;
    s->relative_sum += batch->relative_sum;
    for (int bucket = 1; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        s->at_least[bucket] += batch->at_least[bucket];
    }
    for (int ranking = 0; ranking < ACLOP_RANKINGS; ranking++) {
        offer(&s->batches[ranking], batch->largest[ranking], batch->inputs.first);
    }
}

/* The start of the first batch that is not the same bits on both sides, or the element count. */
static int64_t skip_identical(survey *s) {
    int64_t first = 0;
    while (!s->given && first < s->pair.count &&
           aclop_batch_read(&s->batch, &s->pair, first, aclop_batch_length(first, s->pair.count))) {
        first += aclop_batch_length(first, s->pair.count);
    }
    return first;
}

/* The RMS that caps atol under `close` takes a pass over the rest of the expected values. Many
 * comparisons need no atol, so it is 0 until a batch fails without it. */
static void settle_atol(survey *s, aclop_rule *rule) {
    aclop_moments whole = s->moments;
    aclop_moments_add_range(&whole, &s->expected_alone, s->batch.inputs.first, s->pair.count);
    rule->atol = fmin(rule->atol, rule->rtol * aclop_expected_rms(whole, &s->expected_alone));
    s->limits.atol = rule->atol;
}

static void survey_from(survey *s, int64_t start, aclop_comparison *comparison) {
    const aclop_batch_inputs *in = &s->batch.inputs;
    bool atol_pending = comparison->rule.kind == ACLOP_RULE_CLOSE;
    s->limits.atol = atol_pending ? 0 : s->limits.atol;
    aclop_moments_add_range(&s->moments, &s->expected_alone, 0, start);
    for (int64_t first = start; first < s->pair.count; first += ACLOP_BATCH) {
        const int64_t length = aclop_batch_length(first, s->pair.count);
        if (aclop_batch_read(&s->batch, &s->pair, first, length) && !s->given) {
            aclop_moments_add_range(&s->moments, &s->expected_alone, first, first + length);
            continue;
        }
        aclop_batch_widen(&s->batch, &s->pair);
        aclop_batch_measure(&s->batch, comparison->actual_dtype, &s->limits);
        if (atol_pending && s->batch.failed > 0) {
            atol_pending = false;
            settle_atol(s, &comparison->rule);
            aclop_batch_measure(&s->batch, comparison->actual_dtype, &s->limits);
        }
        take_marks(s);
        aclop_moments_add(&s->moments, in->actual_values, in->expected_values, length);
        tally_batch(s, comparison);
    }
    comparison->cosine = aclop_cosine(s->moments, &s->pair);
}

/* The first `wanted` elements lie in the first `wanted` batches. */
static leaders leading_elements(survey *s, aclop_ranking ranking, int wanted) {
    const leaders *batches = &s->batches[ranking];
    leaders elements = {0};
    for (int t = 0; t < batches->count && t < wanted; t++) {
        const int64_t first = batches->best[t].position;
        const int64_t length = aclop_batch_length(first, s->pair.count);
        measure_run(s, first, length);
        for (int64_t i = 0; i < length; i++) {
            offer(&elements, s->batch.keys[ranking][i], first + i);
        }
    }
    return elements;
}

static uint64_t bits_at(const aclop_tensor *tensor, const int64_t *coordinate) {
    return aclop_load_bits(aclop_address_of(tensor, coordinate), aclop_dtype_size(tensor->dtype),
                           0);
}

static aclop_difference describe(survey *s, int64_t position) {
    measure_run(s, position, 1);
    const aclop_batch *batch = &s->batch;
    aclop_difference difference = {.actual = aclop_load_f64(batch->inputs.actual_values, 0),
                                   .expected = aclop_load_f64(batch->inputs.expected_values, 0),
                                   .relative = aclop_load_f64(batch->keys[ACLOP_BY_RELATIVE], 0),
                                   .ulps = batch->keys[ACLOP_BY_ULPS][0]};
    difference.absolute = aclop_dtype_is_float(s->pair.actual.tensor->dtype)
                              ? aclop_load_f64(batch->keys[ACLOP_BY_ABSOLUTE], 0)
                              : (double)difference.ulps;
    aclop_coordinate_at(s->pair.actual.tensor, position, difference.coordinate);
    difference.actual_bits = bits_at(s->pair.actual.tensor, difference.coordinate);
    difference.expected_bits = bits_at(s->pair.expected.tensor, difference.coordinate);
    return difference;
}

static aclop_difference describe_largest(survey *s, aclop_ranking ranking) {
    const leaders elements = leading_elements(s, ranking, 1);
    return describe(s, elements.count > 0 ? elements.best[0].position : 0);
}

static void conclude(survey *s, aclop_comparison *comparison) {
    comparison->max_absolute = describe_largest(s, ACLOP_BY_ABSOLUTE);
    comparison->max_relative = describe_largest(s, ACLOP_BY_RELATIVE);
    comparison->max_ulps = describe_largest(s, ACLOP_BY_ULPS);
    const leaders worst = leading_elements(s, ACLOP_BY_FAILURE, ACLOP_WORST_COUNT);
    comparison->worst_count = worst.count;
    for (int i = 0; i < worst.count; i++) {
        comparison->worst[i] = describe(s, worst.best[i].position);
    }
    if (comparison->failed > 0) {
        comparison->first_failure = describe(s, s->first_failure);
        const bool solid = comparison->failed == s->last_failure - s->first_failure + 1 &&
                           comparison->failed < comparison->count;
        comparison->where = (aclop_where){.first = s->first_failure, .last = s->last_failure};
        comparison->where.pattern = comparison->failed == 1 ? ACLOP_PATTERN_SINGLE
                                    : !solid                ? ACLOP_PATTERN_SCATTERED
                                    : s->last_failure == comparison->count - 1
                                        ? ACLOP_PATTERN_TAIL
                                        : ACLOP_PATTERN_BLOCK;
    }
    s->at_least[0] = comparison->count;
    for (int bucket = 0; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        comparison->histogram[bucket] = s->at_least[bucket] - s->at_least[bucket + 1];
    }
    const int64_t terms = comparison->count - s->infinitely_relative;
    comparison->mean_relative = terms > 0 ? s->relative_sum / (double)terms : 0;
    const bool mean_fails = comparison->rule.kind == ACLOP_RULE_ASCEND &&
                            comparison->mean_relative >= comparison->ascend_limit;
    const bool allowed = (double)comparison->failed <=
                         comparison->rule.allow * (1 + 0x1p-50) * (double)comparison->count;
    comparison->forgiven = allowed ? comparison->failed : 0;
    comparison->passed = allowed && !mean_fails;
}

static aclop_status check_pair(const aclop_tensor *actual, const aclop_tensor *expected,
                               aclop_pair *pair) {
    aclop_footprint of_actual;
    aclop_footprint of_expected;
    ACLOP_TRY(aclop_check_tensor(actual, "actual", &of_actual));
    ACLOP_TRY(aclop_check_tensor(expected, "expected", &of_expected));
    if (!aclop_has_shape(actual, expected->rank, expected->shape)) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "actual has shape %s, but expected has %s",
                          aclop_shape_text(actual).chars, aclop_shape_text(expected).chars);
    }
    const bool wider_float = aclop_dtype_is_float(actual->dtype) &&
                             aclop_dtype_is_float(expected->dtype) &&
                             aclop_dtype_size(expected->dtype) > aclop_dtype_size(actual->dtype);
    if (actual->dtype != expected->dtype && !wider_float) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE,
                          "actual is %s, but expected is %s, which is neither the same dtype nor "
                          "a wider float type",
                          aclop_dtype_name(actual->dtype), aclop_dtype_name(expected->dtype));
    }
    *pair = (aclop_pair){
        {actual, of_actual.contiguous}, {expected, of_expected.contiguous}, of_actual.count};
    return ACLOP_OK;
}

static aclop_status compare(const aclop_tensor *actual, const aclop_tensor *expected,
                            const aclop_rule *rule, uint64_t *failures, aclop_comparison *result) {
    const bool rounding = rule && rule->kind == ACLOP_RULE_ROUNDING;
    if (rounding && !failures) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "rule rounding needs the operands, which only a check has");
    }
    survey s = {.moments = ACLOP_NO_MOMENTS, .given = rounding ? failures : NULL};
    s.marks = rounding ? NULL : failures;
    ACLOP_TRY(check_pair(actual, expected, &s.pair));
    ACLOP_TRY(aclop_require(result, "comparison"));
    s.expected_alone = (aclop_pair){s.pair.expected, s.pair.expected, s.pair.count};
    aclop_comparison comparison = {.passed = true,
                                   .actual_dtype = actual->dtype,
                                   .expected_dtype = expected->dtype,
                                   .rank = actual->rank,
                                   .count = s.pair.count,
                                   .cosine = 1};
    memcpy(comparison.shape, actual->shape, (size_t)actual->rank * sizeof *actual->shape);
    ACLOP_TRY(aclop_apply_rule(rule, &comparison, &s.limits));
    const int64_t start = skip_identical(&s);
    if (start < comparison.count) {
        survey_from(&s, start, &comparison);
    }
    if (comparison.count > 0) {
        conclude(&s, &comparison);
    }
    *result = comparison;
    return ACLOP_OK;
}

aclop_status aclop_compare_marked(const aclop_tensor *actual, const aclop_tensor *expected,
                                  const aclop_rule *rule, uint64_t *failures,
                                  aclop_comparison *comparison, const aclop_options *options) {
    (void)options;
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status = compare(actual, expected, rule, failures, comparison);
    aclop_float_env_leave(&saved);
    return status;
}

aclop_status aclop_compare(const aclop_tensor *actual, const aclop_tensor *expected,
                           const aclop_rule *rule, aclop_comparison *comparison) {
    return aclop_finish(__func__,
                        aclop_compare_marked(actual, expected, rule, NULL, comparison, NULL));
}

const char *aclop_pattern_name(aclop_pattern pattern) {
    static const char *const names[] = {"none", "single", "tail", "block", "periodic", "scattered"};
    return (unsigned)pattern <= ACLOP_PATTERN_SCATTERED ? names[pattern] : "unknown";
}
