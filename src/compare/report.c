/* A comparison as text for people. */
#include "compare/report.h"

#include "base/error.h"
#include "compare/rule.h"
#include "numeric/dtype.h"

#include <inttypes.h>
#include <math.h>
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

/* printf and strtod share the locale's decimal point, and the text that comes back has none. */
static aclop_text rounded(double value, int digits) {
    char local[64];
    (void)snprintf(local, sizeof local, "%.*e", digits - 1, value);
    const double nearest = strtod(local, NULL);
    return aclop_element_text(ACLOP_F64, fabs(nearest) > DBL_MAX ? &value : &nearest);
}

aclop_text aclop_brief_text(double value) {
    return rounded(value, 3);
}

static aclop_text ulps_text(const aclop_comparison *comparison, uint64_t ulps) {
    const bool infinite =
        ulps == ACLOP_INFINITE_ULPS && aclop_dtype_is_float(comparison->actual_dtype);
    return infinite ? aclop_brief_text(INFINITY) : aclop_element_text(ACLOP_U64, &ulps);
}

static aclop_text absolute_text(const aclop_comparison *comparison, const aclop_difference *pair) {
    return aclop_dtype_is_float(comparison->actual_dtype) ? aclop_brief_text(pair->absolute)
                                                          : ulps_text(comparison, pair->ulps);
}

static void write_rule(aclop_writer *out, const aclop_comparison *comparison) {
    const aclop_rule *rule = &comparison->rule;
    aclop_write(out, "%s", aclop_rule_name(rule->kind));
    if (rule->kind == ACLOP_RULE_ULP) {
        aclop_write(out, "=%" PRIu64, rule->ulps);
    } else if (rule->kind == ACLOP_RULE_ASCEND) {
        aclop_write(out, " (relative error: mean < %s, each < %s)",
                    aclop_brief_text(comparison->ascend_limit).chars,
                    aclop_brief_text(10 * comparison->ascend_limit).chars);
    } else if (aclop_uses_tolerances(rule->kind)) {
        aclop_write(out, " (rtol %s, atol %s)", aclop_brief_text(rule->rtol).chars,
                    aclop_brief_text(rule->atol).chars);
    }
}

void aclop_write_outcome(aclop_writer *out, const aclop_comparison *comparison) {
    aclop_write(out, "%s: %s %s", comparison->passed ? "PASS" : "FAIL",
                aclop_dtype_name(comparison->actual_dtype),
                aclop_list_text(comparison->rank, comparison->shape).chars);
    if (comparison->expected_dtype != comparison->actual_dtype) {
        aclop_write(out, " against %s", aclop_dtype_name(comparison->expected_dtype));
    }
    aclop_write(out, " under ");
    write_rule(out, comparison);
    aclop_write(out,
                "\nelements: %" PRId64 ", failing: %" PRId64 ", differing in bits: %" PRId64 "\n",
                comparison->count, comparison->failed, comparison->different);
    if (comparison->rule.allow > 0 && comparison->failed > 0) {
        const double percent = 100 * (double)comparison->failed / (double)comparison->count;
        aclop_write(out, "%s: %" PRId64 " failing element%s (%s%%), as %s %s%% may fail\n",
                    comparison->forgiven > 0 ? "forgiven" : "not forgiven", comparison->failed,
                    comparison->failed == 1 ? "" : "s", aclop_brief_text(percent).chars,
                    comparison->forgiven > 0 ? "up to" : "only",
                    rounded(100 * comparison->rule.allow, 9).chars);
    }
    if (!comparison->passed && comparison->failed == comparison->forgiven) {
        aclop_write(out, "no %s element fails, but the mean relative error does\n",
                    comparison->failed > 0 ? "other" : "single");
    }
}

static void write_value(aclop_writer *out, const char *label, aclop_dtype dtype, uint64_t bits) {
    aclop_write(out, "%s %s (0x%0*" PRIx64 ")", label, aclop_bits_text(dtype, bits).chars,
                2 * (int)aclop_dtype_size(dtype), bits);
}

void aclop_write_pair(aclop_writer *out, const aclop_comparison *comparison,
                      const aclop_difference *pair) {
    write_value(out, "actual", comparison->actual_dtype, pair->actual_bits);
    write_value(out, ", expected", comparison->expected_dtype, pair->expected_bits);
}

void aclop_write_failures(aclop_writer *out, const aclop_comparison *comparison,
                          aclop_describer *describe, const void *subject) {
    const int worst_count =
        comparison->failed > 1 && !comparison->passed ? comparison->worst_count : 0;
    for (int place = ACLOP_FIRST_FAILURE; comparison->failed > 0 && place < worst_count; place++) {
        const int64_t *coordinate = aclop_failure_at(comparison, place)->coordinate;
        aclop_write(out, "%s%s%s: ", place == 0 ? "worst failures:\n" : "",
                    place == ACLOP_FIRST_FAILURE ? "first failure at " : "  ",
                    aclop_list_text(comparison->rank, coordinate).chars);
        describe(out, subject, place);
        aclop_write(out, "\n");
    }
}

