/* A verdict as text for people. */
#include "check/report.h"

#include "base/error.h"

void aclop_write_verdict(aclop_writer *out, const aclop_verdict *verdict) {
    aclop_write(out, "%s\n", aclop_comparison_text(&verdict->comparison).chars);
    for (int i = 0; i < verdict->cause_count; i++) {
        aclop_write(out, "cause: %s: %s\n", verdict->causes[i].name, verdict->causes[i].text);
    }
}

static void write_text(aclop_writer *out, const void *verdict, const aclop_report *report) {
    (void)report;
    aclop_write_verdict(out, verdict);
}

aclop_status aclop_report_verdict(const aclop_verdict *verdict, aclop_report *report) {
    const aclop_status status = aclop_require(verdict, "verdict");
    return aclop_finish(__func__,
                        status ? status : aclop_send_report(verdict, write_text, NULL, report));
}
