/* What a verdict adds to a comparison's JSON. */
#include "check/report.h"

#include <inttypes.h>

static const char *truth(bool value) {
    return value ? "true" : "false";
}

/* A count or position, or null in place of a negative one. */
static aclop_value_text optional(int64_t value) {
    return value < 0 ? (aclop_value_text){"null"} : aclop_bits_text(ACLOP_I64, (uint64_t)value);
}

static void write_allowed(aclop_writer *out, aclop_dtype dtype,
                          const aclop_element_account *account) {
    if (account->has_range) {
        aclop_write_json_element(out, ", \"allowed\": {\"least\": ", dtype, account->least);
        aclop_write_json_element(out, ", \"greatest\": ", dtype, account->greatest);
    } else {
        aclop_write(out, ", \"allowed\": {\"least\": null, \"greatest\": null");
    }
    aclop_write(out, ", \"inf\": %s, \"-inf\": %s, \"nan\": %s}", truth(account->allows_infinity),
                truth(account->allows_minus_infinity), truth(account->allows_nan));
}

static void describe_failure(aclop_writer *out, const void *subject, int place) {
    const aclop_verdict *verdict = subject;
    const aclop_dtype dtype = verdict->comparison.actual_dtype;
    const aclop_element_account *account = aclop_account_at(verdict, place);
    if (aclop_has_allowance(verdict, account)) {
        write_allowed(out, dtype, account);
    }
    if (!verdict->op) {
        return;
    }
    aclop_write(out, ", \"operands\": {");
    for (int i = 0; i < verdict->op->input_count; i++) {
        const bool is_index = aclop_is_lookup(verdict) && i == 1;
        aclop_write_json_string(out, i ? ", " : "", verdict->op->input_names[i]);
        aclop_write_json_element(out, ": ", is_index ? ACLOP_I64 : dtype, account->operands[i]);
    }
    aclop_write(out, "}");
    if (aclop_is_lookup(verdict)) {
        aclop_write(out, ", \"found_at\": %s", optional(account->found_at).chars);
    }
}

static void write_findings(aclop_writer *out, const char *key, const aclop_finding *findings,
                           int count) {
    aclop_write(out, ",\n  \"%s\": [", key);
    for (int i = 0; i < count; i++) {
        aclop_write(out, "%s\n    ", i ? "," : "");
        aclop_write_json_string(out, "{\"name\": ", findings[i].name);
        if (findings[i].explains > 0) {
            aclop_write(out, ", \"explains\": %" PRId64, findings[i].explains);
        }
        aclop_write_json_string(out, ", \"text\": ", findings[i].text);
        aclop_write(out, "}");
    }
    aclop_write(out, "]");
}

static void write_diagnosis(aclop_writer *out, const aclop_diagnosis *diagnosis) {
    aclop_write(out, ",\n  \"bit_exact_devices\": [");
    for (int device = ACLOP_NO_DEVICE + 1, listed = 0; device < ACLOP_DEVICE_COUNT; device++) {
        if (diagnosis->exact_devices[device]) {
            aclop_write_json_string(out, listed++ ? ", " : "",
                                    aclop_device_name((aclop_device)device));
        }
    }
    aclop_write(out, "],\n  \"bit_exact_recipes\": [");
    for (int recipe = 0, listed = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        if (diagnosis->exact[recipe]) {
            aclop_write_json_string(out, listed++ ? ", " : "",
                                    aclop_numerics_name((aclop_numerics)recipe));
        }
    }
    aclop_write(out, "],\n  \"different_by_recipe\": {");
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        aclop_write_json_string(out, recipe ? ", " : "",
                                aclop_numerics_name((aclop_numerics)recipe));
        aclop_write(out, ": %s", optional(diagnosis->different[recipe]).chars);
    }
    aclop_write(out, "}");
}

void aclop_write_json_verdict(aclop_writer *out, const void *subject, const aclop_report *report) {
    const aclop_verdict *verdict = subject;
    aclop_write_json_comparison(out, &verdict->comparison, report, describe_failure, verdict);
    aclop_write(out, ",\n  \"within_rounding\": %" PRId64 ",\n  \"causes_unknown\": %s",
                verdict->within_rounding, truth(verdict->causes_unknown));
    write_findings(out, "causes", verdict->causes, verdict->cause_count);
    write_findings(out, "notes", verdict->notes, verdict->note_count);
    write_diagnosis(out, &verdict->diagnosis);
}
