/* The size of the expected values, by which `close` caps its atol. */
#ifndef ACLOP_COMPARE_TYPICAL_H
#define ACLOP_COMPARE_TYPICAL_H

#include "compare/batch.h"

/* The median magnitude of the expected values that are finite and not 0, or of a fixed sample of
 * many; 0 if there is none. No outlier moves it, and neither do a Relu's zeros. */
double aclop_typical_magnitude(const aclop_pair *pair);

#endif
