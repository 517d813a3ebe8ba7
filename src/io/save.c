/* Writing a file so that a failure loses nothing. */
#include "io/stream.h"

#include "base/error.h"
#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/file_system.h"
#include "tensor/layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 256 << 10, WORTH_RESERVING = 1 << 20, TEMPORARY_NAMES = 100000 };

typedef struct contents {
    const void *header;
    size_t header_size;
    const aclop_tensor *tensor;
    void *buffer; /* PIECE_BYTES, or NULL if the elements can be written as they lie */
} contents;

static aclop_status out_of_memory(size_t bytes) {
    return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory allocating %d bytes", (int)bytes);
}

static bool write_bytes(FILE *stream, const void *bytes, size_t size) {
    return size == 0 || fwrite(bytes, 1, size, stream) == size;
}

static bool write_elements(FILE *stream, const aclop_tensor *tensor, void *buffer) {
    const size_t size = aclop_dtype_size(tensor->dtype);
    const int64_t count = aclop_tensor_count(tensor);
    if (!buffer) {
        return write_bytes(stream, tensor->data, (size_t)count * size);
    }
    const int64_t step = PIECE_BYTES / (int64_t)size;
    for (int64_t first = 0; first < count; first += step) {
        const int64_t length = aclop_min(step, count - first);
        const void *piece = aclop_read_elements(tensor, first, length, tensor->dtype, buffer);
        if (piece != buffer) {
            memcpy(buffer, piece, (size_t)length * size);
        }
        aclop_reorder_bytes(buffer, size, (size_t)length, false);
        if (!write_bytes(stream, buffer, (size_t)length * size)) {
            return false;
        }
    }
    return true;
}

static aclop_status write_and_close(FILE *stream, const contents *file) {
    const int64_t bytes = aclop_tensor_count(file->tensor) * aclop_size_of(file->tensor->dtype);
    if (bytes >= WORTH_RESERVING) {
        aclop_reserve_space(stream, bytes + (int64_t)file->header_size);
    }
    errno = 0;
    if (!write_bytes(stream, file->header, file->header_size) ||
        !write_elements(stream, file->tensor, file->buffer)) {
        const aclop_status status = aclop_fail_errno("write");
        (void)fclose(stream);
        return status;
    }
    return fclose(stream) == 0 ? ACLOP_OK : aclop_fail_errno("write");
}

/* Creates a file in the folder of `beside`. Names that other writers hold, or that killed ones
 * left behind, are passed over. */
static FILE *create_temporary(const char *beside, char *name, size_t name_size) {
    size_t folder = strlen(beside);
    while (folder > 0 && beside[folder - 1] != '/' && beside[folder - 1] != '\\') {
        folder--;
    }
    for (int attempt = 0; attempt < TEMPORARY_NAMES; attempt++) {
        (void)snprintf(name, name_size, "%.*saclop-%d.tmp", (int)folder, beside, attempt);
        FILE *stream = fopen(name, "wbx");
        if (stream || errno != EEXIST) {
            return stream;
        }
    }
    return NULL;
}

static aclop_status write_and_rename(const char *target, char *temporary, size_t temporary_size,
                                     const contents *file) {
    FILE *stream = create_temporary(target, temporary, temporary_size);
    if (!stream) {
        return aclop_fail_errno("create a temporary file beside it");
    }
    aclop_copy_permissions(target, temporary);
    aclop_status status = write_and_close(stream, file);
    if (status == ACLOP_OK && !aclop_rename_over(temporary, target)) {
        status = aclop_fail_errno("replace it");
    }
    if (status != ACLOP_OK) {
        (void)remove(temporary);
    }
    return status;
}

static aclop_status replace(const char *path, const contents *file) {
    char *resolved = NULL;
    if (!aclop_follow_links(path, &resolved)) {
        return aclop_fail_errno("follow its path");
    }
    const char *target = resolved ? resolved : path;
    const size_t temporary_size = strlen(target) + sizeof "aclop-99999.tmp";
    char *temporary = malloc(temporary_size);
    const aclop_status status = temporary
                                    ? write_and_rename(target, temporary, temporary_size, file)
                                    : out_of_memory(temporary_size);
    free(temporary);
    free(resolved);
    return status;
}

/* Only a file that holds something is replaced. An empty file, a pipe or a device has nothing to
 * lose and is written directly, which also keeps a rename from ever landing on /dev/null. */
static aclop_status write_existing(const char *path, const contents *file) {
    FILE *stream = fopen(path, "ab");
    if (!stream) {
        return aclop_fail_errno("open for writing");
    }
    const bool seekable = fseek(stream, 0, SEEK_END) == 0;
    if (seekable && ftell(stream) != 0) {
        (void)fclose(stream);
        return replace(path, file);
    }
    const aclop_status status = write_and_close(stream, file);
    FILE *emptied = status != ACLOP_OK && seekable ? fopen(path, "wb") : NULL;
    if (emptied) {
        (void)fclose(emptied);
    }
    return status;
}

static aclop_status write_contents(const char *path, const contents *file) {
    FILE *created = fopen(path, "wbx");
    if (!created) {
        return errno == EEXIST ? write_existing(path, file) : aclop_fail_errno("create");
    }
    const aclop_status status = write_and_close(created, file);
    if (status != ACLOP_OK) {
        (void)remove(path);
    }
    return status;
}

aclop_status aclop_write_file(const char *path, const void *header, size_t header_size,
                              const aclop_tensor *tensor) {
    contents file = {header, header_size, tensor, NULL};
    if (aclop_host_is_big_endian() || !aclop_tensor_is_contiguous(tensor)) {
        file.buffer = malloc(PIECE_BYTES);
        if (!file.buffer) {
            return out_of_memory(PIECE_BYTES);
        }
    }
    const aclop_status status = write_contents(path, &file);
    free(file.buffer);
    return status;
}
