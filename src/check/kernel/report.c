/* The report of a kernel's test. */
#include "check/kernel/findings.h"

#include "check/kernel/traits.h"
#include "check/report.h"
#include "numeric/text.h"

#include <inttypes.h>

static void write_summary(aclop_writer *out, const aclop_findings *found) {
    const aclop_kernel_result *result = &found->result;
    const int64_t run = result->trials - result->skipped;
    aclop_write(out, "%s: %s %s: ", result->passed ? "PASS" : "FAIL", found->trials.op->name,
                aclop_dtype_name(found->trials.dtype));
    if (result->failed > 0) {
        aclop_write(out, "%" PRId64 " of %" PRId64 " trial%s failed", result->failed, run,
                    run == 1 ? "" : "s");
    } else if (result->passed) {
        aclop_write(out, "%" PRId64 " trial%s passed", run, run == 1 ? "" : "s");
    } else {
        aclop_write(out, "nothing was tested");
    }
    if (result->skipped > 0) {
        aclop_write(out, ", and the kernel skipped %" PRId64, result->skipped);
    }
    aclop_write(out, "\n");
}

static void write_operands(aclop_writer *out, const aclop_operator *op,
                           const aclop_fault_record *record) {
    for (int i = 0; i < op->input_count; i++) {
        const aclop_tensor *operand = &record->attempt.operands[i];
        const aclop_layout layout = record->smallest->layout[i];
        aclop_write(out, "%s ", op->input_names[i]);
        if (!op->elementwise && i == 1) {
            aclop_write(out, "%s ", aclop_dtype_name(operand->dtype));
        }
        aclop_write(out, "%s", aclop_shape_text(operand).chars);
        if (layout == ACLOP_UNALIGNED) {
            aclop_write(out, " unaligned");
        } else if (layout != ACLOP_DENSE) {
            aclop_write(out, " with strides %s",
                        aclop_list_text(operand->rank, operand->strides).chars);
        }
        aclop_write(out, ", ");
    }
    aclop_write(out, "%s %s\n", op->scalar_name, aclop_scalar_text(record->smallest->scalar).chars);
}

static void write_record(aclop_writer *out, const aclop_operator *op,
                         const aclop_fault_record *record, bool in_full) {
    const aclop_trial *trial = record->smallest;
    aclop_write(out, "\n%s, in %" PRId64 " %s %s",
                aclop_is_unknown(record) ? "no known cause" : record->symptom.name, record->trials,
                record->trials == 1 ? "trial:" : "trials; the smallest is",
                aclop_list_text(trial->rank, trial->shape).chars);
    if (!record->symptom.text[0]) {
        aclop_write(out, ", %s",
                    aclop_pattern_name(record->attempt.verdict.comparison.where.pattern));
    }
    aclop_write(out, "\nto run it alone, set .trial = %" PRId64 ": ", trial->number);
    write_operands(out, op, record);
    if (record->symptom.text[0]) {
        aclop_write(out, "%s\n", record->symptom.text);
    } else if (in_full) {
        aclop_write_verdict(out, &record->attempt.verdict);
    }
}

void aclop_write_findings(aclop_writer *out, const void *subject, const aclop_report *report) {
    const aclop_findings *found = subject;
    bool is_explained = false;
    (void)report;
    write_summary(out, found);
    if (found->result.failed > 0) {
        aclop_write_traits(out, &found->trials);
    }
    /* A known fault often shows too faintly for its cause in the smallest trials. */
    for (int i = 0; i < found->ranked_count; i++) {
        const aclop_fault_record *record = found->ranked[i];
        const bool is_faint =
            is_explained && record->trials < found->ranked[0]->trials && aclop_is_unknown(record);
        write_record(out, found->trials.op, record, !is_faint);
        is_explained |= !record->symptom.text[0];
    }
}
