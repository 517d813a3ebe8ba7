/* The least and greatest results of a float operator's correct evaluations. */
#ifndef ACLOP_CHECK_BOUNDS_BOUNDS_H
#define ACLOP_CHECK_BOUNDS_BOUNDS_H

#include "check/bounds/terms.h"

enum { ACLOP_JUDGED = 512 }; /* elements at a time */

enum { ACLOP_ALLOWS_INFINITY = 1, ACLOP_ALLOWS_MINUS_INFINITY = 2, ACLOP_ALLOWS_NAN = 4 };

typedef struct aclop_ranges {
    double operands[ACLOP_MAX_INPUTS][ACLOP_JUDGED];
    double least[ACLOP_JUDGED], greatest[ACLOP_JUDGED]; /* crossed if no finite value is allowed */
    uint8_t specials[ACLOP_JUDGED];
} aclop_ranges;

typedef struct aclop_bounds {
    aclop_terms precise, quick;
    aclop_ranges all;
    aclop_ranges packed; /* scratch, for those elements that need the work */
} aclop_bounds;

/* A loop of this length needs no second copy of its body for a remainder. */
ACLOP_INLINE int aclop_in_whole_vectors(int count) {
    return (count + 63) & -64;
}

void aclop_begin_bounds(const aclop_arithmetic *arithmetic, aclop_bounds *bounds);

/* Bounds the wanted ones of count elements, from their operands. For f64 the bounds may be a few
 * last places too wide. Given the dump's values, an element whose value is surely inside its bounds
 * or surely outside gets a point that tells as much. */
void aclop_bound(aclop_bounds *bounds, const uint8_t *wanted, const double *dump, int count);

/* Narrows element i's bounds to within a hair of the definition, a hundred times more slowly. */
void aclop_bound_precisely(aclop_bounds *bounds, int i);

/* Sets the points, and clears the marks of the elements that they settle. */
void aclop_estimate(const aclop_terms *terms, const double *dump, int count, aclop_ranges *ranges,
                    uint8_t *marks);

#endif
