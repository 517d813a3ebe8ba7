/* A verdict as text for people: what is wrong, where and why, and only then the statistics. */
#include "check/report.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>

static void write_allowed(aclop_writer *out, aclop_dtype dtype,
                          const aclop_element_account *account) {
    const char *const points[] = {account->allows_minus_infinity ? "-inf" : NULL,
                                  account->allows_infinity ? "inf" : NULL,
                                  account->allows_nan ? "nan" : NULL};
    if (account->has_range) {
        aclop_write(out, "%s", aclop_bits_text(dtype, account->least).chars);
        if (account->greatest != account->least) {
            aclop_write(out, " to %s", aclop_bits_text(dtype, account->greatest).chars);
        }
    }
    bool first = !account->has_range;
    for (int i = 0; i < 3; i++) {
        if (points[i]) {
            aclop_write(out, "%s%s", first ? "" : " or ", points[i]);
            first = false;
        }
    }
}

static void write_lookup(aclop_writer *out, const aclop_verdict *verdict,
                         const aclop_element_account *account) {
    aclop_write(out, "; %s %s, ", verdict->op->input_names[1],
                aclop_bits_text(ACLOP_I64, account->operands[1]).chars);
    if (account->found_at >= 0) {
        aclop_write(out, "but the actual value is at %" PRId64 " along the axis",
                    account->found_at);
    } else {
        aclop_write(out, "and the actual value is nowhere along the axis");
    }
}

static void describe_failure(aclop_writer *out, const void *subject, int place) {
    const aclop_verdict *verdict = subject;
    const aclop_comparison *comparison = &verdict->comparison;
    const aclop_dtype dtype = comparison->actual_dtype;
    const aclop_difference *pair = aclop_failure_at(comparison, place);
    const aclop_element_account *account = aclop_account_at(verdict, place);
    const bool has_allowance = aclop_has_allowance(verdict, account);
    if (has_allowance && comparison->rule.kind == ACLOP_RULE_ROUNDING) {
        aclop_write(out, "actual %s, allowed ", aclop_bits_text(dtype, pair->actual_bits).chars);
    } else {
        aclop_write_pair(out, comparison, pair);
        aclop_write(out, "%s", has_allowance ? ", rounding allows " : "");
    }
    if (has_allowance) {
        write_allowed(out, dtype, account);
    }
    if (aclop_is_lookup(verdict)) {
        write_lookup(out, verdict, account);
        return;
    }
    for (int i = 0; verdict->op && i < verdict->op->input_count; i++) {
        aclop_write(out, "%s %s %s", i == 0 ? ";" : ",", verdict->op->input_names[i],
                    aclop_bits_text(dtype, account->operands[i]).chars);
    }
}

static void write_causes(aclop_writer *out, const aclop_verdict *verdict) {
    const int64_t failed = verdict->comparison.failed;
    const int64_t unexplained = failed - verdict->within_rounding;
    if (verdict->within_rounding > 0 && unexplained == 0) {
        aclop_write(out, "only rounding: every failing element would pass the rule rounding\n");
    } else if (verdict->within_rounding > 0) {
        aclop_write(out,
                    "partly rounding: the rule rounding would fail only %" PRId64 " of these\n",
                    unexplained);
    }
    for (int i = 0; i < verdict->cause_count; i++) {
        const aclop_finding *cause = &verdict->causes[i];
        aclop_write(out, "cause: %s: %s", cause->name, cause->text);
        if (cause->explains < unexplained) {
            aclop_write(out, " (explains %" PRId64 " of %" PRId64 ")", cause->explains,
                        unexplained);
        }
        aclop_write(out, "\n");
    }
    if (verdict->causes_unknown) {
        aclop_write(out, "memory ran out in the search for causes\n");
    } else if (verdict->cause_count == 0 && unexplained > 0 && !verdict->passed) {
        aclop_write(out, "no known cause\n");
    }
}

static void write_devices(aclop_writer *out, const aclop_diagnosis *diagnosis) {
    int listed = 0;
    aclop_write(out, "bit-exact devices:");
    for (int device = ACLOP_NO_DEVICE + 1; device < ACLOP_DEVICE_COUNT; device++) {
        if (diagnosis->exact_devices[device]) {
            aclop_write(out, "%s %s", listed++ ? "," : "", aclop_device_name((aclop_device)device));
        }
    }
    aclop_write(out, "%s\n", listed ? "" : " none");
}

/* With no exact recipe, the counts tell one bad element in a known recipe from an unknown one. */
static void write_recipes(aclop_writer *out, const aclop_diagnosis *diagnosis) {
    aclop_write(out, "bit-exact recipes: %s\n", diagnosis->recipes);
    if (strcmp(diagnosis->recipes, "none") != 0) {
        return;
    }
    aclop_write(out, "elements differing from each:");
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        const int64_t different = diagnosis->different[recipe];
        aclop_write(out, "%s %s %s", recipe ? "," : "", aclop_numerics_name((aclop_numerics)recipe),
                    different < 0 ? "refuses the inputs"
                                  : aclop_bits_text(ACLOP_I64, (uint64_t)different).chars);
    }
    aclop_write(out, "\n");
}

void aclop_write_verdict(aclop_writer *out, const aclop_verdict *verdict) {
    const aclop_comparison *comparison = &verdict->comparison;
    aclop_write_outcome(out, comparison);
    aclop_write_where(out, comparison);
    write_causes(out, verdict);
    aclop_write_failures(out, comparison, describe_failure, verdict);
    if (!aclop_is_lookup(verdict)) {
        /* Under `rounding` the largest errors decide nothing, so their elements are left out. */
        aclop_write_errors(out, comparison,
                           !verdict->passed && comparison->rule.kind != ACLOP_RULE_ROUNDING);
    }
    for (int i = 0; i < verdict->note_count; i++) {
        aclop_write(out, "note: %s: %s\n", verdict->notes[i].name, verdict->notes[i].text);
    }
    write_devices(out, &verdict->diagnosis);
    write_recipes(out, &verdict->diagnosis);
}

static void write_text(aclop_writer *out, const void *verdict, const aclop_report *report) {
    (void)report;
    aclop_write_verdict(out, verdict);
}

aclop_status aclop_report_verdict(const aclop_verdict *verdict, aclop_report *report) {
    aclop_status status = aclop_require(verdict, "verdict");
    if (status == ACLOP_OK) {
        status = aclop_send_report(verdict, write_text, aclop_write_json_verdict, report);
    }
    return aclop_finish(__func__, status);
}
