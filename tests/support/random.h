/* Seeded choices and element values, the same on every platform. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <aclop/dtype.h>

/* Choices come from the script while it lasts, which lets a fuzzer steer them. */
typedef struct random_source {
    uint64_t seed;
    const uint8_t *script;
    size_t script_size;
} random_source;

uint64_t random_bits(random_source *random);

/* In [0, limit). */
int random_below(random_source *random, int64_t limit);

/* In [low, high]. */
int random_between(random_source *random, int low, int high);

bool one_in(random_source *random, int odds);

aclop_dtype random_dtype(random_source *random);

/* The bits of a moderate value that is often a tie for some rounding. If wild, a quarter are
 * instead arbitrary bit patterns and a quarter are edges: zeros, subnormals, limits and NaNs. */
uint64_t random_value(random_source *random, aclop_dtype dtype, bool wild);

#endif
