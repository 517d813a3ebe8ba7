/* The pattern that the failures make. */
#ifndef ACLOP_COMPARE_WHERE_H
#define ACLOP_COMPARE_WHERE_H

#include "compare/failures.h"

/* There must be a failure. */
aclop_where aclop_find_where(aclop_failures *failures);

/* Sets the period, phase and width, if three or more regions recur as chance would not have it. */
bool aclop_find_period(aclop_failures *failures, aclop_where *where);

#endif
