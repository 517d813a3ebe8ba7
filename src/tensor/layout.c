#include "tensor/layout.h"

#include "base/error.h"
#include "numeric/dtype.h"
#include "numeric/text.h"

#include <inttypes.h>

enum { SMALL = 1 << 13 };

/* Whether a * b is a size that pointer arithmetic can handle. Small factors skip the division. */
static inline bool product_fits(uint64_t a, uint64_t b) {
    if ((a | b) >> 31 == 0) {
        return a * b <= PTRDIFF_MAX;
    }
    return b == 0 || a <= PTRDIFF_MAX / b;
}

static inline aclop_status check_dtype_and_rank(aclop_dtype dtype, int rank, const char *argument) {
    if (!aclop_is_dtype(dtype)) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has dtype %d, which is not a dtype", argument,
                          (int)dtype);
    }
    if (rank < 0 || rank > ACLOP_MAX_RANK) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has rank %d, outside 0 to %d", argument, rank,
                          ACLOP_MAX_RANK);
    }
    return ACLOP_OK;
}

/* An empty shape must fit as if its zeros were ones, so that it has row-major strides. */
static inline aclop_status count_elements(const aclop_tensor *tensor, const char *argument,
                                          aclop_footprint *footprint) {
    uint64_t bytes = (uint64_t)aclop_size_of(tensor->dtype);
    int64_t count = 1;
    bool contiguous = true;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        const int64_t extent = tensor->shape[axis];
        if (extent < 0) {
            return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has shape %s, with a negative extent", argument,
                              aclop_shape_text(tensor).chars);
        }
        if (extent > 1) {
            if (!product_fits(bytes, (uint64_t)extent)) {
                return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has shape %s, whose size overflows",
                                  argument, aclop_shape_text(tensor).chars);
            }
            bytes *= (uint64_t)extent;
            contiguous = contiguous && tensor->strides[axis] == count;
        }
        count *= extent;
    }
    footprint->count = count;
    footprint->contiguous = contiguous || count == 0;
    return ACLOP_OK;
}

/* The bytes that the elements use before `data`, and from it on. False if they overflow. */
static bool measure_reach(const aclop_tensor *tensor, uint64_t *before, uint64_t *after) {
    const uint64_t size = (uint64_t)aclop_size_of(tensor->dtype);
    *before = 0;
    *after = size;
    for (int axis = 0; axis < tensor->rank; axis++) {
        const uint64_t stride = aclop_magnitude(tensor->strides[axis]);
        const uint64_t steps_in_bytes = (uint64_t)(tensor->shape[axis] - 1) * size;
        if (!product_fits(stride, steps_in_bytes)) {
            return false;
        }
        *(tensor->strides[axis] < 0 ? before : after) += stride * steps_in_bytes;
        if (*before + *after > PTRDIFF_MAX) {
            return false;
        }
    }
    return true;
}

ACLOP_OUT_OF_LINE static aclop_status
check_in_full(const aclop_tensor *tensor, const char *argument, aclop_footprint *footprint) {
    ACLOP_TRY(aclop_require(tensor, argument));
    ACLOP_TRY(check_dtype_and_rank(tensor->dtype, tensor->rank, argument));
    ACLOP_TRY(count_elements(tensor, argument, footprint));
    if (!tensor->data && footprint->count > 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has shape %s, but its data is NULL", argument,
                          aclop_shape_text(tensor).chars);
    }
    const uintptr_t address = (uintptr_t)tensor->data;
    uint64_t before = 0;
    uint64_t after = (uint64_t)(footprint->count * aclop_size_of(tensor->dtype));
    if ((!footprint->contiguous && !measure_reach(tensor, &before, &after)) || before > address ||
        after > UINTPTR_MAX - address) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has shape %s and strides %s, whose offsets overflow",
                          argument, aclop_shape_text(tensor).chars,
                          aclop_list_text(tensor->rank, tensor->strides).chars);
    }
    footprint->begin = address - (uintptr_t)before;
    footprint->end = address + (uintptr_t)after;
    return ACLOP_OK;
}

