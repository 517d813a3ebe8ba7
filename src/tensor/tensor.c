/* Tensors that borrow the caller's memory, and questions about any tensor. */
#include "base/error.h"
#include "tensor/layout.h"

static aclop_status wrap(void *data, aclop_dtype dtype, int rank, const int64_t *shape,
                         const int64_t *strides, aclop_tensor *result) {
    aclop_tensor tensor;
    aclop_footprint footprint;
    ACLOP_TRY(aclop_require(result, "result"));
    ACLOP_TRY(aclop_describe(dtype, rank, shape, &tensor, &footprint.count));
    tensor.data = data;
    for (int axis = 0; strides && axis < rank; axis++) {
        tensor.strides[axis] = strides[axis];
    }
    ACLOP_TRY(aclop_check_tensor(&tensor, "the result", &footprint));
    *result = tensor;
    return ACLOP_OK;
}

aclop_status aclop_tensor_wrap(const void *data, aclop_dtype dtype, int rank, const int64_t *shape,
                               const int64_t *strides, aclop_tensor *result) {
    return aclop_finish(__func__, wrap((void *)data, dtype, rank, shape, strides, result));
}

aclop_tensor aclop_vector(const void *data, aclop_dtype dtype, int64_t length) {
    return (aclop_tensor){(void *)data, dtype, .rank = 1, .shape = {length}, .strides = {1}};
}

aclop_tensor aclop_matrix(const void *data, aclop_dtype dtype, int64_t rows, int64_t columns) {
    return (aclop_tensor){(void *)data, dtype, 2, {rows, columns}, .strides = {columns, 1}};
}

int64_t aclop_tensor_count(const aclop_tensor *tensor) {
    aclop_footprint footprint;
    const aclop_status status = aclop_check_tensor(tensor, "tensor", &footprint);
    return aclop_finish(__func__, status) == ACLOP_OK ? footprint.count : -1;
}

bool aclop_tensor_is_contiguous(const aclop_tensor *tensor) {
    aclop_footprint footprint;
    const aclop_status status = aclop_check_tensor(tensor, "tensor", &footprint);
    return aclop_finish(__func__, status) == ACLOP_OK && footprint.contiguous;
}
