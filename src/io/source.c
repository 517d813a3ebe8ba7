#include "io/source.h"

#include "base/error.h"
#include "base/scan.h"
#include "numeric/text.h"

#include <aclop/file.h>

#include <string.h>

aclop_file_format aclop_file_format_of(const char *path) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    if (!ending) {
        return ACLOP_FILE_UNKNOWN;
    }
    if (aclop_same_word(ending, ".bin") || aclop_same_word(ending, ".raw")) {
        return ACLOP_FILE_RAW;
    }
    return aclop_same_word(ending, ".npy") ? ACLOP_FILE_NPY : ACLOP_FILE_UNKNOWN;
}

static aclop_status shape_from_text(const char *text, int *rank, int64_t shape[ACLOP_MAX_RANK]) {
    ACLOP_TRY(aclop_require(text, "text"));
    ACLOP_TRY(aclop_require(rank, "rank"));
    ACLOP_TRY(aclop_require(shape, "shape"));
    int found = 0;
    int64_t extents[ACLOP_MAX_RANK];
    const char *at = text;
    const bool taken =
        aclop_take(&at, "scalar") || aclop_take_shape(&at, &found, extents) == ACLOP_OK;
    aclop_skip_spaces(&at);
    if (!taken || *at) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "'%.200s' is not a shape of up to %d extents, such as 2x3, 7 or scalar",
                          text, ACLOP_MAX_RANK);
    }
    *rank = found;
    memcpy(shape, extents, (size_t)found * sizeof *extents);
    return ACLOP_OK;
}

aclop_status aclop_shape_from_text(const char *text, int *rank, int64_t shape[ACLOP_MAX_RANK]) {
    return aclop_finish(__func__, shape_from_text(text, rank, shape));
}

/* Ends text at its last colon and returns what followed. NULL if that colon is part of the path:
 * there is a folder after it, or the text ends as a file's name does. */
static char *cut_field(char *text) {
    char *colon = strrchr(text, ':');
    if (!colon || strpbrk(colon, "/\\") || aclop_file_format_of(text) != ACLOP_FILE_UNKNOWN) {
        return NULL;
    }
    *colon = '\0';
    return colon + 1;
}

static void restore_field(char *field) {
    if (field) {
        field[-1] = ':';
    }
}

static bool is_dtype(const char *field) {
    aclop_dtype dtype;
    return field && aclop_dtype_from_name(field, &dtype) == ACLOP_OK;
}

aclop_status aclop_split_source(char *text, aclop_source *source) {
    *source = (aclop_source){0};
    char *last = cut_field(text);
    if (!last) {
        return ACLOP_OK;
    }
    char *before = cut_field(text);
    /* After a known ending the fields can be nothing else, so a mistyped one is an error. After
     * any other, they are fields only if a dtype is among them. */
    const bool known_ending = aclop_file_format_of(text) != ACLOP_FILE_UNKNOWN;
    if (before && (known_ending || is_dtype(before))) {
        source->has_dtype = source->has_shape = true;
        ACLOP_TRY(aclop_dtype_from_name(before, &source->dtype));
        return shape_from_text(last, &source->rank, source->shape);
    }
    restore_field(before);
    if (known_ending || is_dtype(last)) {
        source->has_dtype = true;
        return aclop_dtype_from_name(last, &source->dtype);
    }
    restore_field(last);
    return ACLOP_OK;
}
