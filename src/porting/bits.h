/* Elements as unsigned integers. */
#ifndef ACLOP_PORTING_BITS_H
#define ACLOP_PORTING_BITS_H

#include "core/dtype.h"

ACLOP_INLINE uint64_t aclop_load_bits(const void *elements, size_t size, int64_t i) {
    switch (size) {
    case 1: return aclop_load_u8(elements, i);
    case 2: return aclop_load_u16(elements, i);
    case 4: return aclop_load_u32(elements, i);
    default: return aclop_load_u64(elements, i);
    }
}

/* The sign bit, or 0 if the dtype has none. */
static inline uint64_t aclop_sign_bit(aclop_dtype dtype) {
    return aclop_dtype_is_signed(dtype) ? UINT64_C(1) << (8 * aclop_dtype_size(dtype) - 1) : 0;
}

/* The bits of +infinity in a float dtype. */
static inline uint64_t aclop_infinity_bits(aclop_dtype dtype) {
    switch (dtype) {
    case ACLOP_F16: return 0x7C00;
    case ACLOP_BF16: return 0x7F80;
    case ACLOP_F32: return 0x7F800000;
    default: return UINT64_C(0x7FF0000000000000);
    }
}

#endif