/* Small calls spend most of their time on checks, so a small row-major tensor, which can overflow
 * nothing, is passed with as few as it takes. */
aclop_status aclop_check_tensor(const aclop_tensor *tensor, const char *argument,
                                aclop_footprint *footprint) {
    if (!tensor || !tensor->data || !aclop_is_dtype(tensor->dtype) ||
        (unsigned)tensor->rank > ACLOP_MAX_RANK) {
        return check_in_full(tensor, argument, footprint);
    }
    int64_t count = 1;
    for (int64_t axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->strides[axis] != count ||
            (((uint64_t)tensor->shape[axis] - 1) | (uint64_t)count) >= SMALL) {
            return check_in_full(tensor, argument, footprint);
        }
        count *= tensor->shape[axis];
    }
    const uintptr_t begin = (uintptr_t)tensor->data;
    *footprint = (aclop_footprint){count, begin,
                                   begin + (uintptr_t)(count * aclop_size_of(tensor->dtype)), true};
    return footprint->end >= begin ? ACLOP_OK : check_in_full(tensor, argument, footprint);
}

aclop_status aclop_describe(aclop_dtype dtype, int rank, const int64_t *shape, aclop_tensor *result,
                            int64_t *count) {
    ACLOP_TRY(check_dtype_and_rank(dtype, rank, "the result"));
    if (rank > 0) {
        ACLOP_TRY(aclop_require(shape, "shape"));
    }
    aclop_tensor tensor = {.dtype = dtype, .rank = rank};
    for (int axis = 0; axis < rank; axis++) {
        tensor.shape[axis] = shape[axis];
    }
    aclop_footprint footprint;
    ACLOP_TRY(count_elements(&tensor, "the result", &footprint));
    int64_t stride = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        tensor.strides[axis] = stride;
        stride *= aclop_max(shape[axis], 1);
    }
    *result = tensor;
    *count = footprint.count;
    return ACLOP_OK;
}

aclop_status aclop_check_dim(int64_t dim, int rank, int *axis) {
    const int axes = rank > 0 ? rank : 1;
    if (dim < -axes || dim >= axes) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "dim %" PRId64 " is outside %d to %d, for a tensor of rank %d", dim,
                          -axes, axes - 1, rank);
    }
    *axis = (int)(dim < 0 ? dim + axes : dim);
    return ACLOP_OK;
}

int64_t aclop_count_of(const aclop_tensor *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        count *= tensor->shape[axis];
    }
    return count;
}

aclop_tensor aclop_without_repeats(const aclop_tensor *tensor) {
    aclop_tensor view = *tensor;
    view.storage = NULL;
    for (int axis = 0; axis < view.rank; axis++) {
        if (view.strides[axis] == 0) {
            view.shape[axis] = aclop_min(view.shape[axis], 1);
        }
    }
    return view;
}

int64_t aclop_count_without_repeats(const aclop_tensor *tensor) {
    const aclop_tensor distinct = aclop_without_repeats(tensor);
    return aclop_count_of(&distinct);
}

void aclop_coordinate_at(const aclop_tensor *tensor, int64_t position, int64_t *coordinate) {
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        coordinate[axis] = position % tensor->shape[axis];
        position /= tensor->shape[axis];
    }
}

void *aclop_address_of(const aclop_tensor *tensor, const int64_t *coordinate) {
    int64_t offset = 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        offset += coordinate[axis] * tensor->strides[axis];
    }
    return (char *)tensor->data + offset * aclop_size_of(tensor->dtype);
}

uint64_t aclop_bits_at(const aclop_tensor *tensor, const int64_t *coordinate) {
    return aclop_load_bits(aclop_address_of(tensor, coordinate), aclop_dtype_size(tensor->dtype),
                           0);
}
