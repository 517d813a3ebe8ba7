/* A set of row-major positions, as one bit for each element. Bits past the last are 0. */
#ifndef ACLOP_CHECK_MARKS_H
#define ACLOP_CHECK_MARKS_H

#include <stdbool.h>
#include <stdint.h>

static inline int64_t aclop_mark_words(int64_t count) {
    return (count + 63) / 64;
}

static inline bool aclop_is_marked(const uint64_t *marks, int64_t position) {
    return marks[position / 64] >> position % 64 & 1;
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

/* Between one word of marks and 64 bytes. A byte is marked if it has the flag, a single bit. */
uint64_t aclop_pack_marks(const uint8_t *bytes, unsigned flag);
void aclop_unpack_marks(uint64_t word, uint8_t *bytes);

#endif
