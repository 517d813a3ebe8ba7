/* Writing a sequence of generated values into an array, on any number of threads. */
#ifndef ACLOP_GENERATE_FILL_H
#define ACLOP_GENERATE_FILL_H

#include <aclop/dtype.h>
#include <aclop/options.h>

enum { ACLOP_FILL_BATCH = 1024 };

/* Values that depend only on their position. */
typedef struct aclop_sequence {
    /* Gives at least `count` of them from position `first`, in a batch of ACLOP_FILL_BATCH. */
    void (*draw)(const void *context, int64_t first, int64_t count, uint64_t *batch);
    const void *context;
    bool is_real; /* they are doubles to be rounded, rather than the elements' own bits */
} aclop_sequence;

/* Stores `count` values from position `first`, a multiple of ACLOP_FILL_BATCH. The options are
 * checked or NULL, and reals need the default float environment. */
void aclop_fill(void *array, aclop_dtype dtype, int64_t first, int64_t count, aclop_sequence values,
                const aclop_options *options);

#endif
