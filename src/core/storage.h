/* The memory that an owning tensor holds. */
#ifndef ACLOP_CORE_STORAGE_H
#define ACLOP_CORE_STORAGE_H

#include <aclop/tensor.h>

/* An owning, row-major tensor whose elements are not initialised. */
aclop_status aclop_tensor_allocate(aclop_dtype dtype, int rank, const int64_t *shape,
                                   aclop_tensor *result);

#endif
