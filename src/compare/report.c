/* A comparison as text for people. */
#include "compare/report.h"

#include "base/error.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "platform/float_env.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { BAR_WIDTH = 40 };

aclop_value_text aclop_bits_text(aclop_dtype dtype, uint64_t bits) {
    aclop_value_text text = {"unknown"};
    if (aclop_dtype_size(dtype) > 0) {
        uint64_t element;
        aclop_store_integer(dtype, &element, 0, bits);
        (void)snprintf(text.chars, sizeof text.chars, "%.31s",
                       aclop_element_text(dtype, &element).chars);
    }
    return text;
}

ACLOP_PRINTF(2, 3) static void append(aclop_report_text *text, const char *format, ...) {
    const size_t used = strlen(text->chars);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->chars + used, sizeof text->chars - used, format, arguments);
    va_end(arguments);
}

/* printf and strtod share the locale's decimal point, and the text that comes back has none. */
static aclop_text rounded(double value, int digits) {
    char local[64];
    (void)snprintf(local, sizeof local, "%.*e", digits - 1, value);
    const double nearest = strtod(local, NULL);
    return aclop_element_text(ACLOP_F64, fabs(nearest) > DBL_MAX ? &value : &nearest);
}

static aclop_text brief(double value) {
    return rounded(value, 3);
}

static aclop_text ulps_text(const aclop_comparison *comparison, uint64_t ulps) {
    const bool infinite =
        ulps == ACLOP_INFINITE_ULPS && aclop_dtype_is_float(comparison->actual_dtype);
    return infinite ? brief(INFINITY) : aclop_element_text(ACLOP_U64, &ulps);
}

static aclop_text absolute_text(const aclop_comparison *comparison, const aclop_difference *pair) {
    return aclop_dtype_is_float(comparison->actual_dtype) ? brief(pair->absolute)
                                                          : ulps_text(comparison, pair->ulps);
}

static void append_rule(aclop_report_text *text, const aclop_comparison *comparison) {
    const aclop_rule *rule = &comparison->rule;
    append(text, "%s", aclop_rule_name(rule->kind));
    if (rule->kind == ACLOP_RULE_ULP) {
        append(text, "=%" PRIu64, rule->ulps);
    } else if (rule->kind == ACLOP_RULE_ASCEND) {
        append(text, " (relative error: mean < %s, each < %s)",
               brief(comparison->ascend_limit).chars, brief(10 * comparison->ascend_limit).chars);
    } else if (rule->kind != ACLOP_RULE_EXACT && rule->kind != ACLOP_RULE_ROUNDING) {
        append(text, " (rtol %s, atol %s)", brief(rule->rtol).chars, brief(rule->atol).chars);
    }
}

static void append_verdict(aclop_report_text *text, const aclop_comparison *comparison) {
    append(text, "%s: %s %s", comparison->passed ? "PASS" : "FAIL",
           aclop_dtype_name(comparison->actual_dtype),
           aclop_list_text(comparison->rank, comparison->shape).chars);
    if (comparison->expected_dtype != comparison->actual_dtype) {
        append(text, " against %s", aclop_dtype_name(comparison->expected_dtype));
    }
    append(text, " under ");
    append_rule(text, comparison);
    append(text, "\nelements: %" PRId64 ", failing: %" PRId64 ", differing in bits: %" PRId64,
           comparison->count, comparison->failed, comparison->different);
    if (!comparison->passed && comparison->failed == 0) {
        append(text, "\nno single element fails, but the mean relative error does");
    }
}

static void append_value(aclop_report_text *text, aclop_dtype dtype, uint64_t bits) {
    append(text, "%s (0x%0*" PRIx64 ")", aclop_bits_text(dtype, bits).chars,
           2 * (int)aclop_dtype_size(dtype), bits);
}

static void append_pair(aclop_report_text *text, const aclop_comparison *comparison,
                        const aclop_difference *pair) {
    append(text, "%s: actual ", aclop_list_text(comparison->rank, pair->coordinate).chars);
    append_value(text, comparison->actual_dtype, pair->actual_bits);
    append(text, ", expected ");
    append_value(text, comparison->expected_dtype, pair->expected_bits);
}

static void append_failures(aclop_report_text *text, const aclop_comparison *comparison) {
    append(text, "\nfirst failure at ");
    append_pair(text, comparison, &comparison->first_failure);
    if (comparison->failed == 1) {
        return;
    }
    append(text, "\nworst failures:");
    for (int i = 0; i < comparison->worst_count; i++) {
        append(text, "\n  ");
        append_pair(text, comparison, &comparison->worst[i]);
        append(text, ", off by %s", absolute_text(comparison, &comparison->worst[i]).chars);
    }
}

static void append_errors(aclop_report_text *text, const aclop_comparison *comparison) {
    append(text, "\nmax absolute error %s at ",
           absolute_text(comparison, &comparison->max_absolute).chars);
    append_pair(text, comparison, &comparison->max_absolute);
    append(text, "\nmax relative error %s at ", brief(comparison->max_relative.relative).chars);
    append_pair(text, comparison, &comparison->max_relative);
    append(text, "\nmax ULP error %s at ", ulps_text(comparison, comparison->max_ulps.ulps).chars);
    append_pair(text, comparison, &comparison->max_ulps);
    append(text, "\nmean relative error %s, cosine similarity %s",
           brief(comparison->mean_relative).chars, rounded(comparison->cosine, 9).chars);
}

static aclop_value_text bucket_label(int bucket) {
    const uint64_t start = aclop_ulp_bucket_start(bucket);
    const uint64_t last = aclop_ulp_bucket_start(bucket + 1) - 1;
    const bool open = bucket == ACLOP_ULP_BUCKETS - 1;
    aclop_value_text label;
    if (open || start == last) {
        (void)snprintf(label.chars, sizeof label.chars, "%" PRIu64 "%s", start, open ? "+" : "");
    } else {
        (void)snprintf(label.chars, sizeof label.chars, "%u-%u", (unsigned)start, (unsigned)last);
    }
    return label;
}

static void append_histogram(aclop_report_text *text, const aclop_comparison *comparison) {
    static const char bar[BAR_WIDTH + 1] = "########################################";
    const int count_width = snprintf(NULL, 0, "%" PRId64, comparison->count);
    append(text, "\nelements by ULP error:");
    for (int bucket = 0; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        const int64_t count = comparison->histogram[bucket];
        if (count > 0) {
            const int width = (int)ceil((double)count / (double)comparison->count * BAR_WIDTH);
            append(text, "\n  %9s  %*" PRId64 "  %.*s", bucket_label(bucket).chars, count_width,
                   count, width, bar);
        }
    }
}

aclop_report_text aclop_comparison_text(const aclop_comparison *comparison) {
    aclop_report_text text = {""};
    if (!comparison) {
        return text;
    }
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    append_verdict(&text, comparison);
    if (comparison->failed > 0) {
        append_failures(&text, comparison);
    }
    if (comparison->different > 0 || comparison->max_absolute.absolute > 0) {
        append_errors(&text, comparison);
        append_histogram(&text, comparison);
    }
    aclop_float_env_leave(&saved);
    return text;
}

static void write_text(aclop_writer *out, const void *comparison, const aclop_report *report) {
    (void)report;
    aclop_write(out, "%s\n", aclop_comparison_text(comparison).chars);
}

aclop_status aclop_report_comparison(const aclop_comparison *comparison, aclop_report *report) {
    const aclop_status status = aclop_require(comparison, "comparison");
    return aclop_finish(__func__,
                        status ? status : aclop_send_report(comparison, write_text, NULL, report));
}
