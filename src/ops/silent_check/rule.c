#include "ops/silent_check/rule.h"

#include "base/error.h"
#include "base/integers.h"
#include "call/options.h"
#include "numeric/arithmetic.h"
#include "numeric/text.h"

#include <inttypes.h>
#include <stdio.h>

aclop_silent_check_params aclop_silent_check_defaults(void) {
    return (aclop_silent_check_params){.c_min_steps = 7,
                                       .c_thresh_l1 = 1e6,
                                       .c_coeff_l1 = 1e5,
                                       .c_thresh_l2 = 1e4,
                                       .c_coeff_l2 = 5e3};
}

/* A constant left at 0 would call every gradient corrupt. */
static aclop_status check_constant(double constant, const char *name) {
    if ((float)constant > 0) {
        return ACLOP_OK;
    }
    return ACLOP_FAIL(
        ACLOP_ERR_VALUE,
        "params.%s is %s, but must be above 0 in float32; start from aclop_silent_check_defaults()",
        name, aclop_scalar_text(aclop_float(constant)).chars);
}

static aclop_trigger over(const aclop_monitor *state, float val, double thresh, double coeff) {
    const float span = state->max_val - state->min_val;
    const bool armed = state->step >= state->params.c_min_steps && span > 0;
    if (val > (float)thresh) {
        return ACLOP_TRIGGER_THRESHOLD;
    }
    return armed && val - state->pre_val > (float)coeff * span ? ACLOP_TRIGGER_JUMP
                                                               : ACLOP_TRIGGER_NONE;
}

void aclop_enter_state(aclop_monitor *monitor, float val) {
    monitor->pre_val = val;
    /* Not fminf and fmaxf, whose choice between +0 and -0 varies between C libraries. */
    monitor->min_val = monitor->min_val <= val ? monitor->min_val : val;
    monitor->max_val = monitor->max_val >= val ? monitor->max_val : val;
}

static aclop_monitor_report apply_rule(aclop_monitor *state, float val) {
    const aclop_silent_check_params *params = &state->params;
    const aclop_trigger corrupt = isfinite(val)
                                      ? over(state, val, params->c_thresh_l1, params->c_coeff_l1)
                                      : ACLOP_TRIGGER_NOT_FINITE;
    if (corrupt != ACLOP_TRIGGER_NONE) {
        return (aclop_monitor_report){1, val, corrupt};
    }
    const aclop_trigger suspect = over(state, val, params->c_thresh_l2, params->c_coeff_l2);
    aclop_enter_state(state, val);
    return (aclop_monitor_report){suspect != ACLOP_TRIGGER_NONE ? 2 : 0, val, suspect};
}

aclop_status aclop_judge(aclop_monitor *monitor, double val, aclop_monitor_report *report) {
    ACLOP_TRY(check_constant(monitor->params.c_thresh_l1, "c_thresh_l1"));
    ACLOP_TRY(check_constant(monitor->params.c_coeff_l1, "c_coeff_l1"));
    ACLOP_TRY(check_constant(monitor->params.c_thresh_l2, "c_thresh_l2"));
    ACLOP_TRY(check_constant(monitor->params.c_coeff_l2, "c_coeff_l2"));
    *report = apply_rule(monitor, aclop_canonical_f32((float)val));
    return ACLOP_OK;
}

const char *aclop_trigger_name(aclop_trigger trigger) {
    static const char *const names[] = {[ACLOP_TRIGGER_NONE] = "none",
                                        [ACLOP_TRIGGER_NOT_FINITE] = "not-finite",
                                        [ACLOP_TRIGGER_THRESHOLD] = "threshold",
                                        [ACLOP_TRIGGER_JUMP] = "jump"};
    return (unsigned)trigger < ACLOP_COUNT_OF(names) ? names[trigger] : "unknown";
}

void aclop_warn_of_level(const aclop_options *options, const aclop_monitor_report *report,
                         int64_t step) {
    if (report->level != 0 && options->warn) {
        char message[sizeof(aclop_text) + 128];
        (void)snprintf(message, sizeof message,
                       "SilentCheck level %d at step %" PRId64 ": val is %s (%s)", report->level,
                       step, aclop_element_text(ACLOP_F32, &report->norm).chars,
                       aclop_trigger_name(report->trigger));
        aclop_warn(options, message);
    }
}
