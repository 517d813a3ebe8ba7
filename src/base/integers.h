/* Small integer helpers. */
#ifndef ACLOP_BASE_INTEGERS_H
#define ACLOP_BASE_INTEGERS_H

#include <stdint.h>

#define ACLOP_COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static inline uint64_t aclop_magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

static inline int64_t aclop_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t aclop_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
