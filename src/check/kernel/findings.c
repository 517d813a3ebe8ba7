#include "check/kernel/findings.h"

#include "base/integers.h"

#include <string.h>

bool aclop_is_unknown(const aclop_fault_record *record) {
    return strcmp(record->symptom.name, aclop_unknown_fault) == 0;
}

static aclop_fault_record *record_named(aclop_findings *found, const char *name) {
    for (int i = 0; i < found->record_count; i++) {
        if (strcmp(found->records[i].symptom.name, name) == 0) {
            return &found->records[i];
        }
    }
    found->records[found->record_count].symptom.name = name;
    return &found->records[found->record_count++];
}

/* Trials come from small to large, so the first with a symptom is the smallest. */
void aclop_record_attempt(aclop_findings *found, const aclop_trial *trial) {
    for (int i = 0; i < found->latest.symptom_count; i++) {
        const aclop_symptom *symptom = &found->latest.symptoms[i];
        aclop_fault_record *record = record_named(found, symptom->name);
        if (record->trials++ == 0) {
            record->smallest = trial;
            record->symptom = *symptom;
            record->attempt = found->latest;
        }
        record->is_firm |= !symptom->is_slight;
    }
}

/* Among so many small trials, some fit a cause by chance. A cause that is never firm stands only if
 * it accounts for half of the failing trials; otherwise its trials have no known cause. */
static void dismiss_strays(aclop_findings *found) {
    for (int i = 0; i < found->record_count; i++) {
        aclop_fault_record *stray = &found->records[i];
        if (stray->is_firm || 2 * stray->trials >= found->result.failed ||
            aclop_is_unknown(stray)) {
            continue;
        }
        aclop_fault_record *unknown = record_named(found, aclop_unknown_fault);
        if (unknown->trials == 0 || stray->smallest < unknown->smallest) {
            unknown->smallest = stray->smallest;
            unknown->attempt = stray->attempt;
            unknown->attempt.verdict.cause_count = 0;
        }
        unknown->trials += stray->trials;
        stray->trials = 0;
    }
}

static int64_t weight_of(const aclop_fault_record *record) {
    return aclop_is_unknown(record) ? 0 : record->trials;
}

static void insert_by_weight(aclop_findings *found, const aclop_fault_record *record) {
    int place = found->ranked_count++;
    for (; place > 0 && weight_of(found->ranked[place - 1]) < weight_of(record); place--) {
        found->ranked[place] = found->ranked[place - 1];
    }
    found->ranked[place] = record;
}

static aclop_kernel_fault fault_of(const aclop_fault_record *record) {
    const bool has_verdict = !record->symptom.text[0];
    aclop_kernel_fault fault = {
        record->symptom.name, record->trials, record->smallest->number, record->smallest->rank,
        .pattern =
            has_verdict ? record->attempt.verdict.comparison.where.pattern : ACLOP_PATTERN_NONE};
    memcpy(fault.shape, record->smallest->shape, sizeof fault.shape);
    return fault;
}

void aclop_rank_faults(aclop_findings *found) {
    dismiss_strays(found);
    for (int i = 0; i < found->record_count; i++) {
        if (found->records[i].trials > 0) {
            insert_by_weight(found, &found->records[i]);
        }
    }
    found->result.fault_count = (int)aclop_min(found->ranked_count, ACLOP_MOST_FAULTS);
    for (int i = 0; i < found->result.fault_count; i++) {
        found->result.faults[i] = fault_of(found->ranked[i]);
    }
}
