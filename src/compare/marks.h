/* A bit for each element, 64 to a word, and the gaps between those that are set. */
#ifndef ACLOP_COMPARE_MARKS_H
#define ACLOP_COMPARE_MARKS_H

#include <stdbool.h>
#include <stdint.h>

/* Entry i is 1 << i. GCC vectorises a loop that reads this, but not one that shifts. */
extern const uint64_t aclop_mark_at[64];

static inline int aclop_marks_in(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (int)(word * UINT64_C(0x0101010101010101) >> 56);
}

/* Every bit up to the highest that is set. */
static inline uint64_t aclop_up_to_last_mark(uint64_t word) {
    for (int shift = 1; shift < 64; shift *= 2) {
        word |= word >> shift;
    }
    return word;
}

/* These two take a word that is not 0. */
static inline int aclop_first_mark(uint64_t word) {
    return aclop_marks_in(~word & (word - 1));
}

static inline int aclop_last_mark(uint64_t word) {
    return aclop_marks_in(aclop_up_to_last_mark(word)) - 1;
}

/* The bits below `count`, which may lie outside 0 to 64. */
static inline uint64_t aclop_marks_below(int64_t count) {
    return count <= 0 ? 0 : count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The `length` unmarked positions that follow the marked one at `after`. */
typedef struct aclop_gap {
    int64_t after, length;
} aclop_gap;

/* Goes through one word after another. */
typedef struct aclop_gap_walk {
    uint64_t word; /* the marks still to come in this one */
    int64_t base;  /* the position of its bit 0 */
    int64_t last;  /* the latest mark passed */
} aclop_gap_walk;

/* Finds the next gap of at least `least` positions that ends in the word, or uses the word up. */
bool aclop_take_gap(aclop_gap_walk *walk, int64_t least, aclop_gap *gap);

/* How the marks in some stretch lie. Zeros stand for none. */
typedef struct aclop_spread {
    int64_t count, first, last;
    aclop_gap longest; /* the earliest such */
} aclop_spread;

/* Each adds marks that come after those that the spread has. */
void aclop_spread_add(aclop_spread *spread, uint64_t word, int64_t base);
void aclop_spread_join(aclop_spread *spread, const aclop_spread *later);

#endif
