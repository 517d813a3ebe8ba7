/* Testing a whole kernel in one call. */
#ifndef ACLOP_KERNEL_TEST_H
#define ACLOP_KERNEL_TEST_H

#include <aclop/check.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a kernel returns for a call that it does not support. */
#define ACLOP_SKIP 77

/* The bytes that are watched on each side of every buffer. */
#define ACLOP_GUARD_BYTES 65536

typedef struct aclop_kernel_test {
    const char *op;    /* "addcmul", "add_relu", "round" or "gather" */
    aclop_dtype dtype; /* of every operand but gather's index, which is tried as i32 and as i64 */
    /* Writes the call's result into out's elements, which are dense, row-major and 64-byte aligned.
     * Returns 0, ACLOP_SKIP, or anything else if it failed. */
    int (*kernel)(const aclop_call *call, aclop_tensor *out);
    void *context; /* reaches the kernel as call->context */
    FILE *log;     /* takes the report, if not NULL */

    /* Each of these has 0 as its default. */
    const aclop_options *options; /* the recipe, device and saturation to judge by, and threads */
    const aclop_rule *rule;       /* NULL is ACLOP_RULE_ROUNDING */
    uint64_t seed;                /* picks other values for the same trials */
    bool broadcast;               /* adds trials whose operands have different shapes */
    bool strided;                 /* adds trials whose operands are not dense or not aligned */
    size_t slack;                 /* bytes past out's end that the kernel may write; up to 1 MiB */
    int64_t trial;                /* runs only the trial with this number, from 1 */
    int64_t most_elements;        /* leaves out larger trials, as for a slow simulator */
} aclop_kernel_test;

/* The trials that failed in one way. */
typedef struct aclop_kernel_fault {
    /* A cause as in aclop_verdict, or "overrun", "underrun", "input-written", "kernel-failed" or,
     * for wrong values that no cause explains, "unknown". */
    const char *name;
    int64_t trials;
    /* The smallest of them: its number, the result's shape, and where its wrong values lie. */
    int64_t trial;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    aclop_pattern pattern;
} aclop_kernel_fault;

#define ACLOP_MOST_FAULTS 8

/* It owns nothing. */
typedef struct aclop_kernel_result {
    bool passed;                     /* none failed, and skipping left something to judge */
    int64_t trials, failed, skipped; /* `trials` includes the other two */
    int fault_count;
    aclop_kernel_fault faults[ACLOP_MOST_FAULTS]; /* the commonest first, and "unknown" last */
} aclop_kernel_result;

/* Runs the kernel on a fixed list of trials, on the calling thread, and judges each with
 * aclop_check. It returns ACLOP_OK whether or not the kernel is right, so read result->passed. */
ACLOP_API aclop_status aclop_test_kernel(const aclop_kernel_test *test,
                                         aclop_kernel_result *result);

#ifdef __cplusplus
}
#endif

#endif
