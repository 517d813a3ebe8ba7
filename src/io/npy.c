/* NumPy's .npy: a signature, a version, the header's length, the header, then the elements. */
#include "io/formats.h"

#include "base/error.h"
#include "io/npy_header.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <aclop/file.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char signature[] = {0x93, 'N', 'U', 'M', 'P', 'Y'};

enum {
    VERSION_AT = sizeof signature,
    LENGTH_AT = VERSION_AT + 2,
    VERSION_1_HEADER_AT = LENGTH_AT + 2,
    LATER_HEADER_AT = LENGTH_AT + 4,
    LONGEST_HEADER = 1 << 20
};

bool aclop_is_npy(const aclop_input *input) {
    return memcmp(input->head, signature, sizeof signature) == 0;
}

bool aclop_is_zip(const aclop_input *input) {
    return memcmp(input->head, "PK\3\4", 4) == 0;
}

static aclop_status check_signature(const aclop_input *input) {
    if (input->remaining == 0) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "not a .npy file: it is empty");
    }
    if (aclop_is_zip(input)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "not a .npy file but a zip archive, such as .npz or "
                                        "PyTorch's .pt; save one array with numpy.save");
    }
    return aclop_is_npy(input)
               ? ACLOP_OK
               : ACLOP_FAIL(ACLOP_ERR_IO, "not a .npy file: it lacks the NUMPY signature");
}

static aclop_status require_header_bytes(const aclop_input *input, size_t size) {
    return input->remaining >= (int64_t)size
               ? ACLOP_OK
               : ACLOP_FAIL(ACLOP_ERR_IO,
                            "truncated: the header needs %" PRId64 " more bytes than there are",
                            (int64_t)size - input->remaining);
}

static aclop_status read_header_length(aclop_input *input, size_t *length) {
    ACLOP_TRY(check_signature(input));
    ACLOP_TRY(require_header_bytes(input, LATER_HEADER_AT));
    const int major = input->head[VERSION_AT];
    const int minor = input->head[VERSION_AT + 1];
    if (major < 1 || major > 3 || minor != 0) {
        return ACLOP_FAIL(ACLOP_ERR_IO, ".npy version %d.%d is not 1.0, 2.0 or 3.0", major, minor);
    }
    unsigned char start[LATER_HEADER_AT] = {0};
    ACLOP_TRY(aclop_input_read(input, start, major == 1 ? VERSION_1_HEADER_AT : LATER_HEADER_AT));
    uint32_t claimed = 0;
    for (int i = LATER_HEADER_AT - 1; i >= LENGTH_AT; i--) {
        claimed = claimed << 8 | start[i];
    }
    if (claimed > LONGEST_HEADER) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "the header claims %" PRIu32 " bytes; the limit is 1 MiB",
                          claimed);
    }
    *length = claimed;
    return require_header_bytes(input, claimed);
}

static aclop_status read_header(aclop_input *input, aclop_stored *stored) {
    size_t length;
    ACLOP_TRY(read_header_length(input, &length));
    char *text = calloc(length + 1, 1);
    if (!text) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for the header");
    }
    aclop_status status = aclop_input_read(input, text, length);
    if (status == ACLOP_OK) {
        status = aclop_npy_parse_header(text, length, stored);
    }
    free(text);
    return status;
}

aclop_status aclop_read_npy(aclop_input *input, aclop_tensor *result) {
    aclop_stored stored = {0};
    ACLOP_TRY(read_header(input, &stored));
    int64_t bytes;
    if (aclop_stored_size(&stored, &bytes) != ACLOP_OK) {
        return ACLOP_ERR_IO;
    }
    /* Bytes left over are refused too: they mean a wrong header, or a second array. */
    if (bytes != input->remaining) {
        return ACLOP_FAIL(
            ACLOP_ERR_IO, "%s: %s %s needs %" PRId64 " bytes, but %" PRId64 " follow the header",
            bytes > input->remaining ? "truncated" : "oversized", aclop_dtype_name(stored.dtype),
            aclop_list_text(stored.rank, stored.shape).chars, bytes, input->remaining);
    }
    return aclop_input_read_tensor(input, &stored, result);
}

static aclop_status load_npy(const char *path, aclop_tensor *result) {
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_require(result, "result"));
    aclop_input input;
    ACLOP_TRY(aclop_blame_file(path, aclop_input_open(path, &input)));
    const aclop_status status = aclop_read_npy(&input, result);
    aclop_input_close(&input);
    return aclop_blame_file(path, status);
}

aclop_status aclop_load_npy(const char *path, aclop_tensor *result) {
    return aclop_finish(__func__, load_npy(path, result));
}

static aclop_status save_npy(const char *path, const aclop_tensor *tensor) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_check_tensor(tensor, "tensor", &footprint));
    unsigned char start[VERSION_1_HEADER_AT + ACLOP_NPY_HEADER_ROOM] = {[VERSION_AT] = 1};
    memcpy(start, signature, sizeof signature);
    const size_t length =
        aclop_npy_format_header(tensor, VERSION_1_HEADER_AT, (char *)start + VERSION_1_HEADER_AT);
    start[LENGTH_AT] = (unsigned char)(length & 0xFF);
    start[LENGTH_AT + 1] = (unsigned char)(length >> 8);
    return aclop_blame_file(path,
                            aclop_write_file(path, start, VERSION_1_HEADER_AT + length, tensor));
}

aclop_status aclop_save_npy(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save_npy(path, tensor));
}
