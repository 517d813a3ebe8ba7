#include <aclop/diagnose.h>

#include "base/error.h"
#include "tensor/layout.h"

#include <aclop/compare.h>

#include <stdio.h>

/* The recipes take turns with one result tensor. */
static aclop_status try_recipes(const aclop_call *call, const aclop_tensor *actual, int threads,
                                aclop_tensor *result, aclop_diagnosis *diagnosis) {
    int refusals = 0;
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        const aclop_options options = {.numerics = (aclop_numerics)recipe, .threads = threads};
        const aclop_status status = call->run(call, result, &options);
        /* Only in these do recipes differ: a negative index, or a scalar that overflows T. */
        const bool refused = status == ACLOP_ERR_INDEX || status == ACLOP_ERR_VALUE;
        if (refused && ++refusals < ACLOP_RECIPE_COUNT) {
            diagnosis->different[recipe] = -1;
            continue;
        }
        ACLOP_TRY(status);
        aclop_comparison comparison;
        ACLOP_TRY(
            aclop_compare(actual, result, &(aclop_rule){.kind = ACLOP_RULE_EXACT}, &comparison));
        diagnosis->exact[recipe] = comparison.passed;
        diagnosis->different[recipe] = comparison.different;
    }
    return ACLOP_OK;
}

static void name_recipes(aclop_diagnosis *diagnosis) {
    size_t used = 0;
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        if (diagnosis->exact[recipe]) {
            used += (size_t)snprintf(diagnosis->recipes + used, sizeof diagnosis->recipes - used,
                                     "%s%s", used ? ", " : "",
                                     aclop_numerics_name((aclop_numerics)recipe));
        }
    }
}

static aclop_status diagnose(const aclop_call *call, const aclop_tensor *actual,
                             aclop_diagnosis *diagnosis, const aclop_options *options) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_require(call, "call"));
    if (!call->run) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "call->run is NULL");
    }
    ACLOP_TRY(aclop_check_tensor(actual, "actual", &footprint));
    ACLOP_TRY(aclop_require(diagnosis, "diagnosis"));
    aclop_diagnosis found = {.recipes = "none"};
    aclop_tensor result = {0};
    const aclop_status status =
        try_recipes(call, actual, options ? options->threads : 0, &result, &found);
    aclop_tensor_free(&result);
    ACLOP_TRY(status);
    name_recipes(&found);
    *diagnosis = found;
    return ACLOP_OK;
}

aclop_status aclop_diagnose(const aclop_call *call, const aclop_tensor *actual,
                            aclop_diagnosis *diagnosis, const aclop_options *options) {
    return aclop_finish(__func__, diagnose(call, actual, diagnosis, options));
}
