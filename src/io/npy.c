/* NumPy's files. A .npy has one or more arrays, each a header and then its elements. A .npz is a
 * zip archive of such files. */
#include "io/formats.h"

#include "io/npy_header.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_START = ACLOP_NPY_LENGTH_AT + 4, LONGEST_HEADER = 1 << 20 };

/* Takes bytes off the front of what is left. */
static aclop_status take_header_bytes(aclop_extent *left, int64_t size) {
    if (size > left->size) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "truncated: the header needs %" PRId64 " more bytes than there are",
                          size - left->size);
    }
    *left = (aclop_extent){left->offset + size, left->size - size};
    return ACLOP_OK;
}

static aclop_status peek(aclop_input *input, aclop_extent left, char start[LONGEST_START]) {
    memset(start, 0, LONGEST_START);
    left.size = aclop_min(left.size, LONGEST_START);
    return aclop_input_read(input, left, "the header", start);
}

static bool is_signed(const char *start) {
    return memcmp(start, ACLOP_NPY_SIGNATURE, ACLOP_NPY_VERSION_AT) == 0;
}

static aclop_status take_start(aclop_input *input, aclop_extent *left, int64_t *length) {
    char start[LONGEST_START];
    ACLOP_TRY(peek(input, *left, start));
    if (!is_signed(start)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "not a .npy file: it lacks the NUMPY signature");
    }
    ACLOP_TRY(take_header_bytes(left, ACLOP_NPY_LENGTH_AT));
    const int major = (unsigned char)start[ACLOP_NPY_VERSION_AT];
    const int minor = (unsigned char)start[ACLOP_NPY_VERSION_AT + 1];
    if (major < 1 || major > 3 || minor != 0) {
        return ACLOP_FAIL(ACLOP_ERR_IO, ".npy version %d.%d is not 1.0, 2.0 or 3.0", major, minor);
    }
    const int size = major == 1 ? 2 : 4;
    *length = (int64_t)aclop_little_endian(start + ACLOP_NPY_LENGTH_AT, size);
    if (*length > LONGEST_HEADER) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "the header claims %" PRId64 " bytes; the limit is 1 MiB",
                          *length);
    }
    return take_header_bytes(left, size);
}

static aclop_status take_header(aclop_input *input, aclop_extent *left, aclop_npy_header *header) {
    int64_t length = 0;
    ACLOP_TRY(take_start(input, left, &length));
    const aclop_extent where = {left->offset, length};
    ACLOP_TRY(take_header_bytes(left, length));
    char *text = NULL;
    ACLOP_TRY(aclop_input_read_text(input, where, "the header", &text));
    const aclop_status status = aclop_npy_parse_header(text, (size_t)length, header);
    free(text);
    return status;
}

/* Whatever follows an array must be another, or else its header is wrong. */
static aclop_status take_array(aclop_input *input, aclop_extent *left, aclop_stored *stored) {
    aclop_npy_header header = {0};
    ACLOP_TRY(take_header(input, left, &header));
    int64_t bytes = 0;
    if (aclop_store_dense(header.dtype, header.rank, header.shape, left->offset, stored, &bytes) !=
        ACLOP_OK) {
        return ACLOP_ERR_IO;
    }
    char next[LONGEST_START] = "";
    if (bytes < left->size) {
        ACLOP_TRY(peek(input, (aclop_extent){left->offset + bytes, left->size - bytes}, next));
    }
    if (bytes != left->size && !is_signed(next)) {
        return ACLOP_FAIL(
            ACLOP_ERR_IO, "%s: %s %s needs %" PRId64 " bytes, but %" PRId64 " follow the header",
            bytes > left->size ? "truncated" : "oversized", aclop_dtype_name(header.dtype),
            aclop_shape_text(&stored->view).chars, bytes, left->size);
    }
    *left = (aclop_extent){left->offset + bytes, left->size - bytes};
    stored->big_endian = header.big_endian;
    for (int64_t axis = 0, stride = 1; header.column_major && axis < header.rank; axis++) {
        stored->view.strides[axis] = stride;
        stride *= header.shape[axis];
    }
    return ACLOP_OK;
}

aclop_status aclop_locate_in_npy(aclop_input *input, aclop_choice *choice, aclop_stored *stored) {
    aclop_extent left = {0, input->size};
    while (left.size > 0 && !aclop_offers_are_over_limit(choice)) {
        aclop_stored array;
        ACLOP_TRY(take_array(input, &left, &array));
        char name[24];
        (void)snprintf(name, sizeof name, "%" PRId64, choice->offered);
        if (aclop_offer(choice, aclop_span_of(name))) {
            *stored = array;
        }
    }
    return aclop_conclude_choice(choice);
}

aclop_status aclop_locate_in_npz(const aclop_zip *zip, aclop_choice *choice, aclop_stored *stored) {
    aclop_zip_entry chosen = {0};
    for (aclop_zip_entry entry = {0}; aclop_zip_next(zip, &entry);) {
        aclop_span name = entry.name;
        if (aclop_cut_ending(&name, ".npy") && aclop_offer(choice, name)) {
            chosen = entry;
        }
    }
    ACLOP_TRY(aclop_conclude_choice(choice));
    aclop_extent left;
    ACLOP_TRY(aclop_zip_contents(zip, &chosen,
                                 "save it again with numpy.savez, not savez_compressed", &left));
    ACLOP_TRY(aclop_input_expect_checksum(zip->input, left, chosen.checksum));
    ACLOP_TRY(take_array(zip->input, &left, stored));
    return left.size == 0 ? ACLOP_OK
                          : ACLOP_FAIL(ACLOP_ERR_IO, "'%s' holds more than one array",
                                       aclop_show(chosen.name).chars);
}
