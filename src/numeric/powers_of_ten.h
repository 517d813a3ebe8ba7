/* The double nearest to each power of ten. pow would vary between C libraries. */
#ifndef ACLOP_NUMERIC_POWERS_OF_TEN_H
#define ACLOP_NUMERIC_POWERS_OF_TEN_H

#include <stdint.h>

/* Infinity above 308. */
double aclop_power_of_ten(uint64_t exponent);

#endif
