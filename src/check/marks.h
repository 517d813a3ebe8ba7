/* A set of row-major positions, as one bit for each element. Bits past the last are 0. */
#ifndef ACLOP_CHECK_MARKS_H
#define ACLOP_CHECK_MARKS_H

#include "base/bits.h"

#include <stdbool.h>
#include <stdint.h>

#define ACLOP_EACH_BYTE UINT64_C(0x0101010101010101)

static inline int64_t aclop_mark_words(int64_t count) {
    return (count + 63) / 64;
}

/* An empty set, to be freed, or NULL. */
uint64_t *aclop_new_marks(int64_t count);

/* Marks the positions from `first` up to `end`. */
void aclop_mark_range(uint64_t *marks, int64_t first, int64_t end);

/* How many positions both sets have. */
int64_t aclop_count_marks(const uint64_t *marks, const uint64_t *others, int64_t count);

/* The first marked position from `first` on, or count. */
int64_t aclop_next_mark(const uint64_t *marks, int64_t first, int64_t count);

/* Picks at most `most` positions, spread evenly but not regularly over the marked ones or over the
 * others. Returns how many. */
int aclop_sample_marks(const uint64_t *marks, bool marked, int64_t count, int most,
                       int64_t *positions);

/* Between one word of marks and 64 bytes. A byte is marked if it has the flag, a single bit. The
 * multipliers are loaded from bytes so that they suit either byte order. */
ACLOP_INLINE uint64_t aclop_pack_marks(const uint8_t *bytes, unsigned flag) {
    const uint64_t gatherer = aclop_load_u64((const uint8_t[]){128, 64, 32, 16, 8, 4, 2, 1}, 0);
    uint64_t word = 0;
    for (int i = 0; i < 8; i++) {
        word |= (aclop_load_u64(bytes, i) / flag & ACLOP_EACH_BYTE) * gatherer >> 56 << 8 * i;
    }
    return word;
}

ACLOP_INLINE void aclop_unpack_marks(uint64_t word, uint8_t *bytes) {
    const uint64_t own_bits = aclop_load_u64((const uint8_t[]){1, 2, 4, 8, 16, 32, 64, 128}, 0);
    for (int i = 0; i < 8; i++) {
        const uint64_t spread = (word >> 8 * i & 0xFF) * ACLOP_EACH_BYTE & own_bits;
        aclop_store_u64(bytes, i, (spread + ACLOP_EACH_BYTE * 0x7F) >> 7 & ACLOP_EACH_BYTE);
    }
}

#endif
