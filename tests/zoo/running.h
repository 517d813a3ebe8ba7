/* What the tests of aclop_test_kernel share. */
#ifndef TESTS_ZOO_RUNNING_H
#define TESTS_ZOO_RUNNING_H

#include "support/elements.h"
#include "support/testing.h"

/* A limit on the trials that keeps a test quick. */
enum { SMALL = 600 };

typedef struct outcome {
    aclop_kernel_result result;
    char report[16384];
} outcome;

/* The outcome lasts until the next call. */
static inline const outcome *outcome_of(aclop_kernel_test test) {
    static outcome last;
    test.log = tmpfile();
    assert_non_null(test.log);
    assert_ok(aclop_test_kernel(&test, &last.result));
    rewind(test.log);
    last.report[fread(last.report, 1, sizeof last.report - 1, test.log)] = 0;
    assert_int_equal(fclose(test.log), 0);
    return &last;
}

/* A kernel that is right. */
static inline int own_kernel(const aclop_call *call, aclop_tensor *out) {
    return (int)call->run(call, out, NULL);
}

static inline int64_t bytes_of(const aclop_tensor *tensor) {
    return count_of(tensor) * size_of(tensor->dtype);
}

#endif
