/* How the elements of two tensors relate, pair by pair. */
#ifndef ACLOP_CHECK_RELATION_H
#define ACLOP_CHECK_RELATION_H

#include <aclop/tensor.h>

enum {
    ACLOP_DIFFERS = 1,    /* in its bits; any NaN is the same as any other */
    ACLOP_UNEQUAL = 2,    /* in its value, too: +0 equals -0 */
    ACLOP_OTHER_ZERO = 4, /* in its bits alone */
    ACLOP_NOT_FINITE = 8, /* the first of the two */
    /* The second is not a finite value at or below the first; or at or above it. */
    ACLOP_NO_FLOOR = 16,
    ACLOP_NO_CEILING = 32
};

enum { ACLOP_RELATED_BYTES = 4096 };

typedef struct aclop_relations {
    int64_t count;
    int64_t differing;
    unsigned any; /* the union of each */
    uint8_t each[ACLOP_RELATED_BYTES];
} aclop_relations;

/* Relates as many elements from row-major position `first` as fit, a multiple of 64 unless they
 * reach `end`. The tensors are checked and of one shape, and are converted to dtype. */
void aclop_relate(const aclop_tensor *a, const aclop_tensor *b, aclop_dtype dtype, int64_t first,
                  int64_t end, aclop_relations *relations);

/* The first position from `first` on whose pair has the relation, or the element count. */
int64_t aclop_find_relation(const aclop_tensor *a, const aclop_tensor *b, aclop_dtype dtype,
                            unsigned relation, int64_t first);

#endif