static void describe_failure(aclop_writer *out, const void *subject, int place) {
    const aclop_difference *pair = aclop_failure_at(subject, place);
    aclop_write_pair(out, subject, pair);
    if (place != ACLOP_FIRST_FAILURE) {
        aclop_write(out, ", off by %s", absolute_text(subject, pair).chars);
    }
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

static void write_histogram(aclop_writer *out, const aclop_comparison *comparison) {
    static const char bar[BAR_WIDTH + 1] = "########################################";
    const int count_width = snprintf(NULL, 0, "%" PRId64, comparison->count);
    aclop_write(out, "elements by ULP error:\n");
    for (int bucket = 0; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        const int64_t count = comparison->histogram[bucket];
        if (count > 0) {
            const int width =
                (int)ceil((double)count / (double)comparison->count * (double)BAR_WIDTH);
            aclop_write(out, "  %9s  %*" PRId64 "  %.*s\n", bucket_label(bucket).chars, count_width,
                        count, width, bar);
        }
    }
}

static void write_maxima(aclop_writer *out, const aclop_comparison *c, bool with_elements) {
    const struct {
        const char *name;
        aclop_text error;
        const aclop_difference *pair;
    } maxima[] = {{"absolute", absolute_text(c, &c->max_absolute), &c->max_absolute},
                  {"relative", aclop_brief_text(c->max_relative.relative), &c->max_relative},
                  {"ULP", ulps_text(c, c->max_ulps.ulps), &c->max_ulps}};
    const int count = aclop_dtype_is_float(c->actual_dtype) ? 3 : 1;
    /* A relative error says little without its element: next to an expected 0 it is infinite. */
    for (int i = 0; i < count; i += with_elements ? 1 : 2) {
        aclop_write(out, "max %s error %s", maxima[i].name, maxima[i].error.chars);
        if (with_elements) {
            aclop_write(out,
                        " at %s: ", aclop_list_text(c->rank, maxima[i].pair->coordinate).chars);
            aclop_write_pair(out, c, maxima[i].pair);
        }
        aclop_write(out, "%s", with_elements || i + 1 == count ? "\n" : ", ");
    }
}

/* The cosine takes NaN and infinities as 0, so beside an unmatched one it would read as a pass. */
static void write_means(aclop_writer *out, const aclop_comparison *comparison) {
    aclop_write(out, "mean relative error %s", aclop_brief_text(comparison->mean_relative).chars);
    if (comparison->mean_relative > DBL_MAX && comparison->mean_finite_relative > 0) {
        aclop_write(out, " (%s where it is finite)",
                    aclop_brief_text(comparison->mean_finite_relative).chars);
    }
    if (comparison->max_absolute.absolute <= DBL_MAX) {
        aclop_write(out, ", cosine similarity %s", rounded(comparison->cosine, 9).chars);
    }
    aclop_write(out, "\n");
}

void aclop_write_errors(aclop_writer *out, const aclop_comparison *comparison, bool with_elements) {
    if (comparison->max_absolute.absolute == 0) { /* at most the signs of zeros differ */
        return;
    }
    write_maxima(out, comparison, with_elements);
    if (!aclop_dtype_is_float(comparison->actual_dtype)) {
        return;
    }
    if (with_elements || !comparison->passed) {
        write_means(out, comparison);
    }
    if (!comparison->passed) {
        write_histogram(out, comparison);
    }
}

static void write_text(aclop_writer *out, const void *comparison, const aclop_report *report) {
    (void)report;
    aclop_write_outcome(out, comparison);
    aclop_write_where(out, comparison);
    aclop_write_failures(out, comparison, describe_failure, comparison);
    aclop_write_errors(out, comparison, true);
}

static void write_json(aclop_writer *out, const void *comparison, const aclop_report *report) {
    aclop_write_json_comparison(out, comparison, report, NULL, NULL);
}

aclop_status aclop_report_comparison(const aclop_comparison *comparison, aclop_report *report) {
    const aclop_status status = aclop_require(comparison, "comparison");
    return aclop_finish(
        __func__, status ? status : aclop_send_report(comparison, write_text, write_json, report));
}

aclop_report_text aclop_comparison_text(const aclop_comparison *comparison) {
    aclop_report_text text = {""};
    aclop_report report = {.buffer = text.chars, .size = sizeof text.chars};
    if (comparison && aclop_report_comparison(comparison, &report) == ACLOP_OK) {
        text.chars[report.length - 1] = '\0';
    }
    return text;
}
