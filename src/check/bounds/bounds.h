/* The least and greatest results of a float operator's correct evaluations. */
#ifndef ACLOP_CHECK_BOUNDS_BOUNDS_H
#define ACLOP_CHECK_BOUNDS_BOUNDS_H

#include "check/bounds/terms.h"

enum { ACLOP_JUDGED = 512 }; /* elements at a time */

enum { ACLOP_ALLOWS_INFINITY = 1, ACLOP_ALLOWS_MINUS_INFINITY = 2, ACLOP_ALLOWS_NAN = 4 };

typedef struct aclop_bounds {
    aclop_terms precise, quick;
    double operands[ACLOP_MAX_INPUTS][ACLOP_JUDGED];
    double least[ACLOP_JUDGED], greatest[ACLOP_JUDGED]; /* crossed if no finite value is allowed */
    uint8_t specials[ACLOP_JUDGED];
} aclop_bounds;

void aclop_begin_bounds(const aclop_arithmetic *arithmetic, aclop_bounds *bounds);

/* Bounds at least the wanted ones of count elements, from their operands. For f64 the bounds may
 * be a few last places too wide. */
void aclop_bound(aclop_bounds *bounds, const uint8_t *wanted, int count);

/* Narrows element i's bounds to within a hair of the definition, a hundred times more slowly. */
void aclop_bound_precisely(aclop_bounds *bounds, int i);

#endif
