/* The public calls that save, which pick the format. */
#include <aclop/file.h>

#include "io/npy_header.h"
#include "io/output.h"
#include "io/source.h"
#include "io/stream.h"
#include "platform/file_system.h"
#include "tensor/layout.h"

#include <stdlib.h>

static aclop_status save_as(bool npy, const char *path, const aclop_tensor *tensor, bool guarded) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_check_tensor(tensor, "tensor", &footprint));
    char header[ACLOP_NPY_HEADER_ROOM];
    const aclop_output output = {header, npy ? aclop_npy_format_header(tensor, header) : 0, tensor,
                                 guarded};
    return aclop_blame_file(path, aclop_write_output(path, &output));
}

/* Refuses the names under which a raw file would be taken for something else. */
static aclop_status check_name(const char *path) {
    if (strcmp(path, "-") == 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "not a name to save under; use /dev/stdout for raw elements, or ./-");
    }
    const char *rest = NULL;
    const aclop_format format = aclop_format_of_ending(path, &rest);
    if (format != ACLOP_NO_FORMAT && *rest) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "a name to save under takes no '%.100s'", rest);
    }
    return format > ACLOP_NPY ? ACLOP_FAIL(ACLOP_ERR_PARAM, "that format is only read; save as "
                                                            ".npy, or raw under another ending")
                              : ACLOP_OK;
}

static aclop_status save(const char *path, const aclop_tensor *tensor, bool guarded) {
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_blame_file(path, check_name(path)));
    return save_as(aclop_file_format_of(path) == ACLOP_FILE_NPY, path, tensor, guarded);
}

aclop_status aclop_save(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save(path, tensor, false));
}

aclop_status aclop_save_guarded(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save(path, tensor, true));
}

static aclop_status check_save(const char *path) {
    ACLOP_TRY(aclop_require(path, "path"));
    const aclop_status status = check_name(path);
    return aclop_blame_file(path, status ? status : aclop_try_output(path));
}

aclop_status aclop_check_save(const char *path) {
    return aclop_finish(__func__, check_save(path));
}

static aclop_status save_replaces(const char *path, const char *source, bool *replaces) {
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_require(source, "source"));
    ACLOP_TRY(aclop_require(replaces, "replaces"));
    char *file = malloc(strlen(source) + 1);
    if (!file) {
        return aclop_fail_memory("a copy of the path");
    }
    aclop_find_path(source, file);
    bool same = strcmp(path, source) == 0 || strcmp(path, file) == 0;
    const bool known = same || aclop_compare_places(path, file, &same);
    free(file);
    if (!known) {
        return aclop_fail_memory("a file name");
    }
    *replaces = same;
    return ACLOP_OK;
}

aclop_status aclop_save_replaces(const char *path, const char *source, bool *replaces) {
    return aclop_finish(__func__, save_replaces(path, source, replaces));
}

aclop_status aclop_save_npy(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save_as(true, path, tensor, false));
}

aclop_status aclop_save_raw(const char *path, const aclop_tensor *tensor) {
    return aclop_finish(__func__, save_as(false, path, tensor, false));
}
