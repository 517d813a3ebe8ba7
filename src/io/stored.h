/* A tensor where it lies in an input. Every format comes down to this, and so does a slice. */
#ifndef ACLOP_IO_STORED_H
#define ACLOP_IO_STORED_H

#include "io/input.h"

typedef struct aclop_stored {
    aclop_tensor view; /* with no data; every element lies inside the input */
    int64_t offset;    /* of the element at coordinate 0, in bytes */
    bool big_endian;
} aclop_stored;

/* Describes little-endian elements in row-major order, and gives the bytes that they take. */
aclop_status aclop_store_dense(aclop_dtype dtype, int rank, const int64_t *shape, int64_t offset,
                               aclop_stored *stored, int64_t *bytes);

/* Narrows it by Python's indexing, such as "[41, 270:280]" or "[0][..., ::2]". "" is all of it. */
aclop_status aclop_apply_slices(const char *text, aclop_stored *stored);

/* Reads it into a new row-major tensor, with at most 4 MiB besides. This uses the input up. */
aclop_status aclop_read_stored(aclop_input *input, const aclop_stored *stored,
                               aclop_tensor *result);

#endif
