/* Turning a comparison rule into numbers. */
#ifndef ACLOP_COMPARE_RULE_H
#define ACLOP_COMPARE_RULE_H

#include <aclop/compare.h>

/* Every rule, as limits that each element must keep. Those that a rule lacks are infinite. */
typedef struct aclop_limits {
    double rtol, atol;
    double relative;       /* on the relative error */
    double relative_floor; /* added to that error's denominator */
    uint64_t ulps;
    uint64_t difference; /* 0 if the bits must be the same */
} aclop_limits;

/* Checks a rule, which may be NULL, and fills in comparison's rule and ascend_limit for its
 * actual_dtype. The cap that `close` puts on atol is left to the caller. */
aclop_status aclop_apply_rule(const aclop_rule *rule, aclop_comparison *comparison,
                              aclop_limits *limits);

#endif
