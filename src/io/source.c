#include "io/source.h"

#include "base/ascii.h"
#include "base/integers.h"
#include "base/scan.h"
#include "io/stream.h"
#include "platform/file_system.h"

#include <aclop/file.h>

static const char marks[] = "#:[";

static const struct {
    const char *text;
    aclop_format format;
} endings[] = {{".bin", ACLOP_RAW},
               {".raw", ACLOP_RAW},
               {".npy", ACLOP_NPY},
               {".npz", ACLOP_ZIP},
               {".pt", ACLOP_ZIP},
               {".pth", ACLOP_ZIP},
               {".safetensors", ACLOP_SAFETENSORS}};

aclop_format aclop_format_of_ending(const char *text, const char **rest) {
    aclop_format found = ACLOP_NO_FORMAT;
    const char *name = text + aclop_folder_length(text);
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        for (int i = 0; i < ACLOP_COUNT_OF(endings); i++) {
            const char *after = aclop_after_prefix(dot, endings[i].text);
            if (after && strchr(marks, *after)) {
                found = endings[i].format;
                *rest = after;
            }
        }
    }
    return found;
}

aclop_file_format aclop_file_format_of(const char *path) {
    const char *rest = "";
    const aclop_format format = path ? aclop_format_of_ending(path, &rest) : ACLOP_NO_FORMAT;
    return *rest                 ? ACLOP_FILE_UNKNOWN
           : format == ACLOP_NPY ? ACLOP_FILE_NPY
           : format == ACLOP_RAW ? ACLOP_FILE_RAW
                                 : ACLOP_FILE_UNKNOWN;
}

void aclop_find_path(const char *text, char *path) {
    const size_t length = strlen(text);
    memcpy(path, text, length + 1);
    if (!strpbrk(text, marks)) {
        return;
    }
    /* Only a tensor's name can hold a slash or end as a file's does. */
    const char *rest = NULL;
    const size_t folder = aclop_folder_length(text);
    const size_t likely = aclop_format_of_ending(text, &rest) != ACLOP_NO_FORMAT
                              ? (size_t)(rest - text)
                              : folder + strcspn(text + folder, marks);
    for (size_t end = length; end > 0; end--) {
        if (text[end] == '#' || (end >= likely && strchr(marks, text[end]))) {
            path[end] = '\0';
            if (strcmp(path, "-") == 0 || aclop_path_exists(path)) {
                return;
            }
        }
    }
    memcpy(path, text, likely); /* for the message that it is missing */
    path[likely] = '\0';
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
                          "'%s' is not a shape of up to %d extents, such as 2x3, 7 or scalar",
                          aclop_show(aclop_span_of(text)).chars, ACLOP_MAX_RANK);
    }
    *rank = found;
    memcpy(shape, extents, (size_t)found * sizeof *extents);
    return ACLOP_OK;
}

aclop_status aclop_shape_from_text(const char *text, int *rank, int64_t shape[ACLOP_MAX_RANK]) {
    return aclop_finish(__func__, shape_from_text(text, rank, shape));
}

/* Takes a colon and `length` more characters. A field too long to show is too long to be right. */
static aclop_shown take_field(const char **at, size_t length) {
    const aclop_span field = {*at + 1, length};
    *at += 1 + length;
    return aclop_show(field);
}

aclop_status aclop_parse_suffix(const char *text, aclop_suffix *suffix) {
    *suffix = (aclop_suffix){.has_dtype = *text == ':'};
    if (suffix->has_dtype) {
        const aclop_shown dtype = take_field(&text, strcspn(text + 1, ":["));
        ACLOP_TRY(aclop_dtype_from_name(dtype.chars, &suffix->dtype));
        suffix->has_shape = *text == ':';
    }
    if (suffix->has_shape) {
        const size_t opening = strspn(text + 1, " ["); /* a shape may be in brackets too */
        const aclop_shown shape = take_field(&text, opening + strcspn(text + 1 + opening, "["));
        ACLOP_TRY(shape_from_text(shape.chars, &suffix->rank, suffix->shape));
    }
    suffix->slices = text;
    return ACLOP_OK;
}
