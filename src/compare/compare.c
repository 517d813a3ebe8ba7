/* The calls that compare: checking the pair, and surveying it. */
#include "compare/compare.h"

#include "base/error.h"
#include "call/options.h"
#include "compare/conclusion.h"
#include "compare/survey.h"
#include "compare/typical.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "platform/float_env.h"
#include "tensor/layout.h"

#include <math.h>

static void compare_pair(aclop_pair pair, uint64_t *failures, aclop_comparison *comparison,
                         const aclop_options *options) {
    aclop_rule *rule = &comparison->rule;
    const bool marked = rule->kind == ACLOP_RULE_ROUNDING;
    pair.marks = marked ? failures : NULL;
    const bool identical = aclop_is_identical(&pair, options);
    aclop_tally tally = {0};
    if (!identical) {
        if (rule->kind == ACLOP_RULE_CLOSE) {
            rule->atol = fmin(rule->atol, rule->rtol * aclop_typical_magnitude(&pair));
            pair.limits.atol = rule->atol;
        }
        tally = aclop_survey(&pair, marked ? NULL : failures, options);
    }
    pair.marks = failures;
    aclop_conclude_comparison(&pair, &tally, identical, comparison);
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
    *pair = (aclop_pair){.actual = {actual, of_actual.contiguous},
                         .expected = {expected, of_expected.contiguous},
                         .count = of_actual.count};
    return ACLOP_OK;
}

static aclop_status compare(const aclop_tensor *actual, const aclop_tensor *expected,
                            const aclop_rule *rule, uint64_t *failures, aclop_comparison *result,
                            const aclop_options *options) {
    aclop_pair pair;
    ACLOP_TRY(check_pair(actual, expected, &pair));
    ACLOP_TRY(aclop_require(result, "comparison"));
    aclop_comparison comparison = {.passed = true,
                                   .actual_dtype = actual->dtype,
                                   .expected_dtype = expected->dtype,
                                   .rank = actual->rank,
                                   .count = pair.count,
                                   .cosine = 1};
    memcpy(comparison.shape, actual->shape, (size_t)actual->rank * sizeof *actual->shape);
    ACLOP_TRY(aclop_apply_rule(rule, &comparison, &pair.limits));
    if (pair.count > 0) {
        compare_pair(pair, failures, &comparison, options);
    }
    *result = comparison;
    return ACLOP_OK;
}

aclop_status aclop_compare_marked(const aclop_tensor *actual, const aclop_tensor *expected,
                                  const aclop_rule *rule, uint64_t *failures,
                                  aclop_comparison *comparison, const aclop_options *options) {
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status = compare(actual, expected, rule, failures, comparison, options);
    aclop_float_env_leave(&saved);
    return status;
}

static aclop_status compare_alone(const aclop_tensor *actual, const aclop_tensor *expected,
                                  const aclop_rule *rule, aclop_comparison *comparison,
                                  const aclop_options *options) {
    ACLOP_TRY(aclop_check_options(&options));
    if (rule && rule->kind == ACLOP_RULE_ROUNDING) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "rule rounding needs the operands, so it is for "
                                           "aclop_check; use close or another rule here");
    }
    return aclop_compare_marked(actual, expected, rule, NULL, comparison, options);
}

aclop_status aclop_compare(const aclop_tensor *actual, const aclop_tensor *expected,
                           const aclop_rule *rule, aclop_comparison *comparison) {
    return aclop_finish(__func__, compare_alone(actual, expected, rule, comparison, NULL));
}

aclop_status aclop_compare_with(const aclop_tensor *actual, const aclop_tensor *expected,
                                const aclop_rule *rule, aclop_comparison *comparison,
                                const aclop_options *options) {
    return aclop_finish(__func__, compare_alone(actual, expected, rule, comparison, options));
}
