/* Writing a comparison or a verdict for people or for programs. */
#ifndef ACLOP_REPORT_H
#define ACLOP_REPORT_H

#include <aclop/check.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclop_report_format {
    ACLOP_REPORT_TEXT = 0,    /* whole lines */
    ACLOP_REPORT_JSON,        /* one object, and a newline */
    ACLOP_REPORT_JSON_MEMBERS /* that object's members alone, to go into one of your own */
} aclop_report_format;

/* Where a report goes. Give a stream, or a buffer and its size, or neither to learn the length. */
typedef struct aclop_report {
    FILE *stream;
    char *buffer;
    size_t size;
    aclop_report_format format;
    const char *actual_name, *expected_name; /* if not NULL, JSON's "actual" and "expected" */
    size_t length;                           /* set to the report's, without the closing NUL */
} aclop_report;

/* A buffer that is too small is ACLOP_ERR_PARAM and is left as it was, but `length` is still set.
 * A stream that refuses the text is ACLOP_ERR_IO. */
ACLOP_API aclop_status aclop_report_comparison(const aclop_comparison *comparison,
                                               aclop_report *report);
ACLOP_API aclop_status aclop_report_verdict(const aclop_verdict *verdict, aclop_report *report);

#ifdef __cplusplus
}
#endif

#endif
