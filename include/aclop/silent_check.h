/* SilentCheck, which detects silent data corruption in training, and a monitor built on it. */
#ifndef ACLOP_SILENT_CHECK_H
#define ACLOP_SILENT_CHECK_H

#include <aclop/options.h>
#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aclop_silent_check_params {
    int64_t c_min_steps; /* steps before the jump test starts; default 7 */
    double c_thresh_l1, c_coeff_l1, c_thresh_l2, c_coeff_l2; /* 1e6, 1e5, 1e4, 5e3; all above 0 */
} aclop_silent_check_params;

ACLOP_API aclop_silent_check_params aclop_silent_check_defaults(void);

/* Judges val, normally the 2-norm of input_grad, and allocates *result to hold the level:
 * 0 (normal), 2 (suspect) or 1 (corrupt). Level 1 zeroes input_grad and keeps the three state
 * tensors; the others update them. It returns ACLOP_OK at every level, so read result.
 * NULL params mean the defaults. */
ACLOP_API aclop_status aclop_silent_check(aclop_tensor *input_grad, const aclop_tensor *val,
                                          aclop_tensor *pre_val, aclop_tensor *min_val,
                                          aclop_tensor *max_val, const aclop_tensor *val_counter,
                                          const aclop_silent_check_params *params,
                                          aclop_tensor *result, const aclop_options *options);

/* Why a level is not 0. Where several hold, the first of these is reported. */
typedef enum aclop_trigger {
    ACLOP_TRIGGER_NONE = 0,
    ACLOP_TRIGGER_NOT_FINITE, /* NaN or infinity */
    ACLOP_TRIGGER_THRESHOLD,  /* above the level's c_thresh */
    ACLOP_TRIGGER_JUMP        /* rose by more than the level's c_coeff times the span so far */
} aclop_trigger;

/* "none", "not-finite", "threshold", "jump" or "unknown". */
ACLOP_API const char *aclop_trigger_name(aclop_trigger trigger);

/* SilentCheck's state for one gradient. Start from {0}. */
typedef struct aclop_monitor {
    aclop_silent_check_params params; /* all zero: the defaults */
    int64_t step;                     /* steps taken so far */
    float pre_val, min_val, max_val;  /* all zero at step 0: they start as 0, 1e10 and -1e10 */
    /* A jump that lasts is a change of scale: of this many level-1 jumps in a row, the last is
     * level 2 and enters the state. 0 means 3, and a negative count the operator's own rule. */
    int patience;
    int jumps;         /* level-1 jumps in a row so far */
    double loss_scale; /* divides the norm first; 0 means 1 */
} aclop_monitor;

typedef struct aclop_monitor_report {
    int level;  /* 0, 1 or 2, as for aclop_silent_check */
    float norm; /* the value that was judged, after loss_scale */
    aclop_trigger trigger;
} aclop_monitor_report;

/* Judges the 2-norm of a gradient of any float dtype, which is only read, and advances the step
 * at every level. The squares are summed in float64, in an order set by the element count. */
ACLOP_API aclop_status aclop_monitor_step(aclop_monitor *monitor, const aclop_tensor *gradient,
                                          aclop_monitor_report *report,
                                          const aclop_options *options);

/* The same, for a norm that the caller already has. A finite negative one is ACLOP_ERR_VALUE,
 * except under the operator's own rule. */
ACLOP_API aclop_status aclop_monitor_step_norm(aclop_monitor *monitor, double norm,
                                               aclop_monitor_report *report,
                                               const aclop_options *options);

#ifdef __cplusplus
}
#endif

#endif
