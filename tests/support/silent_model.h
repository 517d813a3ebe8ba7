/* The oracle for SilentCheck and the monitor, and calls to check against it. */
#ifndef TESTS_SILENT_MODEL_H
#define TESTS_SILENT_MODEL_H

#include "support/call.h"

/* Applies the rule to `val` with the params, step and state in *monitor, taken literally, and
 * updates the state but not the step. */
aclop_monitor_report judge(aclop_monitor *monitor, float val);

/* Summed with compensation, so it is the true norm's nearest float in all but rare cases. */
float norm_of(const aclop_tensor *gradient);

/* The tensors of a call, in the order of the parameters. */
enum { GRAD, VAL, PRE, MIN, MAX, COUNTER, SILENT_TENSORS };

typedef struct silent_call {
    aclop_tensor tensors[SILENT_TENSORS];
    aclop_silent_check_params params;
    aclop_options options;
    aclop_tensor result;
    scene memory;
} silent_call;

typedef struct silent_prediction {
    status_set allowed;
    int level;
    aclop_monitor after;
} silent_prediction;

extern const char *const silent_names[SILENT_TENSORS];
extern const aclop_silent_check_params default_silent_params;

aclop_monitor state_of(const silent_call *made);

/* Valid, and often on the edge between two levels. */
silent_call random_silent_call(random_source *random, int64_t gradient_count);

/* With arbitrary views of one small buffer, which often overlap, and now and then a bad argument.
 */
silent_call arbitrary_silent_call(random_source *random);

/* These mirror the functions in call.h. */
silent_prediction predict_silent(silent_call *made);
aclop_status invoke_silent(silent_call *made);
bool conclude_silent(silent_call *made, const silent_prediction *expected, aclop_status status);
void silent_call_free(silent_call *made);
bool check_silent_call(silent_call *made);

#endif
