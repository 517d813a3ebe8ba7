#include "io/input.h"

#include "base/integers.h"
#include "platform/file_system.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 20 };
static const int64_t longest_stream = INT64_C(16) << 30;

static aclop_status receive_chunk(aclop_input *input) {
    const size_t count = input->chunk_count;
    if ((count & (count - 1)) == 0) { /* the list is full at each power of two */
        char **longer = realloc(input->chunks, (count ? 2 * count : 1) * sizeof *longer);
        if (!longer) {
            return aclop_fail_memory("the stream");
        }
        input->chunks = longer;
    }
    char *chunk = malloc(CHUNK_BYTES);
    if (!chunk) {
        return aclop_fail_memory("the stream");
    }
    input->chunks[input->chunk_count++] = chunk;
    const size_t got = fread(chunk, 1, CHUNK_BYTES, input->stream);
    input->size += (int64_t)got;
    input->more = got == CHUNK_BYTES;
    return ferror(input->stream) ? aclop_fail_errno("read") : ACLOP_OK;
}

aclop_status aclop_input_drain(aclop_input *input, int64_t enough) {
    while (input->more && input->size <= enough) {
        if (input->device && input->size > 0 && enough == INT64_MAX) {
            return ACLOP_FAIL(ACLOP_ERR_IO,
                              "cannot tell its size: it is a device, and may not end");
        }
        if (input->size > longest_stream) {
            return ACLOP_FAIL(ACLOP_ERR_IO, "the limit for a stream is 16 GiB; save it to a file");
        }
        ACLOP_TRY(receive_chunk(input));
    }
    return ACLOP_OK;
}

aclop_status aclop_input_open(const char *path, aclop_input *input) {
    *input = (aclop_input){.stream = path ? aclop_open_to_read(path) : aclop_binary_stdin()};
    if (!input->stream) {
        return aclop_fail_errno("open");
    }
    if (feof(input->stream)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "standard input has already been read to its end");
    }
    const int64_t size = aclop_file_size(input->stream);
    input->more = size <= 0;
    input->device = size == 0;
    input->size = aclop_max(size, 0);
    ACLOP_TRY(aclop_input_drain(input, 0));
    const aclop_extent head = {0, aclop_min(input->size, ACLOP_HEAD_BYTES)};
    return aclop_input_read(input, head, "its start", input->head);
}

void aclop_input_close(aclop_input *input) {
    if (input->stream && input->stream != stdin) {
        (void)fclose(input->stream);
    } else if (input->stream && !input->chunks && aclop_seek(stdin, input->size)) {
        (void)getc(stdin); /* a file on standard input is used up, as a pipe would be */
    }
    for (size_t i = 0; input->chunks && i < input->chunk_count; i++) {
        free(input->chunks[i]);
    }
    free(input->chunks);
    free(input->checksum);
}

static aclop_status require_bytes(const aclop_input *input, aclop_extent extent, const char *what) {
    if (extent.offset < 0 || extent.size < 0 || extent.size > input->size - extent.offset) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "truncated: %s needs %" PRIu64 " bytes from offset %" PRIu64
                          ", but the file has %" PRId64,
                          what, (uint64_t)extent.size, (uint64_t)extent.offset, input->size);
    }
    return ACLOP_OK;
}

static void read_chunks(const aclop_input *input, aclop_extent extent, char *bytes) {
    for (int64_t done = 0, length; done < extent.size; done += length) {
        const int64_t at = extent.offset + done;
        length = aclop_min(extent.size - done, CHUNK_BYTES - at % CHUNK_BYTES);
        memcpy(bytes + done, input->chunks[at / CHUNK_BYTES] + at % CHUNK_BYTES, (size_t)length);
    }
}

static aclop_status read_file(aclop_input *input, aclop_extent extent, void *bytes) {
    if (extent.offset != input->position && !aclop_seek(input->stream, extent.offset)) {
        return aclop_fail_errno("seek");
    }
    input->position = extent.offset + extent.size;
    if (fread(bytes, 1, (size_t)extent.size, input->stream) == (size_t)extent.size) {
        return ACLOP_OK;
    }
    if (ferror(input->stream)) {
        return aclop_fail_errno("read");
    }
    return ACLOP_FAIL(ACLOP_ERR_IO, "it ends before the size that it had when opened");
}

static aclop_status add_to_checksum(aclop_input *input, aclop_extent extent,
                                    const unsigned char *bytes) {
    aclop_extent *left = &input->unsummed;
    const int64_t summed = left->offset - extent.offset;
    const int64_t fresh = aclop_min(extent.size - summed, left->size);
    if (summed < 0 || fresh <= 0) {
        return ACLOP_OK;
    }
    aclop_checksum_add(input->checksum, bytes + summed, (size_t)fresh);
    *left = (aclop_extent){left->offset + fresh, left->size - fresh};
    return left->size > 0 || input->checksum->value == input->wanted_checksum
               ? ACLOP_OK
               : ACLOP_FAIL(ACLOP_ERR_IO, "damaged: the array does not match its checksum");
}

aclop_status aclop_input_read(aclop_input *input, aclop_extent extent, const char *what,
                              void *bytes) {
    ACLOP_TRY(require_bytes(input, extent, what));
    if (input->chunks) {
        read_chunks(input, extent, bytes);
    } else {
        ACLOP_TRY(read_file(input, extent, bytes));
    }
    return add_to_checksum(input, extent, bytes);
}

aclop_status aclop_input_read_text(aclop_input *input, aclop_extent extent, const char *what,
                                   char **text) {
    if ((uint64_t)extent.size > ACLOP_LONGEST_INDEX) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "%s claims %" PRIu64 " bytes; the limit is 100 MB", what,
                          (uint64_t)extent.size);
    }
    ACLOP_TRY(require_bytes(input, extent, what));
    char *bytes = malloc((size_t)extent.size + 1);
    if (!bytes) {
        return aclop_fail_memory(what);
    }
    bytes[extent.size] = '\0';
    const aclop_status status = aclop_input_read(input, extent, what, bytes);
    if (status != ACLOP_OK) {
        free(bytes);
        return status;
    }
    *text = bytes;
    return ACLOP_OK;
}

void aclop_input_forget(aclop_input *input, int64_t offset) {
    if (input->chunks && offset >= CHUNK_BYTES) {
        char **chunk = &input->chunks[offset / CHUNK_BYTES - 1];
        free(*chunk);
        *chunk = NULL;
    }
}

aclop_status aclop_input_expect_checksum(aclop_input *input, aclop_extent extent, uint32_t wanted) {
    input->checksum = malloc(sizeof *input->checksum);
    if (!input->checksum) {
        return aclop_fail_memory("a checksum");
    }
    aclop_checksum_begin(input->checksum);
    input->unsummed = extent;
    input->wanted_checksum = wanted;
    return ACLOP_OK;
}
