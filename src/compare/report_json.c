/* A comparison as JSON. */
#include "compare/report.h"

#include "compare/rule.h"
#include "numeric/convert.h"
#include "numeric/dtype.h"

#include <inttypes.h>
#include <math.h>

/* The length of the well-formed UTF-8 character at text, or 0. */
static int utf8_length(const unsigned char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const int length = *text < 0x80   ? 1
                       : *text < 0xC0 ? 0
                       : *text < 0xE0 ? 2
                       : *text < 0xF0 ? 3
                                      : 4;
    uint32_t code = *text & (0xFFU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

/* A file name may be any bytes, but JSON is Unicode: the others become U+FFFD. */
void aclop_write_json_string(aclop_writer *out, const char *before, const char *text) {
    aclop_write(out, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = utf8_length(at);
        if (length == 0 || *at < ' ' || *at == 0x7F) {
            aclop_write(out, "\\u%04x", length == 0 ? 0xFFFDU : *at);
        } else {
            aclop_write(out, "%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", length,
                        (const char *)at);
        }
        at += length == 0 ? 1 : length;
    }
    aclop_write(out, "\"");
}

/* JSON has no NaN or infinity, so those are the strings "nan", "inf" and "-inf". */
static void write_real(aclop_writer *out, const char *before, double value) {
    const char *quote = fabs(value) <= DBL_MAX ? "" : "\"";
    aclop_write(out, "%s%s%s%s", before, quote, aclop_element_text(ACLOP_F64, &value).chars, quote);
}

void aclop_write_json_element(aclop_writer *out, const char *before, aclop_dtype dtype,
                              uint64_t bits) {
    if (aclop_dtype_is_float(dtype) || dtype == ACLOP_BOOL) {
        uint64_t element;
        double value;
        aclop_store_integer(dtype, &element, 0, bits);
        aclop_convert_elements(&value, ACLOP_F64, &element, dtype, 1);
        write_real(out, before, value);
    } else {
        aclop_write(out, "%s%s", before, aclop_bits_text(dtype, bits).chars);
    }
}

static void write_side(aclop_writer *out, const char *key, aclop_dtype dtype, uint64_t bits) {
    aclop_write(out, ", \"%s\": ", key);
    aclop_write_json_element(out, "", dtype, bits);
    aclop_write(out, ", \"%s_bits\": \"0x%0*" PRIx64 "\"", key, 2 * (int)aclop_dtype_size(dtype),
                bits);
}

/* It leaves the object open. */
static void open_difference(aclop_writer *out, const aclop_comparison *comparison,
                            const aclop_difference *pair) {
    aclop_write(out, "{\"coordinate\": %s",
                aclop_list_text(comparison->rank, pair->coordinate).chars);
    write_side(out, "actual", comparison->actual_dtype, pair->actual_bits);
    write_side(out, "expected", comparison->expected_dtype, pair->expected_bits);
    write_real(out, ", \"absolute\": ", pair->absolute);
    write_real(out, ", \"relative\": ", pair->relative);
    if (pair->ulps == ACLOP_INFINITE_ULPS && aclop_dtype_is_float(comparison->actual_dtype)) {
        aclop_write(out, ", \"ulps\": \"inf\"");
    } else {
        aclop_write(out, ", \"ulps\": %" PRIu64, pair->ulps);
    }
}

static void write_rule(aclop_writer *out, const aclop_comparison *comparison) {
    const aclop_rule *rule = &comparison->rule;
    aclop_write(out, ",\n  \"rule\": {\"name\": \"%s\"", aclop_rule_name(rule->kind));
    if (rule->kind == ACLOP_RULE_ULP) {
        aclop_write(out, ", \"ulps\": %" PRIu64, rule->ulps);
    } else if (rule->kind == ACLOP_RULE_ASCEND) {
        write_real(out, ", \"limit\": ", comparison->ascend_limit);
    } else if (aclop_uses_tolerances(rule->kind)) {
        write_real(out, ", \"rtol\": ", rule->rtol);
        write_real(out, ", \"atol\": ", rule->atol);
    }
    if (rule->allow > 0) {
        write_real(out, ", \"allow\": ", rule->allow);
    }
    aclop_write(out, "}");
}

static void write_where(aclop_writer *out, const aclop_comparison *comparison) {
    const aclop_where *where = &comparison->where;
    if (comparison->passed || comparison->failed == 0) {
        aclop_write(out, ",\n  \"where\": null");
        return;
    }
    aclop_write(out,
                ",\n  \"where\": {\"pattern\": \"%s\", \"first\": %" PRId64 ", \"last\": %" PRId64,
                aclop_pattern_name(where->pattern), where->first, where->last);
    if (where->pattern == ACLOP_PATTERN_PERIODIC) {
        aclop_write(out, ", \"period\": %" PRId64 ", \"phase\": %" PRId64 ", \"width\": %" PRId64,
                    where->period, where->phase, where->width);
    }
    aclop_write(out, "}");
}

static void write_failures(aclop_writer *out, const aclop_comparison *comparison,
                           aclop_describer *describe, const void *subject) {
    aclop_write(out, ",\n  \"first_failure\": ");
    if (comparison->failed == 0) {
        aclop_write(out, "null,\n  \"worst\": []");
        return;
    }
    for (int place = ACLOP_FIRST_FAILURE; place < comparison->worst_count; place++) {
        aclop_write(out, "%s", place == 0 ? ",\n  \"worst\": [\n    " : place > 0 ? ",\n    " : "");
        open_difference(out, comparison, aclop_failure_at(comparison, place));
        if (describe) {
            describe(out, subject, place);
        }
        aclop_write(out, "}");
    }
    aclop_write(out, "]");
}

static void write_maximum(aclop_writer *out, const char *key, const aclop_comparison *comparison,
                          const aclop_difference *pair) {
    aclop_write(out, ",\n  \"%s\": ", key);
    if (comparison->count > 0) {
        open_difference(out, comparison, pair);
    }
    aclop_write(out, "%s", comparison->count > 0 ? "}" : "null");
}

static void write_errors(aclop_writer *out, const aclop_comparison *c) {
    write_maximum(out, "max_absolute", c, &c->max_absolute);
    write_maximum(out, "max_relative", c, &c->max_relative);
    write_maximum(out, "max_ulps", c, &c->max_ulps);
    write_real(out, ",\n  \"mean_relative\": ", c->mean_relative);
    write_real(out, ",\n  \"mean_finite_relative\": ", c->mean_finite_relative);
    write_real(out, ",\n  \"cosine\": ", c->cosine);
    aclop_write(out, ",\n  \"histogram\": [");
    for (int bucket = 0; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        aclop_write(out, "%s{\"from_ulps\": %" PRIu64 ", \"count\": %" PRId64 "}",
                    bucket ? ", " : "", aclop_ulp_bucket_start(bucket), c->histogram[bucket]);
    }
    aclop_write(out, "]");
}

void aclop_write_json_comparison(aclop_writer *out, const aclop_comparison *c,
                                 const aclop_report *report, aclop_describer *describe,
                                 const void *subject) {
    aclop_write(out, "  \"passed\": %s", c->passed ? "true" : "false");
    if (report->actual_name) {
        aclop_write_json_string(out, ",\n  \"actual\": ", report->actual_name);
    }
    if (report->expected_name) {
        aclop_write_json_string(out, ",\n  \"expected\": ", report->expected_name);
    }
    aclop_write_json_string(out, ",\n  \"actual_dtype\": ", aclop_dtype_name(c->actual_dtype));
    aclop_write_json_string(out, ",\n  \"expected_dtype\": ", aclop_dtype_name(c->expected_dtype));
    aclop_write(out, ",\n  \"shape\": %s", aclop_list_text(c->rank, c->shape).chars);
    write_rule(out, c);
    aclop_write(out, ",\n  \"count\": %" PRId64 ",\n  \"failed\": %" PRId64, c->count, c->failed);
    aclop_write(out, ",\n  \"forgiven\": %" PRId64, c->forgiven);
    aclop_write(out, ",\n  \"different\": %" PRId64, c->different);
    write_where(out, c);
    write_failures(out, c, describe, subject);
    write_errors(out, c);
}
