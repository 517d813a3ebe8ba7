/* The monitor: SilentCheck's state and step counter in one struct, for a training loop. */
#include <aclop/silent_check.h>

#include "base/error.h"
#include "call/options.h"
#include "call/profile.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "ops/silent_check/norm.h"
#include "ops/silent_check/rule.h"
#include "platform/float_env.h"
#include "tensor/layout.h"

enum { DEFAULT_PATIENCE = 3 };

static aclop_monitor with_defaults(aclop_monitor monitor) {
    const aclop_silent_check_params *params = &monitor.params;
    if (params->c_min_steps == 0 && params->c_thresh_l1 == 0 && params->c_coeff_l1 == 0 &&
        params->c_thresh_l2 == 0 && params->c_coeff_l2 == 0) {
        monitor.params = aclop_silent_check_defaults();
    }
    if (monitor.step == 0 && monitor.pre_val == 0 && monitor.min_val == 0 && monitor.max_val == 0) {
        monitor.min_val = 1e10F;
        monitor.max_val = -1e10F;
    }
    return monitor;
}

static aclop_status check_numbers(const aclop_monitor *monitor, double norm) {
    if (!(monitor->loss_scale >= 0 && monitor->loss_scale <= DBL_MAX)) {
        return ACLOP_FAIL(ACLOP_ERR_VALUE,
                          "monitor.loss_scale is %s, but must be finite and not negative",
                          aclop_scalar_text(aclop_float(monitor->loss_scale)).chars);
    }
    /* It would widen the span for good, and so hide every later jump. */
    if (norm < 0 && norm >= -DBL_MAX && monitor->patience >= 0) {
        return ACLOP_FAIL(ACLOP_ERR_VALUE, "norm is %s, but cannot be negative",
                          aclop_scalar_text(aclop_float(norm)).chars);
    }
    return ACLOP_OK;
}

/* Level 1 keeps the state, so without this a lasting rise would be level 1 for ever. */
static void accept_lasting_jump(aclop_monitor *monitor, aclop_monitor_report *report) {
    const int patience = monitor->patience == 0 ? DEFAULT_PATIENCE : monitor->patience;
    if (report->level != 1 || report->trigger != ACLOP_TRIGGER_JUMP || patience < 0) {
        monitor->jumps = 0;
    } else if (monitor->jumps < patience - 1) {
        monitor->jumps++;
    } else {
        monitor->jumps = 0;
        report->level = 2;
        aclop_enter_state(monitor, report->norm);
    }
}

static aclop_status advance(aclop_monitor *monitor, double norm, aclop_monitor_report *report) {
    aclop_monitor next = with_defaults(*monitor);
    ACLOP_TRY(check_numbers(monitor, norm));
    ACLOP_TRY(aclop_judge(&next, next.loss_scale == 0 ? norm : norm / next.loss_scale, report));
    accept_lasting_jump(&next, report);
    next.params = monitor->params;
    next.step += next.step < INT64_MAX;
    *monitor = next;
    return ACLOP_OK;
}

/* Judges the gradient's norm, or `norm` if there is no gradient. */
static aclop_status step(aclop_monitor *monitor, const aclop_tensor *gradient, double norm,
                         aclop_monitor_report *report, const aclop_options *options) {
    ACLOP_TRY(aclop_require(monitor, "monitor"));
    ACLOP_TRY(aclop_require(report, "report"));
    ACLOP_TRY(aclop_check_options(&options));
    if (gradient) {
        ACLOP_TRY(aclop_check_on_device(aclop_profile_of(options), gradient, "gradient"));
    }
    const int64_t judged_step = monitor->step;
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status =
        advance(monitor, gradient ? aclop_two_norm(gradient, options) : norm, report);
    aclop_float_env_leave(&saved);
    if (status == ACLOP_OK) {
        aclop_warn_of_level(options, report, judged_step);
    }
    return status;
}

static aclop_status check_gradient(const aclop_tensor *gradient) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(gradient, "gradient", &footprint));
    if (!aclop_is_float(gradient->dtype)) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "gradient has dtype %s, not a float type",
                          aclop_dtype_name(gradient->dtype));
    }
    return ACLOP_OK;
}

aclop_status aclop_monitor_step(aclop_monitor *monitor, const aclop_tensor *gradient,
                                aclop_monitor_report *report, const aclop_options *options) {
    const aclop_status status = check_gradient(gradient);
    return aclop_finish(__func__,
                        status == ACLOP_OK ? step(monitor, gradient, 0, report, options) : status);
}

aclop_status aclop_monitor_step_norm(aclop_monitor *monitor, double norm,
                                     aclop_monitor_report *report, const aclop_options *options) {
    return aclop_finish(__func__, step(monitor, NULL, norm, report, options));
}
