/* Turning a comparison rule into numbers. */
#ifndef ACLOP_COMPARE_RULE_H
#define ACLOP_COMPARE_RULE_H

#include <aclop/compare.h>

/* Every rule, as limits that each element must keep. Those that a rule lacks are infinite. */
typedef struct aclop_limits {
    double rtol, atol;
    aclop_dtype working;   /* the float type in which those two are applied */
    double relative;       /* on the relative error */
    double relative_floor; /* added to that error's denominator */
    double mean_relative;
    uint64_t ulps;
    uint64_t sign_of_zero; /* a double's sign bit if -0 differs from +0, else 0 */
    double overflow;       /* the least magnitude that rounds to infinity in actual's dtype */
} aclop_limits;

/* Checks a rule, which may be NULL, and fills in comparison's rule and ascend_limit for its
 * dtypes. The cap that `close` puts on atol is left to the caller. */
aclop_status aclop_apply_rule(const aclop_rule *rule, aclop_comparison *comparison,
                              aclop_limits *limits);

/* Whether rtol and atol mean something under that rule. */
bool aclop_uses_tolerances(aclop_rule_kind kind);

#endif
