/* Getting a report to its stream or buffer. */
#include "compare/report.h"

#include "base/error.h"
#include "platform/float_env.h"

#include <inttypes.h>

static aclop_writer written(aclop_writer out, const void *subject, aclop_reporter *reporter,
                            const aclop_report *report) {
    const bool braces = report->format == ACLOP_REPORT_JSON;
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    aclop_write(&out, "%s", braces ? "{\n" : "");
    reporter(&out, subject, report);
    aclop_write(&out, "%s", braces ? "\n}\n" : "");
    aclop_float_env_leave(&saved);
    return out;
}

aclop_status aclop_send_report(const void *subject, aclop_reporter *text, aclop_reporter *json,
                               aclop_report *report) {
    ACLOP_TRY(aclop_require(report, "report"));
    aclop_reporter *reporter = report->format == ACLOP_REPORT_TEXT ? text : json;
    if ((unsigned)report->format > ACLOP_REPORT_JSON_MEMBERS || !reporter) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "report.format is %d, which this report does not have",
                          (int)report->format);
    }
    if (report->stream && report->buffer) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "report has both a stream and a buffer");
    }
    const aclop_writer first =
        written((aclop_writer){.stream = report->stream}, subject, reporter, report);
    if (first.failed) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "cannot write to report.stream");
    }
    report->length = first.length;
    if (!report->buffer) {
        return ACLOP_OK;
    }
    if (first.length >= report->size) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "report.size is %" PRIu64 ", but the report needs %" PRIu64 " bytes",
                          (uint64_t)report->size, (uint64_t)first.length + 1);
    }
    (void)written((aclop_writer){.buffer = report->buffer, .size = report->size}, subject, reporter,
                  report);
    return ACLOP_OK;
}
