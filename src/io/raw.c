/* Raw dumps: little-endian elements and nothing else. */
#include "io/formats.h"

#include "base/error.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <aclop/file.h>

#include <inttypes.h>
#include <string.h>

static aclop_status length_from_size(const aclop_input *input, aclop_dtype dtype, int64_t *length) {
    const int64_t size = (int64_t)aclop_dtype_size(dtype);
    if (aclop_is_npy(input)) { /* no byte count would catch its header being taken for elements */
        return ACLOP_FAIL(ACLOP_ERR_IO, "not a raw dump but a .npy file");
    }
    if (size != 0 && input->remaining % size != 0) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                          "the file has %" PRId64 " bytes, not a multiple of %s's %" PRId64,
                          input->remaining, aclop_dtype_name(dtype), size);
    }
    *length = size == 0 ? 0 : input->remaining / size; /* a bad dtype is refused later */
    return ACLOP_OK;
}

aclop_status aclop_read_raw(aclop_input *input, aclop_dtype dtype, int rank, const int64_t *shape,
                            aclop_tensor *result) {
    int64_t length;
    if (rank == 1 && !shape) {
        ACLOP_TRY(length_from_size(input, dtype, &length));
        shape = &length;
    }
    aclop_tensor described;
    int64_t count;
    ACLOP_TRY(aclop_describe(dtype, rank, shape, &described, &count));
    const int64_t bytes = count * (int64_t)aclop_dtype_size(dtype);
    if (bytes != input->remaining) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                          "%s %s needs %" PRId64 " bytes, but the file has %" PRId64 "%s",
                          aclop_dtype_name(dtype), aclop_shape_text(&described).chars, bytes,
                          input->remaining, aclop_is_npy(input) ? " and is a .npy file" : "");
    }
    aclop_stored stored = {.dtype = dtype, .rank = rank};
    memcpy(stored.shape, described.shape, sizeof stored.shape);
    return aclop_input_read_tensor(input, &stored, result);
}

static aclop_status load_raw(const char *path, aclop_dtype dtype, int rank, const int64_t *shape,
                             aclop_tensor *result) {
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_require(result, "result"));
    aclop_input input;
    ACLOP_TRY(aclop_blame_file(path, aclop_input_open(path, &input)));
    const aclop_status status = aclop_read_raw(&input, dtype, rank, shape, result);
    aclop_input_close(&input);
    return aclop_blame_file(path, status);
}

aclop_status aclop_load_raw(const char *path, aclop_dtype dtype, int rank, const int64_t *shape,
                            aclop_tensor *result) {
    return aclop_finish(__func__, load_raw(path, dtype, rank, shape, result));
}

static aclop_status save_raw(const char *path, const aclop_tensor *tensor) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_check_tensor(tensor, "tensor", &footprint));
    return aclop_blame_file(path, aclop_write_file(path, NULL, 0, tensor));
}

aclop_status aclop_save_raw(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save_raw(path, tensor));
}
