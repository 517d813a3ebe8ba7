/* Floats as bit patterns, and elements at any alignment. Each compiles to one move. */
#ifndef ACLOP_BASE_BITS_H
#define ACLOP_BASE_BITS_H

#include "platform/compiler.h"

#include <stdint.h>
#include <string.h>

ACLOP_INLINE uint32_t aclop_f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ACLOP_INLINE uint64_t aclop_f64_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ACLOP_INLINE float aclop_f32_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ACLOP_INLINE double aclop_f64_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Defines aclop_load_NAME(array, i) and aclop_store_NAME(array, i, value). */
#define ACLOP_ELEMENT_ACCESS(name, Type)                                                           \
    ACLOP_INLINE Type aclop_load_##name(const void *array, int64_t i) {                            \
        Type value;                                                                                \
        memcpy(&value, (const char *)array + i * (int64_t)sizeof value, sizeof value);             \
        return value;                                                                              \
    }                                                                                              \
    ACLOP_INLINE void aclop_store_##name(void *array, int64_t i, Type value) {                     \
        memcpy((char *)array + i * (int64_t)sizeof value, &value, sizeof value);                   \
    }

ACLOP_ELEMENT_ACCESS(u8, uint8_t)
ACLOP_ELEMENT_ACCESS(i8, int8_t)
ACLOP_ELEMENT_ACCESS(u16, uint16_t)
ACLOP_ELEMENT_ACCESS(i16, int16_t)
ACLOP_ELEMENT_ACCESS(u32, uint32_t)
ACLOP_ELEMENT_ACCESS(i32, int32_t)
ACLOP_ELEMENT_ACCESS(u64, uint64_t)
ACLOP_ELEMENT_ACCESS(i64, int64_t)
ACLOP_ELEMENT_ACCESS(f32, float)
ACLOP_ELEMENT_ACCESS(f64, double)

#endif
