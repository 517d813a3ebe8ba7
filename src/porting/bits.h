/* Elements as unsigned integers: their bits, and their place among the values of their dtype. */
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

typedef struct aclop_numbering {
    uint64_t sign;       /* the sign bit */
    uint64_t float_sign; /* the same for a float, whose negative values run backwards; else 0 */
} aclop_numbering;

static inline aclop_numbering aclop_numbering_of(aclop_dtype dtype) {
    const uint64_t sign = aclop_sign_bit(dtype);
    return (aclop_numbering){sign, aclop_is_float(dtype) ? sign : 0};
}

/* Numbers a dtype's values in ascending order, with zero, of either sign, at the sign bit. */
ACLOP_INLINE uint64_t aclop_ordinal(uint64_t bits, aclop_numbering numbering) {
    return bits & numbering.float_sign ? 2 * numbering.sign - bits : bits ^ numbering.sign;
}

#endif
