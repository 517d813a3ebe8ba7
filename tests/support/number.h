/* The oracle's arithmetic. An element is its bits, in the low end of a uint64_t. */
#ifndef TESTS_NUMBER_H
#define TESTS_NUMBER_H

#include <aclop/dtype.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { DTYPE_COUNT = ACLOP_F64 + 1 };

typedef struct number_format {
    int size;
    bool is_signed;
    int fraction_bits; /* those of a float that follow its exponent */
} number_format;

extern const number_format formats[DTYPE_COUNT];

static inline int size_of(aclop_dtype dtype) {
    return formats[dtype].size;
}

static inline bool is_float(aclop_dtype dtype) {
    return formats[dtype].fraction_bits != 0;
}

static inline bool is_signed(aclop_dtype dtype) {
    return formats[dtype].is_signed;
}

static inline int fraction_bits(aclop_dtype dtype) {
    return formats[dtype].fraction_bits;
}

double float_value(aclop_dtype dtype, uint64_t bits);

/* Rounds once, ties to even. Any NaN becomes the positive quiet NaN. */
uint64_t float_bits(aclop_dtype dtype, double value);

/* The nearest value of a float dtype. A double has more than twice float32's precision, so
 * rounding a double's sum, product or quotient gives what float32 arithmetic would. */
double rounded(aclop_dtype dtype, double value);

/* The type that arithmetic on a float dtype rounds to. */
aclop_dtype working_type(aclop_dtype dtype);

/* a * b + c, rounded once to f32 or f64. */
double fused(aclop_dtype working, double a, double b, double c);

int64_t integer_value(aclop_dtype dtype, uint64_t bits);

/* The low bits that fit the dtype. */
uint64_t wrapped(aclop_dtype dtype, uint64_t bits);

/* The bits of an integer dtype's largest value. */
uint64_t largest_integer(aclop_dtype dtype);

/* What aclop_convert promises. */
uint64_t converted(aclop_dtype from, aclop_dtype to, uint64_t bits);

#endif
