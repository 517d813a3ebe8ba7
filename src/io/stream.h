/* What reading and writing share: messages, paths and byte order. */
#ifndef ACLOP_IO_STREAM_H
#define ACLOP_IO_STREAM_H

#include "base/error.h"

#include <aclop/tensor.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Puts the path before the cause of a failure. Only the public calls do that. */
aclop_status aclop_blame_file(const char *path, aclop_status status);

/* Fails with "cannot <action>" and errno's reason. */
static inline aclop_status aclop_fail_errno(const char *action) {
    const int reason = errno;
    return ACLOP_FAIL(reason == ENOMEM ? ACLOP_ERR_MEMORY : ACLOP_ERR_IO, "cannot %s: %s", action,
                      strerror(reason));
}

static inline aclop_status aclop_fail_memory(const char *purpose) {
    return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for %s", purpose);
}

/* Bytes that a file holds, such as a tensor's name. No NUL need follow them. */
typedef struct aclop_span {
    const char *chars;
    size_t length;
} aclop_span;

static inline aclop_span aclop_span_of(const char *text) {
    return (aclop_span){text, strlen(text)};
}

static inline bool aclop_span_is(aclop_span span, const char *text) {
    return span.length == strlen(text) && memcmp(span.chars, text, span.length) == 0;
}

/* Takes the ending off the span, if it has that ending. */
bool aclop_cut_ending(aclop_span *span, const char *ending);

/* A span as it may stand in a message: cut short, and with no control characters. */
typedef struct aclop_shown {
    char chars[164];
} aclop_shown;
aclop_shown aclop_show(aclop_span span);

/* The length of the path up to its last slash, that included. */
size_t aclop_folder_length(const char *path);

/* An unsigned number of up to 8 bytes. */
uint64_t aclop_little_endian(const void *bytes, int size);

/* Turns count elements between the host's byte order and a file's, in place. */
void aclop_reorder_bytes(void *elements, size_t size, size_t count, bool big_endian_file);
bool aclop_host_is_big_endian(void);

#endif
