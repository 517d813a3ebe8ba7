/* The verdict. Most elements equal a recipe's result or lie between two; only the rest are bounded.
 */
#include <aclop/check.h>

#include "base/error.h"
#include "call/options.h"
#include "call/profile.h"
#include "check/inquiry.h"
#include "check/marks.h"
#include "compare/compare.h"
#include "ops/operators.h"
#include "platform/float_env.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BOUNDING_COST = 128 }; /* an element takes about as long as moving this many bytes */

static aclop_status allocate(aclop_inquiry *inquiry) {
    aclop_survey *survey = &inquiry->survey;
    aclop_workshop *workshop = &inquiry->workshop;
    workshop->team = aclop_team_for(&survey->options, inquiry->count, BOUNDING_COST);
    workshop->benches = calloc((size_t)workshop->team.workers, sizeof(aclop_bench));
    survey->no_floor = aclop_new_marks(inquiry->count);
    survey->no_ceiling = aclop_new_marks(inquiry->count);
    if (!workshop->benches || !survey->no_floor || !survey->no_ceiling) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for judging %" PRId64 " elements",
                          inquiry->count);
    }
    aclop_mark_range(survey->no_floor, 0, inquiry->count);
    aclop_mark_range(survey->no_ceiling, 0, inquiry->count);
    return ACLOP_OK;
}

static bool is_exact(const aclop_inquiry *inquiry) {
    return !aclop_is_float(inquiry->survey.actual->dtype) ||
           inquiry->verdict->op == &aclop_operators[ACLOP_GATHER];
}

/* The survey holds the result that the options name, which always passes. */
static aclop_status consult_recipes(aclop_inquiry *inquiry) {
    aclop_survey *survey = &inquiry->survey;
    aclop_diagnosis *diagnosis = &inquiry->verdict->diagnosis;
    const bool saturate = survey->options.saturate;
    const bool bounded = aclop_has_bounds(inquiry->verdict->op);
    const aclop_trust in_recipes = is_exact(inquiry) ? ACLOP_TRUST_NOTHING
                                   : bounded         ? ACLOP_TRUST_FINITE
                                                     : ACLOP_TRUST_ALL;
    const bool saturates = aclop_saturates(&survey->options) && bounded;
    /* A saturated result is a point that widens no range. */
    aclop_weigh_result(survey, is_exact(inquiry) || saturates ? ACLOP_TRUST_BITS : ACLOP_TRUST_ALL);
    if (saturate && bounded) {
        ACLOP_TRY(aclop_try_recipes(survey, false, in_recipes, diagnosis));
    }
    ACLOP_TRY(aclop_try_recipes(survey, saturate,
                                saturate && bounded ? ACLOP_TRUST_NOTHING : in_recipes, diagnosis));
    return aclop_try_devices(survey, diagnosis);
}

static aclop_options expected_options(const aclop_inquiry *inquiry, aclop_rule_kind rule) {
    const aclop_survey *survey = &inquiry->survey;
    const int64_t *different = inquiry->verdict->diagnosis.different;
    aclop_options options = aclop_with_recipe(survey, (int)survey->options.numerics);
    options.device = survey->options.device;
    if (rule == ACLOP_RULE_ROUNDING && !options.device && options.numerics == ACLOP_REFERENCE) {
        for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
            const bool nearer =
                different[recipe] >= 0 && different[recipe] < different[options.numerics];
            options.numerics = nearer ? (aclop_numerics)recipe : options.numerics;
        }
    }
    return options;
}

/* Leaves the elements that `rounding` fails marked in no_floor, and no_ceiling empty. */
static void mark_faults(aclop_inquiry *inquiry) {
    aclop_survey *survey = &inquiry->survey;
    for (int64_t i = 0; i < aclop_mark_words(inquiry->count); i++) {
        survey->no_floor[i] |= survey->no_ceiling[i];
        survey->no_ceiling[i] = 0;
    }
    aclop_story *truth = &inquiry->truth;
    *truth = aclop_story_of_call(survey->call, &survey->result, survey->actual);
    if (truth->arithmetic.op && !is_exact(inquiry)) {
        truth->saturates = aclop_saturates(&survey->options) && aclop_is_half(truth->dtype);
        truth->only_saturated = truth->saturates;
        aclop_clear_matches(truth, true, &inquiry->workshop, survey->no_floor);
    }
}

