/* What both file formats share: an input of known size, a safe output, and byte order. */
#ifndef ACLOP_IO_STREAM_H
#define ACLOP_IO_STREAM_H

#include "base/error.h"

#include <aclop/tensor.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Puts the path before the cause of a failure. The functions below leave that to their callers. */
aclop_status aclop_blame_file(const char *path, aclop_status status);

/* Fails with "cannot <action>" and errno's reason. */
static inline aclop_status aclop_fail_errno(const char *action) {
    const int reason = errno;
    return ACLOP_FAIL(reason == ENOMEM ? ACLOP_ERR_MEMORY : ACLOP_ERR_IO, "cannot %s: %s", action,
                      strerror(reason));
}

/* Turns count elements between the host's byte order and a file's, in place. */
void aclop_reorder_bytes(void *elements, size_t size, size_t count, bool big_endian_file);
bool aclop_host_is_big_endian(void);

typedef struct aclop_input {
    FILE *stream;
    int64_t remaining;     /* bytes not yet read */
    unsigned char head[8]; /* how the file starts, padded with zeros */
} aclop_input;

aclop_status aclop_input_open(const char *path, aclop_input *input);
void aclop_input_close(aclop_input *input);
aclop_status aclop_input_read(aclop_input *input, void *bytes, size_t size);

/* How a file holds a tensor. */
typedef struct aclop_stored {
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    bool big_endian;
    bool column_major;
} aclop_stored;

/* The bytes that its elements take, or a failure if no tensor could be so. */
aclop_status aclop_stored_size(const aclop_stored *stored, int64_t *bytes);

/* Reads the rest of the file, whose size the caller has checked, into a new row-major tensor. */
aclop_status aclop_input_read_tensor(aclop_input *input, const aclop_stored *stored,
                                     aclop_tensor *result);

/* Writes the header and then a checked tensor's elements, little-endian and row-major. */
aclop_status aclop_write_file(const char *path, const void *header, size_t header_size,
                              const aclop_tensor *tensor);

#endif
