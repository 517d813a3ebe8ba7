/* A verdict as part of a longer report. */
#ifndef ACLOP_CHECK_REPORT_H
#define ACLOP_CHECK_REPORT_H

#include "compare/report.h"

/* The whole lines that aclop_report_verdict gives. Needs the default float environment. */
void aclop_write_verdict(aclop_writer *out, const aclop_verdict *verdict);

#endif