static aclop_status apply_rule(aclop_inquiry *inquiry, aclop_rule rule,
                               const aclop_tensor *golden) {
    aclop_survey *survey = &inquiry->survey;
    aclop_comparison *comparison = &inquiry->verdict->comparison;
    const bool rounding = rule.kind == ACLOP_RULE_ROUNDING;
    uint64_t *faults = survey->no_floor;
    uint64_t *failures = rounding ? faults : survey->no_ceiling;
    ACLOP_TRY(aclop_compare_marked(survey->actual, golden && !rounding ? golden : &survey->result,
                                   &rule, failures, comparison, &survey->options));
    for (int64_t i = 0; i < aclop_mark_words(inquiry->count); i++) {
        faults[i] &= failures[i];
    }
    if (rounding && is_exact(inquiry)) {
        comparison->rule.kind = ACLOP_RULE_EXACT;
    }
    inquiry->failures = failures;
    inquiry->faults = faults;
    inquiry->verdict->within_rounding =
        comparison->failed - aclop_count_marks(faults, faults, inquiry->count);
    inquiry->verdict->passed = comparison->passed;
    return ACLOP_OK;
}

static aclop_status judge(aclop_inquiry *inquiry, aclop_rule rule, const aclop_tensor *golden) {
    aclop_verdict *verdict = inquiry->verdict;
    ACLOP_TRY(allocate(inquiry));
    ACLOP_TRY(consult_recipes(inquiry));
    ACLOP_TRY(aclop_run_survey(&inquiry->survey, expected_options(inquiry, rule.kind)));
    mark_faults(inquiry);
    ACLOP_TRY(apply_rule(inquiry, rule, golden));
    aclop_take_notes(inquiry);
    if (!verdict->passed) {
        verdict->causes_unknown = !aclop_find_causes(inquiry);
    }
    return aclop_account_for_failures(inquiry);
}

/* The first run is the caller's own, so its warnings reach them in their float environment. */
static aclop_status check(aclop_inquiry *inquiry, const aclop_tensor *golden,
                          const aclop_rule *rule, aclop_verdict *verdict,
                          const aclop_options *options) {
    aclop_survey *survey = &inquiry->survey;
    aclop_error before;
    aclop_save_error(&before);
    ACLOP_TRY(aclop_check_options(&options));
    survey->options = *options;
    ACLOP_TRY(aclop_begin_survey(survey));
    ACLOP_TRY(aclop_require(verdict, "verdict"));
    ACLOP_TRY(aclop_run_survey(survey, *options));
    inquiry->count = aclop_count_of(survey->actual);

    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status =
        judge(inquiry, rule ? *rule : (aclop_rule){.kind = ACLOP_RULE_ROUNDING}, golden);
    aclop_float_env_leave(&saved);
    ACLOP_TRY(status);
    aclop_restore_error(&before);
    *verdict = *inquiry->verdict;
    return ACLOP_OK;
}

static aclop_status check_and_free(const aclop_call *call, const aclop_tensor *actual,
                                   const aclop_tensor *golden, const aclop_rule *rule,
                                   aclop_verdict *verdict, const aclop_options *options) {
    /* These would take too much of a small stack. */
    struct {
        aclop_inquiry inquiry;
        aclop_verdict found;
    } *work = calloc(1, sizeof *work);
    if (!work) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for the verdict");
    }
    aclop_inquiry *inquiry = &work->inquiry;
    inquiry->survey.call = call;
    inquiry->survey.actual = actual;
    inquiry->verdict = &work->found;
    work->found.op = aclop_operator_of(call);
    const aclop_status status = check(inquiry, golden, rule, verdict, options);
    aclop_tensor_free(&inquiry->survey.result);
    free(inquiry->survey.no_floor);
    free(inquiry->survey.no_ceiling);
    free(inquiry->workshop.benches);
    free(work);
    return status;
}

aclop_status aclop_check(const aclop_call *call, const aclop_tensor *actual, const aclop_rule *rule,
                         aclop_verdict *verdict, const aclop_options *options) {
    return aclop_finish(__func__, check_and_free(call, actual, NULL, rule, verdict, options));
}

aclop_status aclop_check_against(const aclop_call *call, const aclop_tensor *actual,
                                 const aclop_tensor *golden, const aclop_rule *rule,
                                 aclop_verdict *verdict, const aclop_options *options) {
    return aclop_finish(__func__, golden
                                      ? check_and_free(call, actual, golden, rule, verdict, options)
                                      : aclop_require(golden, "golden"));
}
