/* Running a kernel on one trial, and finding each way in which it went wrong. */
#ifndef ACLOP_CHECK_KERNEL_ATTEMPT_H
#define ACLOP_CHECK_KERNEL_ATTEMPT_H

#include "check/kernel/trials.h"

typedef struct aclop_symptom {
    const char *name; /* as in aclop_kernel_fault */
    char text[160];   /* empty if the verdict tells of it */
    bool is_slight;   /* a cause that rests on so few elements that it may be chance */
} aclop_symptom;

enum { ACLOP_MOST_SYMPTOMS = 5 };

typedef struct aclop_attempt {
    bool skipped;
    int symptom_count; /* the trial has failed if there are any */
    aclop_symptom symptoms[ACLOP_MOST_SYMPTOMS];
    aclop_tensor operands[ACLOP_MAX_INPUTS]; /* their shapes and strides only */
    aclop_verdict verdict;
} aclop_attempt;

static const char aclop_unknown_fault[] = "unknown";

/* The kernel runs in the caller's float environment. The options are checked. */
aclop_status aclop_attempt_trial(const aclop_kernel_test *test, const aclop_options *options,
                                 const aclop_trial *trial, aclop_attempt *attempt);

#endif
