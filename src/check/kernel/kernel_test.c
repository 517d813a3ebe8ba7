#include <aclop/kernel_test.h>

#include "base/error.h"
#include "call/options.h"
#include "check/kernel/findings.h"
#include "generate/inputs.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_SLACK = 1 << 20 };

static aclop_status check_test(const aclop_kernel_test *test, const aclop_options *options,
                               aclop_verdict *scratch) {
    const aclop_tensor nothing = aclop_vector(NULL, ACLOP_F32, 0);
    const aclop_call call = aclop_round_call(&nothing, 0);
    ACLOP_TRY(aclop_check_request(&(aclop_input_request){test->op, .dtype = test->dtype}, options));
    if (!test->kernel) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "kernel is NULL");
    }
    if (test->slack > MOST_SLACK) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "slack is %" PRIu64 ", but can be at most %d",
                          (uint64_t)test->slack, MOST_SLACK);
    }
    if (test->most_elements < 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "most_elements is %" PRId64 ", but cannot be negative",
                          test->most_elements);
    }
    return aclop_check(&call, &nothing, test->rule, scratch, options); /* refuses a bad rule */
}

static aclop_status run_trials(aclop_findings *found, const aclop_options *options) {
    const aclop_kernel_test *test = found->test;
    const aclop_attempt *attempt = &found->latest;
    aclop_kernel_result *result = &found->result;
    bool has_judged_elements = false;
    for (aclop_trial *trial = found->trials.at; trial < found->trials.at + found->trials.count;
         trial++) {
        if (test->trial ? trial->number != test->trial
                        : test->most_elements && trial->count > test->most_elements) {
            continue;
        }
        ACLOP_TRY(aclop_attempt_trial(test, options, trial, &found->latest));
        trial->outcome = attempt->symptom_count > 0 ? ACLOP_FAILED
                         : attempt->skipped         ? ACLOP_SKIPPED
                                                    : ACLOP_PASSED;
        result->trials++;
        result->failed += trial->outcome == ACLOP_FAILED;
        result->skipped += trial->outcome == ACLOP_SKIPPED;
        has_judged_elements |= trial->outcome == ACLOP_PASSED && trial->count > 0;
        aclop_record_attempt(found, trial);
    }
    result->passed = result->failed == 0 && (result->skipped == 0 || has_judged_elements);
    return ACLOP_OK;
}

static aclop_status investigate(aclop_findings *found) {
    const aclop_kernel_test *test = found->test;
    const aclop_options *given = test->options;
    ACLOP_TRY(aclop_check_options(&given));
    aclop_options options = *given;
    options.warn = NULL; /* it would be told the same thing in every trial */
    ACLOP_TRY(check_test(test, &options, &found->latest.verdict));
    aclop_list_trials(test, &options, &found->trials);
    if (test->trial < 0 || test->trial > found->trials.count) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "trial is %" PRId64 ", but the trials run from 1 to %d",
                          test->trial, found->trials.count);
    }
    ACLOP_TRY(run_trials(found, &options));
    aclop_rank_faults(found);
    if (test->log && (aclop_send_report(found, aclop_write_findings, NULL,
                                        &(aclop_report){.stream = test->log}) != ACLOP_OK ||
                      fflush(test->log) != 0)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "cannot write the report to log");
    }
    return ACLOP_OK;
}

static aclop_status test_kernel(const aclop_kernel_test *test, aclop_kernel_result *result) {
    aclop_error last_error;
    ACLOP_TRY(aclop_require(test, "test"));
    ACLOP_TRY(aclop_require(result, "result"));
    aclop_findings *found = calloc(1, sizeof *found);
    if (!found) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for the list of trials");
    }
    aclop_save_error(&last_error);
    found->test = test;
    const aclop_status status = investigate(found);
    if (status == ACLOP_OK) {
        *result = found->result;
        aclop_restore_error(&last_error);
    }
    free(found);
    return status;
}

aclop_status aclop_test_kernel(const aclop_kernel_test *test, aclop_kernel_result *result) {
    return aclop_finish(__func__, test_kernel(test, result));
}
