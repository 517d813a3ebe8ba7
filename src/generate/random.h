/* Random bits that depend only on a seed and a position, so any element can be made on its own. */
#ifndef ACLOP_GENERATE_RANDOM_H
#define ACLOP_GENERATE_RANDOM_H

#include "platform/compiler.h"

#include <stdint.h>

/* Output number `position`, from 0, of the SplitMix64 algorithm started at `state`. */
ACLOP_INLINE uint64_t aclop_random(uint64_t state, uint64_t position) {
    uint64_t bits = state + (position + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* Maps random bits onto [0, bound): the high half of their 128-bit product. */
ACLOP_INLINE uint64_t aclop_random_below(uint64_t bits, uint64_t bound) {
    const uint64_t low = UINT32_MAX;
    const uint64_t middle = (bits >> 32) * (bound & low) + ((bits & low) * (bound & low) >> 32);
    const uint64_t carry = (bits & low) * (bound >> 32) + (middle & low);
    return (bits >> 32) * (bound >> 32) + (middle >> 32) + (carry >> 32);
}

#endif
