/* Numbers of about 100 bits and any exponent, for steps that are not rounded at all. */
#ifndef ACLOP_CHECK_BOUNDS_PRECISE_H
#define ACLOP_CHECK_BOUNDS_PRECISE_H

#include "check/bounds/rounding.h"
#include "numeric/exact.h"

/* (head + tail) * 2^scale. The head is the sum rounded to a double: 0, or of size 1/2 up to 1. */
typedef struct aclop_number {
    double head, tail;
    int scale;
} aclop_number;

/* Moves a rounded result past the exact one, if that lies `toward` 1 or -1 from it. */
ACLOP_INLINE double aclop_outward(double rounded, double lost, double toward) {
    return lost * toward > 0 ? rounded + toward * fabs(rounded) * 0x1p-52 : rounded;
}

/* (head + tail) * 2^scale, for finite doubles. */
aclop_number aclop_precise(double head, double tail, int scale);

/* An inexact result errs `toward` 1 or -1. Products and quotients are of magnitudes, and the first
 * term of a sum has no tail. */
aclop_number aclop_precise_times(aclop_number x, aclop_number y, double toward);
aclop_number aclop_precise_over(aclop_number x, aclop_number y, double toward);
aclop_number aclop_precise_plus(aclop_number x, aclop_number y, double toward);

bool aclop_precise_less(aclop_number x, aclop_number y);

/* Rounds a magnitude to a multiple of 2^exponent, as the mode would a number of that sign. */
aclop_number aclop_precise_round(aclop_number x, int exponent, aclop_cutoffs mode, bool negative);

/* Round x to the format, as if that had no largest value. */
aclop_number aclop_precise_cast(aclop_number x, aclop_format format, aclop_cutoffs mode);
aclop_number aclop_precise_nearest(aclop_number x, aclop_format format);

#endif
