#include "tensor/storage.h"

#include "base/error.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "platform/memory.h"
#include "platform/sanitizer.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>

aclop_status aclop_attach_storage(aclop_tensor *tensor, size_t capacity, bool zeroed) {
    const size_t overhead = sizeof(struct aclop_storage) + ACLOP_LINE;
    struct aclop_storage *storage = NULL;
    if (capacity <= PTRDIFF_MAX - overhead) {
        storage = zeroed ? calloc(1, overhead + capacity) : malloc(overhead + capacity);
    }
    if (!storage) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory allocating %" PRIu64 " bytes for %s %s",
                          (uint64_t)capacity, aclop_dtype_name(tensor->dtype),
                          aclop_shape_text(tensor).chars);
    }
    *storage =
        (struct aclop_storage){NULL, aclop_align_to_line((char *)(storage + 1) + 1), capacity};
    aclop_fence_off(storage + 1, storage->data);
    aclop_fence_off(storage->data + capacity, (char *)storage + overhead + capacity);
    aclop_advise_huge_pages(storage->data, capacity);
    tensor->storage = storage;
    tensor->data = storage->data;
    return ACLOP_OK;
}

static aclop_status allocate(aclop_dtype dtype, int rank, const int64_t *shape, bool zeroed,
                             aclop_tensor *result) {
    aclop_tensor tensor;
    int64_t count = 0;
    ACLOP_TRY(aclop_require(result, "result"));
    ACLOP_TRY(aclop_describe(dtype, rank, shape, &tensor, &count));
    ACLOP_TRY(aclop_attach_storage(&tensor, (size_t)(count * aclop_size_of(dtype)), zeroed));
    *result = tensor;
    return ACLOP_OK;
}

aclop_status aclop_tensor_allocate(aclop_dtype dtype, int rank, const int64_t *shape,
                                   aclop_tensor *result) {
    return allocate(dtype, rank, shape, false, result);
}

aclop_status aclop_tensor_new(aclop_dtype dtype, int rank, const int64_t *shape,
                              aclop_tensor *result) {
    return aclop_finish(__func__, allocate(dtype, rank, shape, true, result));
}

void aclop_tensor_free(aclop_tensor *tensor) {
    if (!tensor) {
        return;
    }
    for (struct aclop_storage *storage = tensor->storage; storage;) {
        struct aclop_storage *outgrown = storage->outgrown;
        free(storage);
        storage = outgrown;
    }
    memset(tensor, 0, sizeof *tensor);
}
