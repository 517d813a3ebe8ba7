#include "check/relation.h"

#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/isa.h"
#include "tensor/layout.h"

/* With zeros up to this length, a loop needs no second copy of its body for a remainder. */
ACLOP_INLINE int64_t padded(int64_t count) {
    return (count + 63) & -64;
}

/* Defines relate_NAME. Each width has its own, since narrow lanes are several times faster. For
 * integers `sign` is 0 and `largest` has every bit set. */
#define RELATE(name, Bits)                                                                         \
    ACLOP_INLINE void relate_##name(const void *restrict as, const void *restrict bs, Bits sign,   \
                                    Bits largest, aclop_relations *restrict out) {                 \
        const Bits infinity = (Bits)(largest + (sign != 0));                                       \
        const int64_t count = padded(out->count);                                                  \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const Bits a = aclop_load_##name(as, i);                                               \
            const Bits b = aclop_load_##name(bs, i);                                               \
            const Bits a_size = a & (Bits)~sign;                                                   \
            const Bits b_size = b & (Bits)~sign;                                                   \
            const Bits a_place = (Bits)(a & sign ? sign - a_size : sign + a_size);                 \
            const Bits b_place = (Bits)(b & sign ? sign - b_size : sign + b_size);                 \
            const int differs = (a != b) & ((a_size <= infinity) | (b_size <= infinity));          \
            const int unequal = differs & (a_place != b_place);                                    \
            const int lacks = b_size > largest;                                                    \
            out->each[i] = (uint8_t)(differs * ACLOP_DIFFERS | unequal * ACLOP_UNEQUAL |           \
                                     (differs ^ unequal) * ACLOP_OTHER_ZERO |                      \
                                     (a_size > largest) * ACLOP_NOT_FINITE |                       \
                                     (lacks | (b_place > a_place)) * ACLOP_NO_FLOOR |              \
                                     (lacks | (b_place < a_place)) * ACLOP_NO_CEILING);            \
        }                                                                                          \
    }

RELATE(u8, uint8_t)
RELATE(u16, uint16_t)
RELATE(u32, uint32_t)
RELATE(u64, uint64_t)

ACLOP_INLINE void sum_up(aclop_relations *relations) {
    uint8_t any = 0;
    uint16_t differing = 0;
    for (int64_t i = 0; i < padded(relations->count); i++) {
        any |= relations->each[i];
        differing = (uint16_t)(differing + (relations->each[i] & ACLOP_DIFFERS));
    }
    relations->any = any;
    relations->differing = differing;
}

ACLOP_INLINE void relate(const void *a, const void *b, aclop_dtype dtype, aclop_relations *out) {
    const uint64_t sign = aclop_is_float(dtype) ? aclop_sign_bit(dtype) : 0;
    const uint64_t largest = aclop_is_float(dtype) ? aclop_infinity_bits(dtype) - 1 : UINT64_MAX;
    switch (aclop_size_of(dtype)) {
    case 1: relate_u8(a, b, 0, UINT8_MAX, out); break;
    case 2: relate_u16(a, b, (uint16_t)sign, (uint16_t)largest, out); break;
    case 4: relate_u32(a, b, (uint32_t)sign, (uint32_t)largest, out); break;
    default: relate_u64(a, b, sign, largest, out); break;
    }
    sum_up(out);
}

ACLOP_PER_ISA(relaters, (const void *a, const void *b, aclop_dtype dtype, aclop_relations *out),
              relate(a, b, dtype, out));

static const void *read_padded(const aclop_tensor *tensor, int64_t first, int64_t count,
                               aclop_dtype dtype, char *buffer) {
    const void *elements = aclop_read_elements(tensor, first, count, dtype, buffer);
    const size_t size = aclop_dtype_size(dtype);
    if (count == padded(count)) {
        return elements;
    }
    memset(buffer + (size_t)count * size, 0, (size_t)(padded(count) - count) * size);
    return memmove(buffer, elements, (size_t)count * size);
}

void aclop_relate(const aclop_tensor *a, const aclop_tensor *b, aclop_dtype dtype, int64_t first,
                  int64_t end, aclop_relations *relations) {
    char buffers[2][ACLOP_RELATED_BYTES];
    const int64_t count = aclop_min(end - first, ACLOP_RELATED_BYTES / aclop_size_of(dtype));
    dtype = dtype == ACLOP_BOOL ? ACLOP_U8 : dtype; /* makes every true byte 1 */
    relations->count = count;
    relaters[aclop_isa_in_use()](read_padded(a, first, count, dtype, buffers[0]),
                                 read_padded(b, first, count, dtype, buffers[1]), dtype, relations);
}

int64_t aclop_find_relation(const aclop_tensor *a, const aclop_tensor *b, aclop_dtype dtype,
                            unsigned relation, int64_t first) {
    const int64_t count = aclop_count_of(a);
    for (aclop_relations relations; first < count; first += relations.count) {
        aclop_relate(a, b, dtype, first, count, &relations);
        for (int64_t i = 0; relations.any & relation; i++) {
            if (relations.each[i] & relation) {
                return first + i;
            }
        }
    }
    return count;
}
