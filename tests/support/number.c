#include "support/number.h"

#include <math.h>
#include <string.h>

const number_format formats[DTYPE_COUNT] = {
    [ACLOP_BOOL] = {1, false, 0}, [ACLOP_U8] = {1, false, 0},  [ACLOP_I8] = {1, true, 0},
    [ACLOP_U16] = {2, false, 0},  [ACLOP_I16] = {2, true, 0},  [ACLOP_U32] = {4, false, 0},
    [ACLOP_I32] = {4, true, 0},   [ACLOP_U64] = {8, false, 0}, [ACLOP_I64] = {8, true, 0},
    [ACLOP_F16] = {2, true, 10},  [ACLOP_BF16] = {2, true, 7}, [ACLOP_F32] = {4, true, 23},
    [ACLOP_F64] = {8, true, 52},
};

static uint64_t bit(int position) {
    return UINT64_C(1) << position;
}

static uint64_t sign_bit(aclop_dtype dtype) {
    return bit(8 * size_of(dtype) - 1);
}

static uint64_t infinity_bits(aclop_dtype dtype) {
    return sign_bit(dtype) - bit(fraction_bits(dtype));
}

/* The smallest subnormal is 2 to this power. */
static int lowest_exponent(aclop_dtype dtype) {
    int bias = (int)(infinity_bits(dtype) >> fraction_bits(dtype)) / 2;
    return 1 - bias - fraction_bits(dtype);
}

static double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Splits a finite magnitude into significand * 2^exponent. */
static uint64_t unpack(aclop_dtype dtype, uint64_t magnitude, int *exponent) {
    int field = (int)(magnitude >> fraction_bits(dtype));
    int doublings = field > 0 ? field - 1 : 0;
    *exponent = lowest_exponent(dtype) + doublings;
    return magnitude - ((uint64_t)doublings << fraction_bits(dtype));
}

/* The magnitude nearest to significand * 2^exponent, ties to even. */
static uint64_t pack(aclop_dtype dtype, uint64_t significand, int exponent) {
    if (significand == 0) {
        return 0;
    }
    for (; significand < bit(63); significand *= 2) {
        exponent--;
    }
    int dropped = 63 - fraction_bits(dtype);
    int doublings = exponent + dropped - lowest_exponent(dtype);
    if (doublings < 0) {
        dropped -= doublings;
        doublings = 0;
    }
    if (dropped >= 64) {
        return dropped == 64 && significand > bit(63);
    }
    uint64_t kept = significand >> dropped;
    uint64_t rest = significand - (kept << dropped);
    kept += rest + kept % 2 > bit(dropped - 1);
    uint64_t magnitude = ((uint64_t)doublings << fraction_bits(dtype)) + kept;
    return magnitude < infinity_bits(dtype) ? magnitude : infinity_bits(dtype);
}

double float_value(aclop_dtype dtype, uint64_t bits) {
    if (dtype == ACLOP_F64) {
        return double_from_bits(bits);
    }
    uint64_t magnitude = bits & (sign_bit(dtype) - 1);
    double sign = magnitude == bits ? 1 : -1;
    if (magnitude >= infinity_bits(dtype)) {
        return magnitude == infinity_bits(dtype) ? sign * INFINITY : NAN;
    }
    int exponent;
    int64_t significand = (int64_t)unpack(dtype, magnitude, &exponent);
    return sign * (double)significand * double_from_bits((uint64_t)(exponent + 1023) << 52);
}

uint64_t float_bits(aclop_dtype dtype, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t magnitude = bits & (bit(63) - 1);
    uint64_t sign = magnitude == bits ? 0 : sign_bit(dtype);
    if (magnitude > infinity_bits(ACLOP_F64)) {
        return infinity_bits(dtype) + bit(fraction_bits(dtype) - 1);
    }
    int exponent;
    uint64_t significand = unpack(ACLOP_F64, magnitude, &exponent);
    return sign | pack(dtype, significand << 11, exponent - 11);
}

double rounded(aclop_dtype dtype, double value) {
    switch (dtype) {
    case ACLOP_F64: return value;
    case ACLOP_F32: return (float)value;
    default: return float_value(dtype, float_bits(dtype, value));
    }
}

aclop_dtype working_type(aclop_dtype dtype) {
    return dtype == ACLOP_F64 ? ACLOP_F64 : ACLOP_F32;
}

double fused(aclop_dtype working, double a, double b, double c) {
    return working == ACLOP_F64 ? fma(a, b, c) : fmaf((float)a, (float)b, (float)c);
}

uint64_t wrapped(aclop_dtype dtype, uint64_t bits) {
    return bits & (2 * sign_bit(dtype) - 1);
}

int64_t integer_value(aclop_dtype dtype, uint64_t bits) {
    if (dtype == ACLOP_BOOL) {
        return bits != 0;
    }
    uint64_t extended = is_signed(dtype) ? (bits ^ sign_bit(dtype)) - sign_bit(dtype) : bits;
    int64_t value;
    memcpy(&value, &extended, sizeof value);
    return value;
}

uint64_t largest_integer(aclop_dtype dtype) {
    return is_signed(dtype) ? sign_bit(dtype) - 1 : wrapped(dtype, UINT64_MAX);
}

static uint64_t saturated(aclop_dtype dtype, double value) {
    uint64_t largest = largest_integer(dtype);
    double limit = (double)sign_bit(dtype) * (is_signed(dtype) ? 1 : 2);
    if (isnan(value) || (value < 0 && !is_signed(dtype))) {
        return 0;
    }
    if (fabs(value) >= limit) {
        return value < 0 ? largest + 1 : largest;
    }
    return value < 0 ? wrapped(dtype, 0 - (uint64_t)-value) : (uint64_t)value;
}

static uint64_t converted_float(double value, aclop_dtype to) {
    if (to == ACLOP_BOOL) {
        return value != 0;
    }
    return is_float(to) ? float_bits(to, value) : saturated(to, value);
}

uint64_t converted(aclop_dtype from, aclop_dtype to, uint64_t bits) {
    if (from == to) {
        return bits;
    }
    if (is_float(from)) {
        return converted_float(float_value(from, bits), to);
    }
    uint64_t extended = (uint64_t)integer_value(from, bits);
    if (!is_float(to)) {
        return to == ACLOP_BOOL ? extended != 0 : wrapped(to, extended);
    }
    bool negative = is_signed(from) && extended >= bit(63);
    return negative ? sign_bit(to) | pack(to, 0 - extended, 0) : pack(to, extended, 0);
}
