/* SilentCheck's rule on plain numbers, shared by the operator and the monitor. */
#ifndef ACLOP_OPS_SILENT_CHECK_RULE_H
#define ACLOP_OPS_SILENT_CHECK_RULE_H

#include <aclop/silent_check.h>

/* Judges val at monitor->step under monitor->params, and updates the three state values unless
 * the level is 1. Bad params are ACLOP_ERR_VALUE. Needs the default float environment. */
aclop_status aclop_judge(aclop_monitor *monitor, double val, aclop_monitor_report *report);

/* Updates the three state values, as levels 0 and 2 do. */
void aclop_enter_state(aclop_monitor *monitor, float val);

/* Tells the warn callback of levels 1 and 2. */
void aclop_warn_of_level(const aclop_options *options, const aclop_monitor_report *report,
                         int64_t step);

#endif
