/* Judging a kernel's output against its operands, and saying why it is wrong. */
#ifndef ACLOP_CHECK_H
#define ACLOP_CHECK_H

#include <aclop/compare.h>
#include <aclop/diagnose.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cause of the failures, or a note on a verdict that proves less than it seems to. */
typedef struct aclop_finding {
    const char *name; /* such as "unwritten" or "no-ties" */
    int64_t explains; /* the failing elements that a cause reproduces; 0 for a note */
    char text[200];
} aclop_finding;

/* What went into one element, and what `rounding` allows it to be. Values are bits. */
typedef struct aclop_element_account {
    /* In the result's dtype. A gather has the element that is due and then the index, as an i64. */
    uint64_t operands[ACLOP_MAX_INPUTS];
    bool has_range; /* false if no finite value is allowed */
    uint64_t least, greatest;
    bool allows_infinity, allows_minus_infinity, allows_nan;
    int64_t found_at; /* where along a gather's axis the actual value lies, or -1 */
} aclop_element_account;

#define ACLOP_MOST_CAUSES 3
#define ACLOP_MOST_NOTES 8

/* It owns nothing, and outlives the call's tensors. */
typedef struct aclop_verdict {
    bool passed;
    const aclop_operator *op; /* NULL for a caller's own run function, which has no operands */
    aclop_comparison comparison;
    aclop_diagnosis diagnosis;

    /* For the elements that the comparison lists under the same names. */
    aclop_element_account first_failure, worst[ACLOP_WORST_COUNT];

    /* Under another rule: how many of the failing elements `rounding` would pass. */
    int64_t within_rounding;
    bool causes_unknown; /* memory ran out while looking for them */
    int cause_count;
    aclop_finding causes[ACLOP_MOST_CAUSES]; /* the one that explains most comes first */
    int note_count;
    aclop_finding notes[ACLOP_MOST_NOTES];
} aclop_verdict;

/* Judges actual as the result of the call. A NULL rule is ACLOP_RULE_ROUNDING. It returns ACLOP_OK
 * whether or not actual is right, so read verdict->passed. Another dtype than the result's is
 * ACLOP_ERR_TYPE, and another shape ACLOP_ERR_SHAPE. */
ACLOP_API aclop_status aclop_check(const aclop_call *call, const aclop_tensor *actual,
                                   const aclop_rule *rule, aclop_verdict *verdict,
                                   const aclop_options *options);

/* The same, but a rule other than `rounding` measures from your own golden, such as an f64 one,
 * instead of from the call's result. */
ACLOP_API aclop_status aclop_check_against(const aclop_call *call, const aclop_tensor *actual,
                                           const aclop_tensor *golden, const aclop_rule *rule,
                                           aclop_verdict *verdict, const aclop_options *options);

#ifdef __cplusplus
}
#endif

#endif
