#include "io/output.h"

#include "io/stream.h"
#include "iterate/cursor.h"
#include "numeric/dtype.h"
#include "platform/file_system.h"
#include "platform/signals.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum {
    COPIED_BYTES = 256 << 10, /* a piece that is put in order first, and so should stay in cache */
    DIRECT_BYTES = 4 << 20,   /* one that is not: how much is written before a signal is heeded */
    NAME_ROOM = sizeof "aclop-4294967295.tmp",
    NAMES_TRIED = 1000
};

static bool write_bytes(FILE *stream, const void *bytes, size_t size) {
    return size == 0 || fwrite(bytes, 1, size, stream) == size;
}

/* buffer is NULL if the elements can be written as they lie. */
static aclop_status write_pieces(FILE *stream, const aclop_output *output, void *buffer) {
    const aclop_tensor *tensor = output->tensor;
    const int64_t size = aclop_size_of(tensor->dtype);
    const int64_t count = aclop_count_of(tensor);
    const int64_t step = (buffer ? COPIED_BYTES : DIRECT_BYTES) / size;
    bool written = write_bytes(stream, output->header, output->header_size);
    for (int64_t first = 0; written && first < count; first += step) {
        if (output->guarded && aclop_signal_has_come()) {
            return ACLOP_FAIL(ACLOP_ERR_IO, "interrupted by a signal");
        }
        const int64_t length = aclop_min(step, count - first);
        const void *piece = buffer
                                ? aclop_read_elements(tensor, first, length, tensor->dtype, buffer)
                                : (const char *)tensor->data + first * size;
        if (buffer && aclop_host_is_big_endian()) {
            piece = memmove(buffer, piece, (size_t)(length * size));
            aclop_reorder_bytes(buffer, (size_t)size, (size_t)length, false);
        }
        written = write_bytes(stream, piece, (size_t)(length * size));
    }
    return written && fflush(stream) == 0 ? ACLOP_OK : aclop_fail_errno("write");
}

static aclop_status write_contents(FILE *stream, const aclop_output *output) {
    if (aclop_tensor_is_contiguous(output->tensor) && !aclop_host_is_big_endian()) {
        return write_pieces(stream, output, NULL);
    }
    void *buffer = malloc(COPIED_BYTES);
    const aclop_status status =
        buffer ? write_pieces(stream, output, buffer) : aclop_fail_memory("the elements in order");
    free(buffer);
    return status;
}

static aclop_status close_after(FILE *stream, aclop_status status) {
    return fclose(stream) == 0 || status != ACLOP_OK ? status : aclop_fail_errno("write");
}

/* The new contents, on their way to the target. */
typedef struct draft_file {
    const char *target;
    FILE *stream;
    char *path;    /* in the target's folder */
    size_t folder; /* the length of that part */
    bool named;
} draft_file;

/* Names the stream, or creates it if there is none yet. Names that other writers hold, or that
 * killed ones left behind, are passed over; starting at a different one each time finds few. */
static aclop_status take_name(draft_file *draft) {
    uint32_t number = (uint32_t)((uintptr_t)draft / 16 + (uintptr_t)time(NULL) * 0x9E3779B9U);
    for (int tried = 0; tried < NAMES_TRIED; tried++, number++) {
        (void)snprintf(draft->path + draft->folder, NAME_ROOM, "aclop-%" PRIu32 ".tmp", number);
        if (draft->stream) {
            draft->named = aclop_give_name(draft->stream, draft->path);
        } else {
            draft->stream = aclop_create_named(draft->path, draft->target);
            draft->named = draft->stream != NULL;
        }
        if (draft->named || errno != EEXIST) {
            break;
        }
    }
    return draft->named ? ACLOP_OK : aclop_fail_errno("create a file in its folder");
}

static aclop_status write_and_rename(draft_file *draft, const aclop_output *output) {
    const int64_t bytes = aclop_count_of(output->tensor) * aclop_size_of(output->tensor->dtype);
    draft->stream = aclop_create_unnamed(draft->folder ? draft->path : ".", draft->target,
                                         bytes + (int64_t)output->header_size);
    if (!draft->stream) {
        ACLOP_TRY(take_name(draft));
    }
    aclop_status status = write_contents(draft->stream, output);
    if (status == ACLOP_OK && !draft->named) {
        status = take_name(draft);
    }
    status = close_after(draft->stream, status);
    if (status == ACLOP_OK && !aclop_rename_over(draft->path, draft->target)) {
        status = aclop_fail_errno("put the new file in place");
    }
    if (status != ACLOP_OK && draft->named) {
        (void)remove(draft->path);
    }
    return status;
}

static aclop_status create_and_discard(draft_file *draft, const aclop_output *output) {
    (void)output;
    draft->stream = aclop_create_unnamed(draft->folder ? draft->path : ".", draft->target, 0);
    ACLOP_TRY(draft->stream ? ACLOP_OK : take_name(draft));
    (void)fclose(draft->stream);
    if (draft->named) {
        (void)remove(draft->path);
    }
    return ACLOP_OK;
}

static aclop_status with_draft(const char *target, const aclop_output *output,
                               aclop_status (*use)(draft_file *, const aclop_output *)) {
    draft_file draft = {.target = target, .folder = aclop_folder_length(target)};
    draft.path = calloc(draft.folder + NAME_ROOM, 1);
    if (!draft.path) {
        return aclop_fail_memory("a file name");
    }
    memcpy(draft.path, target, draft.folder);
    if (output->guarded) {
        aclop_hold_signals();
    }
    const aclop_status status = use(&draft, output);
    free(draft.path);
    if (output->guarded) {
        aclop_release_signals();
    }
    return status;
}

aclop_status aclop_write_output(const char *path, const aclop_output *output) {
    FILE *stream = NULL;
    char *target = NULL;
    if (!aclop_find_destination(path, &stream, &target)) {
        return aclop_fail_errno("open for writing");
    }
    const aclop_status status = stream ? close_after(stream, write_contents(stream, output))
                                       : with_draft(target, output, write_and_rename);
    free(target);
    return status;
}

aclop_status aclop_try_output(const char *path) {
    char *target = NULL;
    if (!aclop_find_destination(path, NULL, &target)) {
        return aclop_fail_errno("open for writing");
    }
    const aclop_status status =
        target ? with_draft(target, &(aclop_output){0}, create_and_discard) : ACLOP_OK;
    free(target);
    return status;
}
