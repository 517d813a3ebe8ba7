/* The parts of a comparison's report, from which a verdict's is made too. */
#ifndef ACLOP_COMPARE_REPORT_H
#define ACLOP_COMPARE_REPORT_H

#include "base/writer.h"
#include "numeric/text.h"

#include <aclop/report.h>

/* Writes whole lines of text, or the members of a JSON object. */
typedef void aclop_reporter(aclop_writer *out, const void *subject, const aclop_report *report);

/* Sends what `text` or `json` makes of the subject where the report says, in the default float
 * environment. `json` is NULL for a subject that has only text. */
aclop_status aclop_send_report(const void *subject, aclop_reporter *text, aclop_reporter *json,
                               aclop_report *report);

/* A listed failure is named by its place among the worst, or by this. */
enum { ACLOP_FIRST_FAILURE = -1 };

static inline const aclop_difference *aclop_failure_at(const aclop_comparison *comparison,
                                                       int place) {
    return place == ACLOP_FIRST_FAILURE ? &comparison->first_failure : &comparison->worst[place];
}

/* Writes what the subject, a comparison or a verdict, has to say of one listed failure. */
typedef void aclop_describer(aclop_writer *out, const void *subject, int place);

/* To three digits. */
aclop_text aclop_brief_text(double value);

/* These write whole lines, or none if they have nothing to say. */
void aclop_write_outcome(aclop_writer *out, const aclop_comparison *comparison);
void aclop_write_where(aclop_writer *out, const aclop_comparison *comparison);
void aclop_write_failures(aclop_writer *out, const aclop_comparison *comparison,
                          aclop_describer *describe, const void *subject);
void aclop_write_errors(aclop_writer *out, const aclop_comparison *comparison, bool with_elements);

/* "actual 1 (0x3c00), expected 2 (0x4000)". */
void aclop_write_pair(aclop_writer *out, const aclop_comparison *comparison,
                      const aclop_difference *pair);

/* These write `before` and then a JSON value. */
void aclop_write_json_string(aclop_writer *out, const char *before, const char *text);
void aclop_write_json_element(aclop_writer *out, const char *before, aclop_dtype dtype,
                              uint64_t bits);

/* The members. If `describe` is not NULL, it adds to those of each listed failure. */
void aclop_write_json_comparison(aclop_writer *out, const aclop_comparison *comparison,
                                 const aclop_report *report, aclop_describer *describe,
                                 const void *subject);

#endif
