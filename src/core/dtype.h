/* Facts about dtypes that fold away when the dtype is a constant. */
#ifndef ACLOP_CORE_DTYPE_H
#define ACLOP_CORE_DTYPE_H

#include "platform/bits.h"

#include <aclop/dtype.h>

enum { ACLOP_DTYPE_COUNT = ACLOP_F64 + 1 };

ACLOP_INLINE bool aclop_is_dtype(aclop_dtype dtype) {
    return (unsigned)dtype < ACLOP_DTYPE_COUNT;
}

ACLOP_INLINE bool aclop_is_float(aclop_dtype dtype) {
    return dtype >= ACLOP_F16;
}

ACLOP_INLINE int64_t aclop_size_of(aclop_dtype dtype) {
    static const uint8_t sizes[ACLOP_DTYPE_COUNT] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return sizes[dtype];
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
int64_t aclop_lowest(aclop_dtype dtype);
uint64_t aclop_highest(aclop_dtype dtype);

#endif
