/* Loading and saving by name, which picks the format. */
#include <aclop/file.h>

#include "base/error.h"
#include "io/formats.h"
#include "io/source.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <stdlib.h>
#include <string.h>

/* A .npy file says what it holds. A suffix may confirm that, or say which 16-bit float its
 * integers stand for. */
static aclop_status apply_suffix(const aclop_source *source, aclop_tensor *tensor) {
    const bool reinterprets = (tensor->dtype == ACLOP_U16 || tensor->dtype == ACLOP_I16) &&
                              (source->dtype == ACLOP_BF16 || source->dtype == ACLOP_F16);
    if (source->dtype != tensor->dtype && !reinterprets) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE,
                          "it holds %s, not %s; only 16-bit integers can be read as bf16 or f16",
                          aclop_dtype_name(tensor->dtype), aclop_dtype_name(source->dtype));
    }
    if (source->has_shape && !aclop_has_shape(tensor, source->rank, source->shape)) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "its shape is %s, not %s",
                          aclop_shape_text(tensor).chars,
                          aclop_list_text(source->rank, source->shape).chars);
    }
    tensor->dtype = source->dtype;
    return ACLOP_OK;
}

static aclop_status read_npy(aclop_input *input, const aclop_source *source, aclop_tensor *result) {
    aclop_tensor tensor;
    ACLOP_TRY(aclop_read_npy(input, &tensor));
    const aclop_status status = source->has_dtype ? apply_suffix(source, &tensor) : ACLOP_OK;
    if (status == ACLOP_OK) {
        *result = tensor;
    } else {
        aclop_tensor_free(&tensor);
    }
    return status;
}

static aclop_status read_source(aclop_input *input, aclop_file_format format,
                                const aclop_source *source, const aclop_tensor *like,
                                aclop_tensor *result) {
    /* The .npy reader is also the one that says what a zip archive is. */
    if (format == ACLOP_FILE_NPY ||
        (format == ACLOP_FILE_UNKNOWN && (aclop_is_npy(input) || aclop_is_zip(input)))) {
        return read_npy(input, source, result);
    }
    if (source->has_shape) {
        return aclop_read_raw(input, source->dtype, source->rank, source->shape, result);
    }
    if (source->has_dtype) {
        return aclop_read_raw(input, source->dtype, 1, NULL, result);
    }
    if (like) {
        return aclop_read_raw(input, like->dtype, like->rank, like->shape, result);
    }
    return ACLOP_FAIL(
        ACLOP_ERR_PARAM,
        "a raw file needs its dtype after its name, as in x.bin:f16 or x.bin:f16:2x3");
}

static aclop_status split_and_load(char *text, const aclop_tensor *like, aclop_tensor *result) {
    aclop_source source;
    ACLOP_TRY(aclop_split_source(text, &source));
    aclop_input input;
    ACLOP_TRY(aclop_input_open(text, &input));
    const aclop_status status =
        read_source(&input, aclop_file_format_of(text), &source, like, result);
    aclop_input_close(&input);
    return status;
}

static aclop_status load(const char *source, const aclop_tensor *like, aclop_tensor *result) {
    ACLOP_TRY(aclop_require(source, "source"));
    ACLOP_TRY(aclop_require(result, "result"));
    const size_t size = strlen(source) + 1;
    char *path = malloc(size);
    if (!path) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for a copy of the path");
    }
    memcpy(path, source, size);
    const aclop_status status = aclop_blame_file(path, split_and_load(path, like, result));
    free(path);
    return status;
}

aclop_status aclop_load(const char *source, aclop_tensor *result) {
    return aclop_finish(__func__, load(source, NULL, result));
}

aclop_status aclop_load_like(const char *source, const aclop_tensor *like, aclop_tensor *result) {
    return aclop_finish(__func__, like ? load(source, like, result) : aclop_require(like, "like"));
}

static aclop_status save(const char *path, const aclop_tensor *tensor) {
    ACLOP_TRY(aclop_require(path, "path"));
    return aclop_file_format_of(path) == ACLOP_FILE_NPY ? aclop_save_npy(path, tensor)
                                                        : aclop_save_raw(path, tensor);
}

aclop_status aclop_load_dump(const char *source, const aclop_tensor *like, aclop_tensor *result,
                             aclop_padding_text *padding) {
    ACLOP_TRY(aclop_finish(__func__, aclop_load_like(source, like, result)));
    if (padding) {
        padding->chars[0] = '\0';
    }
    return ACLOP_OK;
}

aclop_status aclop_load_pair(const char *actual_source, const char *expected_source,
                             aclop_tensor *actual, aclop_tensor *expected) {
    aclop_tensor second;
    ACLOP_TRY(aclop_finish(__func__, aclop_load(expected_source, &second)));
    const aclop_status status = aclop_load_like(actual_source, &second, actual);
    if (status == ACLOP_OK) {
        *expected = second;
    } else {
        aclop_tensor_free(&second);
    }
    return aclop_finish(__func__, status);
}

aclop_status aclop_save_guarded(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save(path, tensor));
}

aclop_status aclop_save(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save(path, tensor));
}
