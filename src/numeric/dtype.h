/* The table of dtypes. Its facts fold away when the dtype is a constant. */
#ifndef ACLOP_NUMERIC_DTYPE_H
#define ACLOP_NUMERIC_DTYPE_H

#include "base/bits.h"

#include <aclop/dtype.h>

/* In rising order: where two meet, the higher decides the result's dtype. */
enum { ACLOP_BOOLEAN, ACLOP_INTEGRAL, ACLOP_FLOATING };

static const struct {
    char name[5];
    uint8_t size, category;
    bool is_signed;
    uint8_t digits;       /* bits of magnitude, or of a float's significand */
    int16_t max_exponent; /* finite floats lie below 2 to this power */
} aclop_dtypes[] = {
    [ACLOP_BOOL] = {"bool", 1, ACLOP_BOOLEAN, false, 1, 0},
    [ACLOP_U8] = {"u8", 1, ACLOP_INTEGRAL, false, 8, 0},
    [ACLOP_I8] = {"i8", 1, ACLOP_INTEGRAL, true, 7, 0},
    [ACLOP_U16] = {"u16", 2, ACLOP_INTEGRAL, false, 16, 0},
    [ACLOP_I16] = {"i16", 2, ACLOP_INTEGRAL, true, 15, 0},
    [ACLOP_U32] = {"u32", 4, ACLOP_INTEGRAL, false, 32, 0},
    [ACLOP_I32] = {"i32", 4, ACLOP_INTEGRAL, true, 31, 0},
    [ACLOP_U64] = {"u64", 8, ACLOP_INTEGRAL, false, 64, 0},
    [ACLOP_I64] = {"i64", 8, ACLOP_INTEGRAL, true, 63, 0},
    [ACLOP_F16] = {"f16", 2, ACLOP_FLOATING, true, 11, 16},
    [ACLOP_BF16] = {"bf16", 2, ACLOP_FLOATING, true, 8, 128},
    [ACLOP_F32] = {"f32", 4, ACLOP_FLOATING, true, 24, 128},
    [ACLOP_F64] = {"f64", 8, ACLOP_FLOATING, true, 53, 1024},
};

enum { ACLOP_DTYPE_COUNT = sizeof aclop_dtypes / sizeof *aclop_dtypes };

ACLOP_INLINE bool aclop_is_dtype(aclop_dtype dtype) {
    return (unsigned)dtype < ACLOP_DTYPE_COUNT;
}

ACLOP_INLINE bool aclop_is_float(aclop_dtype dtype) {
    return aclop_dtypes[dtype].category == ACLOP_FLOATING;
}

ACLOP_INLINE int64_t aclop_size_of(aclop_dtype dtype) {
    return aclop_dtypes[dtype].size;
}

/* The sign bit, or 0 if the dtype has none. */
ACLOP_INLINE uint64_t aclop_sign_bit(aclop_dtype dtype) {
    return (uint64_t)aclop_dtypes[dtype].is_signed << (8 * aclop_size_of(dtype) - 1);
}

/* The bits of +infinity in a float dtype. */
ACLOP_INLINE uint64_t aclop_infinity_bits(aclop_dtype dtype) {
    return aclop_sign_bit(dtype) - (UINT64_C(1) << (aclop_dtypes[dtype].digits - 1));
}

/* The largest finite value of a float dtype. */
ACLOP_INLINE double aclop_largest_float(aclop_dtype dtype) {
    const uint64_t exponent = (uint64_t)aclop_dtypes[dtype].max_exponent + DBL_MAX_EXP - 1;
    const uint64_t last_place = UINT64_C(1) << (DBL_MANT_DIG - aclop_dtypes[dtype].digits);
    return aclop_f64_of_bits((exponent << (DBL_MANT_DIG - 1)) - last_place);
}

ACLOP_INLINE bool aclop_is_half(aclop_dtype dtype) {
    return aclop_is_float(dtype) && aclop_size_of(dtype) == 2;
}

/* Calls function(argument, size) with the element size as a constant. */
#define ACLOP_FOR_SIZE(size, function, argument)                                                   \
    ((size) == 1   ? function(argument, 1)                                                         \
     : (size) == 2 ? function(argument, 2)                                                         \
     : (size) == 4 ? function(argument, 4)                                                         \
                   : function(argument, 8))

/* Element i of an integer or bool array. A u64 above INT64_MAX comes back negative. */
ACLOP_INLINE int64_t aclop_load_integer(aclop_dtype dtype, const void *array, int64_t i) {
    switch (dtype) {
    case ACLOP_BOOL: return aclop_load_u8(array, i) != 0;
    case ACLOP_U8: return aclop_load_u8(array, i);
    case ACLOP_I8: return aclop_load_i8(array, i);
    case ACLOP_U16: return aclop_load_u16(array, i);
    case ACLOP_I16: return aclop_load_i16(array, i);
    case ACLOP_U32: return aclop_load_u32(array, i);
    case ACLOP_I32: return aclop_load_i32(array, i);
    default: return aclop_load_i64(array, i);
    }
}

ACLOP_INLINE uint64_t aclop_load_bits(const void *array, size_t size, int64_t i) {
    switch (size) {
    case 1: return aclop_load_u8(array, i);
    case 2: return aclop_load_u16(array, i);
    case 4: return aclop_load_u32(array, i);
    default: return aclop_load_u64(array, i);
    }
}

/* Stores value modulo 2^n. */
ACLOP_INLINE void aclop_store_integer(aclop_dtype dtype, void *array, int64_t i, uint64_t value) {
    switch (aclop_size_of(dtype)) {
    case 1: aclop_store_u8(array, i, (uint8_t)value); break;
    case 2: aclop_store_u16(array, i, (uint16_t)value); break;
    case 4: aclop_store_u32(array, i, (uint32_t)value); break;
    default: aclop_store_u64(array, i, value); break;
    }
}

/* The range of an integer or bool dtype. */
ACLOP_INLINE uint64_t aclop_highest(aclop_dtype dtype) {
    return UINT64_MAX >> (64 - aclop_dtypes[dtype].digits);
}

ACLOP_INLINE int64_t aclop_lowest(aclop_dtype dtype) {
    return aclop_dtypes[dtype].is_signed ? -(int64_t)aclop_highest(dtype) - 1 : 0;
}

#endif
