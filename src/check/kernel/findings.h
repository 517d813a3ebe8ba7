/* What all the trials of one test found, and its report. */
#ifndef ACLOP_CHECK_KERNEL_FINDINGS_H
#define ACLOP_CHECK_KERNEL_FINDINGS_H

#include "check/kernel/attempt.h"
#include "compare/report.h"

/* The trials that share a symptom, with the smallest in full. */
typedef struct aclop_fault_record {
    int64_t trials;
    bool is_firm; /* it is not slight in all of them */
    const aclop_trial *smallest;
    aclop_symptom symptom;
    aclop_attempt attempt;
} aclop_fault_record;

bool aclop_is_unknown(const aclop_fault_record *record);

enum { ACLOP_FAULT_KINDS = 32 }; /* more than there are causes and other symptoms */

typedef struct aclop_findings {
    const aclop_kernel_test *test;
    aclop_trials trials;
    aclop_attempt latest;
    int record_count;
    aclop_fault_record records[ACLOP_FAULT_KINDS];
    int ranked_count;
    const aclop_fault_record *ranked[ACLOP_FAULT_KINDS]; /* in the order of result.faults */
    aclop_kernel_result result;
} aclop_findings;

/* Adds the symptoms of the latest attempt, which was on this trial. */
void aclop_record_attempt(aclop_findings *found, const aclop_trial *trial);

/* Once all are recorded, ranks the faults and lists them in the result. */
void aclop_rank_faults(aclop_findings *found);

/* Its subject is an aclop_findings. */
aclop_reporter aclop_write_findings;

#endif
