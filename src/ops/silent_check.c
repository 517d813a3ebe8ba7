/* SilentCheck on tensors, as the adapter exposes it. The rule is in silent_check/rule.c. */
#include <aclop/silent_check.h>

#include "base/error.h"
#include "call/destination.h"
#include "call/options.h"
#include "call/profile.h"
#include "iterate/copy.h"
#include "numeric/convert.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "ops/silent_check/rule.h"
#include "platform/float_env.h"
#include "tensor/overlap.h"

/* The written tensors come first. */
enum { GRAD, PRE, MIN, MAX, WRITTEN_COUNT, VAL = WRITTEN_COUNT, COUNTER, TENSOR_COUNT };

enum {
    GRADIENT_DTYPES = 1 << ACLOP_F16 | 1 << ACLOP_BF16 | 1 << ACLOP_F32,
    STATE_DTYPES = 1 << ACLOP_F32,
    COUNTER_DTYPES = 1 << ACLOP_I32 | 1 << ACLOP_I64
};

static const struct {
    const char *name;
    int dtypes;
    const char *dtypes_text;
} arguments[TENSOR_COUNT] = {
    [GRAD] = {"input_grad", GRADIENT_DTYPES, "f16, bf16 or f32"},
    [PRE] = {"pre_val", STATE_DTYPES, "f32"},
    [MIN] = {"min_val", STATE_DTYPES, "f32"},
    [MAX] = {"max_val", STATE_DTYPES, "f32"},
    [VAL] = {"val", GRADIENT_DTYPES, "f16, bf16 or f32"},
    [COUNTER] = {"val_counter", COUNTER_DTYPES, "i32 or i64"},
};

static aclop_status check_argument(const aclop_tensor *tensor, int which,
                                   aclop_footprint *footprint) {
    const char *name = arguments[which].name;
    ACLOP_TRY(aclop_check_tensor(tensor, name, footprint));
    if (!(arguments[which].dtypes >> tensor->dtype & 1)) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s has dtype %s, not %s", name,
                          aclop_dtype_name(tensor->dtype), arguments[which].dtypes_text);
    }
    if (which != GRAD && footprint->count != 1) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "%s has shape %s, but must hold exactly one element",
                          name, aclop_shape_text(tensor).chars);
    }
    return ACLOP_OK;
}

static aclop_status check_tensors(const aclop_tensor *const *tensors, aclop_footprint *footprints,
                                  const aclop_profile *profile) {
    for (int i = 0; i < TENSOR_COUNT; i++) {
        ACLOP_TRY(check_argument(tensors[i], i, &footprints[i]));
        ACLOP_TRY(aclop_check_on_device(profile, tensors[i], arguments[i].name));
    }
    for (int i = 0; i < WRITTEN_COUNT; i++) {
        for (int j = 0; j < i; j++) {
            if (aclop_ranges_meet(&footprints[i], &footprints[j]) &&
                aclop_shares_bytes(tensors[i], &footprints[i], tensors[j], &footprints[j])) {
                return ACLOP_FAIL(ACLOP_ERR_OVERLAP, "%s and %s share memory, but both are written",
                                  arguments[j].name, arguments[i].name);
            }
        }
    }
    return aclop_check_writable(tensors[GRAD], arguments[GRAD].name, &footprints[GRAD]);
}

static void store_outcome(const aclop_tensor *const *tensors, const aclop_monitor *state,
                          int level) {
    if (level == 1) {
        float zero = 0; /* its first bytes are a 16-bit zero too */
        aclop_copy_elements(&(aclop_tensor){.data = &zero, .dtype = tensors[GRAD]->dtype},
                            tensors[GRAD]);
    } else {
        aclop_store_f32(tensors[PRE]->data, 0, state->pre_val);
        aclop_store_f32(tensors[MIN]->data, 0, state->min_val);
        aclop_store_f32(tensors[MAX]->data, 0, state->max_val);
    }
}

static aclop_status judge_tensors(const aclop_tensor *const *tensors, aclop_monitor *state,
                                  aclop_monitor_report *report) {
    double val = 0;
    state->step = aclop_load_integer(tensors[COUNTER]->dtype, tensors[COUNTER]->data, 0);
    state->pre_val = aclop_load_f32(tensors[PRE]->data, 0);
    state->min_val = aclop_load_f32(tensors[MIN]->data, 0);
    state->max_val = aclop_load_f32(tensors[MAX]->data, 0);
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    aclop_convert_elements(&val, ACLOP_F64, tensors[VAL]->data, tensors[VAL]->dtype, 1);
    const aclop_status status = aclop_judge(state, val, report);
    aclop_float_env_leave(&saved);
    return status;
}

static aclop_status silent_check(const aclop_tensor *const *tensors,
                                 const aclop_silent_check_params *params, aclop_tensor *result,
                                 const aclop_options *options) {
    aclop_footprint footprints[TENSOR_COUNT];
    aclop_monitor state = {.params = params ? *params : aclop_silent_check_defaults()};
    aclop_monitor_report report;
    ACLOP_TRY(aclop_check_options(&options));
    ACLOP_TRY(check_tensors(tensors, footprints, aclop_profile_of(options)));
    ACLOP_TRY(judge_tensors(tensors, &state, &report));

    const aclop_tensor *counter = tensors[COUNTER];
    const aclop_request request = {.form = ACLOP_FORM_PLAIN,
                                   .out = result,
                                   .argument = "result",
                                   .dtype = counter->dtype,
                                   .rank = counter->rank,
                                   .shape = counter->shape,
                                   .input_count = TENSOR_COUNT,
                                   .inputs = tensors,
                                   .footprints = footprints};
    aclop_destination output;
    ACLOP_TRY(aclop_open_destination(&request, &output));
    aclop_store_integer(counter->dtype, output.target->data, 0, (uint64_t)report.level);
    store_outcome(tensors, &state, report.level);
    aclop_commit_destination(&output);
    aclop_warn_of_level(options, &report, state.step);
    return ACLOP_OK;
}

aclop_status aclop_silent_check(aclop_tensor *input_grad, const aclop_tensor *val,
                                aclop_tensor *pre_val, aclop_tensor *min_val, aclop_tensor *max_val,
                                const aclop_tensor *val_counter,
                                const aclop_silent_check_params *params, aclop_tensor *result,
                                const aclop_options *options) {
    const aclop_tensor *tensors[] = {[GRAD] = input_grad, [PRE] = pre_val, [MIN] = min_val,
                                     [MAX] = max_val,     [VAL] = val,     [COUNTER] = val_counter};
    return aclop_finish(__func__, silent_check(tensors, params, result, options));
}
