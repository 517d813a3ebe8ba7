/* Exact rational arithmetic with infinities and NaN: slow, plain, and unlike the library's bounds.
 */
#ifndef TESTS_RATIONAL_H
#define TESTS_RATIONAL_H

#include <aclop/dtype.h>

enum { LIMBS = 192 }; /* enough for a sum that spans three doubles' ranges */

typedef struct natural {
    int length;
    uint32_t limbs[LIMBS]; /* least significant first */
} natural;

typedef struct rational {
    double special; /* an infinity or NaN, or else 0 */
    bool negative;
    natural top, bottom;
    int exponent; /* of a factor of two */
} rational;

rational rational_of(double value);
rational rational_of_integer(int64_t value);

rational rational_times(const rational *x, const rational *y);
rational rational_plus(const rational *x, const rational *y);

/* x is finite and not 0. */
rational rational_inverse(const rational *x);

/* These round to nearest, ties to even. */
rational rational_rint(const rational *x);
double rational_rounded(const rational *x, aclop_dtype dtype);

#endif
