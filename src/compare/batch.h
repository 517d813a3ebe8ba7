/* Measuring the errors in one cache-sized run of elements, and marking those that fail. */
#ifndef ACLOP_COMPARE_BATCH_H
#define ACLOP_COMPARE_BATCH_H

#include "compare/rule.h"

enum { ACLOP_BATCH = 256, ACLOP_BATCH_WORDS = ACLOP_BATCH / 64 };

static inline int64_t aclop_batch_length(int64_t first, int64_t end) {
    return end - first < ACLOP_BATCH ? end - first : ACLOP_BATCH;
}

typedef struct aclop_side {
    const aclop_tensor *tensor;
    bool contiguous;
} aclop_side;

/* aclop_read_elements, without working a contiguous layout out again for every batch. */
const void *aclop_side_read(const aclop_side *side, int64_t first, int64_t length,
                            aclop_dtype dtype, void *buffer);

/* The tensors under comparison, checked and of one shape, and what decides which elements fail. */
typedef struct aclop_pair {
    aclop_side actual, expected;
    int64_t count;
    aclop_limits limits;
    const uint64_t *marks; /* if not NULL, they decide in place of the limits */
} aclop_pair;

/* The orders in which elements are ranked. Each has a key that grows with the error, as
 * the bits of a double that is not negative do. */
typedef enum aclop_ranking {
    ACLOP_BY_ABSOLUTE, /* the error's bits, or for integers the error */
    ACLOP_BY_RELATIVE, /* the error's bits */
    ACLOP_BY_ULPS,
    ACLOP_RANKINGS
} aclop_ranking;

/* They point into the tensors or into the batch's buffers, at any alignment. */
typedef struct aclop_batch_inputs {
    int64_t first, length;
    const void *actual_bits, *expected_bits;     /* in actual's dtype, from aclop_batch_read */
    const void *actual_values, *expected_values; /* as doubles, from aclop_batch_widen */
} aclop_batch_inputs;

typedef struct aclop_batch {
    aclop_batch_inputs inputs;

    /* What aclop_batch_measure gives. */
    uint64_t marks[ACLOP_BATCH_WORDS]; /* of the elements that fail */
    int64_t different;
    uint64_t largest[ACLOP_RANKINGS];
    _Alignas(64) uint64_t keys[ACLOP_RANKINGS][ACLOP_BATCH];

    uint64_t buffers[4][ACLOP_BATCH];
} aclop_batch;

/* Reads the batch that starts at `first`, a multiple of ACLOP_BATCH. Returns true if it needs no
 * measuring: its sides are of one dtype and the same bits, and it has no mark. */
bool aclop_batch_read(aclop_batch *batch, const aclop_pair *pair, int64_t first);

/* Each follows aclop_batch_read. Measuring widens too. */
void aclop_batch_widen(aclop_batch *batch, const aclop_pair *pair);
void aclop_batch_measure(aclop_batch *batch, const aclop_pair *pair);

/* With `condition ? value : 0`, GCC branches round the reductions and does not vectorise. */
static inline uint64_t aclop_only_if(bool condition, uint64_t value) {
    return value & (0 - (uint64_t)condition);
}

static inline uint64_t aclop_larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
