/* The parts of a comparison's report, from which a verdict's is made too. */
#ifndef ACLOP_COMPARE_REPORT_H
#define ACLOP_COMPARE_REPORT_H

#include "base/writer.h"

#include <aclop/report.h>

/* Writes whole lines of text, or the members of a JSON object. */
typedef void aclop_reporter(aclop_writer *out, const void *subject, const aclop_report *report);

/* Sends what `text` or `json` makes of the subject where the report says, in the default float
 * environment. `json` is NULL for a subject that has only text. */
aclop_status aclop_send_report(const void *subject, aclop_reporter *text, aclop_reporter *json,
                               aclop_report *report);

#endif
