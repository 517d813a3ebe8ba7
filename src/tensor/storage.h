/* The memory that an owning tensor holds. */
#ifndef ACLOP_TENSOR_STORAGE_H
#define ACLOP_TENSOR_STORAGE_H

#include <aclop/tensor.h>

/* The header of one allocation. The elements follow it. */
struct aclop_storage {
    struct aclop_storage *outgrown; /* the block before a resize, kept for views of it */
    char *data;
    size_t capacity; /* bytes */
};

/* An owning, row-major tensor whose elements are not initialised. */
aclop_status aclop_tensor_allocate(aclop_dtype dtype, int rank, const int64_t *shape,
                                   aclop_tensor *result);

/* Gives a tensor from aclop_describe a block of its own, of at least `capacity` bytes. */
aclop_status aclop_attach_storage(aclop_tensor *tensor, size_t capacity, bool zeroed);

#endif
