/* The values that reveal faults in one operator, and the sequence that is drawn from them.
 *
 * Each position of a call's operands has a role, such as "the sum is a tie", which is the same in
 * all of them. A palette says which values one operand takes in each role. Every operand is bounded
 * on its own, so no step before the last overflows however broadcasting pairs them. */
#ifndef ACLOP_GENERATE_PALETTE_H
#define ACLOP_GENERATE_PALETTE_H

#include "generate/fill.h"

#include <aclop/generate.h>

enum {
    ACLOP_ROLES = 32,     /* each group of this many neighbours has every role once */
    ACLOP_TIE_COUNT = 192 /* exact ties, their neighbours and decimal ties, in equal parts */
};

/* Bit patterns that are drawn uniformly, which for floats gives every binade an equal share. */
typedef struct aclop_band {
    uint64_t first, span;
    uint64_t cleared; /* low bits that are dropped, to leave a short significand */
    uint8_t sign;     /* ACLOP_PLUS, ACLOP_MINUS or ACLOP_EITHER */
    bool is_tie;      /* what is drawn is a place in the palette's ties */
} aclop_band;

enum { ACLOP_PLUS, ACLOP_MINUS, ACLOP_EITHER };

typedef struct aclop_palette {
    aclop_dtype dtype;
    uint64_t order_state; /* shuffles the roles; the operands of one call share it */
    uint64_t state;
    aclop_band bands[ACLOP_ROLES];
    uint64_t ties[ACLOP_TIE_COUNT];
} aclop_palette;

/* The palette of one operand, for a request that has passed aclop_check_request and whose shape is
 * self's. Needs the default float environment. */
void aclop_mix_palette(const aclop_input_request *request, const aclop_options *options,
                       int operand, aclop_palette *palette);

/* It borrows the palette. */
aclop_sequence aclop_sequence_of(const aclop_palette *palette);

#endif
