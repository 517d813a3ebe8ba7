/* Comparing on behalf of a check, which keeps a mark for each element that fails. */
#ifndef ACLOP_COMPARE_COMPARE_H
#define ACLOP_COMPARE_COMPARE_H

#include <aclop/compare.h>
#include <aclop/options.h>

/* As aclop_compare, on the threads that checked options allow. `failures` has a bit for each
 * element: bit i % 64 of word i / 64 for row-major position i, and zeros past the last.
 * Under ACLOP_RULE_ROUNDING they say which elements fail. Under another rule they start as zeros,
 * and are set for those that fail. */
aclop_status aclop_compare_marked(const aclop_tensor *actual, const aclop_tensor *expected,
                                  const aclop_rule *rule, uint64_t *failures,
                                  aclop_comparison *comparison, const aclop_options *options);

#endif
