/* The tensor struct: making, copying and freeing one. */
#ifndef ACLOP_TENSOR_H
#define ACLOP_TENSOR_H

#include <aclop/dtype.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ACLOP_MAX_RANK 8

/* Without this, GCC warns when an output array that is not yet written is borrowed. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define ACLOP_BORROWS __attribute__((access(none, 1)))
#else
#define ACLOP_BORROWS
#endif

typedef struct aclop_tensor {
    void *data; /* the element at coordinate 0; any alignment; may be NULL when empty */
    aclop_dtype dtype;
    int rank; /* 0 is a scalar */
    int64_t shape[ACLOP_MAX_RANK];
    int64_t strides[ACLOP_MAX_RANK];   /* in elements; zero and negative are legal */
    const char *names[ACLOP_MAX_RANK]; /* borrowed dimension names, or NULL */
    struct aclop_storage *storage;     /* what aclop_tensor_free releases; NULL when borrowing */
} aclop_tensor;

/* An owning, row-major tensor of zeros. */
ACLOP_API aclop_status aclop_tensor_new(aclop_dtype dtype, int rank, const int64_t *shape,
                                        aclop_tensor *result);

/* A tensor that borrows data. NULL strides mean row-major. Constant data may be borrowed, here and
 * below, for a tensor that is only read. */
ACLOP_API ACLOP_BORROWS aclop_status aclop_tensor_wrap(const void *data, aclop_dtype dtype,
                                                       int rank, const int64_t *shape,
                                                       const int64_t *strides,
                                                       aclop_tensor *result);

/* Borrow a row-major C array in one expression. The call that takes the tensor checks it. */
ACLOP_API ACLOP_BORROWS aclop_tensor aclop_vector(const void *data, aclop_dtype dtype,
                                                  int64_t length);
ACLOP_API ACLOP_BORROWS aclop_tensor aclop_matrix(const void *data, aclop_dtype dtype, int64_t rows,
                                                  int64_t columns);

/* Releases what the tensor owns and sets it to {0}. Safe on NULL, on views, on {0} and twice. */
ACLOP_API void aclop_tensor_free(aclop_tensor *tensor);

/* The number of elements, or -1 if the tensor is not valid. */
ACLOP_API int64_t aclop_tensor_count(const aclop_tensor *tensor);

/* True if the tensor is valid and its elements lie row-major with no gaps. */
ACLOP_API bool aclop_tensor_is_contiguous(const aclop_tensor *tensor);

/* An owning, row-major copy with the same bits and dimension names. */
ACLOP_API aclop_status aclop_clone(const aclop_tensor *source, aclop_tensor *result);

/* The same, converted to dtype. Between different dtypes: floats round once, ties to even, and
 * NaN becomes the positive quiet NaN; integers wrap; a float becomes an integer by truncation,
 * saturating, with NaN as 0; anything but zero is true. */
ACLOP_API aclop_status aclop_convert(const aclop_tensor *source, aclop_dtype dtype,
                                     aclop_tensor *result);

/* Writes source into destination's elements, broadcast to its shape (else ACLOP_ERR_SHAPE) and
 * converted to its dtype. The two may overlap. */
ACLOP_API aclop_status aclop_copy(const aclop_tensor *source, aclop_tensor *destination);

#ifdef __cplusplus
}
#endif

#endif
