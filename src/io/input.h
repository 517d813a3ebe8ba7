/* Bytes to be read at any offset: those of a file, or of a stream, which is kept in memory. */
#ifndef ACLOP_IO_INPUT_H
#define ACLOP_IO_INPUT_H

#include "io/checksum.h"
#include "io/stream.h"

enum {
    ACLOP_HEAD_BYTES = 1024,
    ACLOP_LONGEST_INDEX = 100000000, /* bytes in what lists a file's tensors */
    ACLOP_MOST_ENTRIES = 1000000
};

/* A stretch of an input. */
typedef struct aclop_extent {
    int64_t offset, size;
} aclop_extent;

typedef struct aclop_input {
    FILE *stream;
    int64_t size;     /* of a stream, what has arrived */
    bool more;        /* a stream has not been read to its end */
    bool device;      /* or an empty file */
    int64_t position; /* in a file */
    char **chunks;    /* of a stream; NULL for a file */
    size_t chunk_count;
    aclop_checksum *checksum; /* see aclop_input_expect_checksum */
    aclop_extent unsummed;
    uint32_t wanted_checksum;
    char head[ACLOP_HEAD_BYTES]; /* how it starts, padded with zeros */
} aclop_input;

/* A NULL path is standard input. Close the input even if this fails. */
aclop_status aclop_input_open(const char *path, aclop_input *input);
void aclop_input_close(aclop_input *input);

/* Reads a stream to its end, or until more than `enough` bytes have come. A device such as
 * /dev/zero is refused if nothing is enough, which is INT64_MAX. */
aclop_status aclop_input_drain(aclop_input *input, int64_t enough);

/* These refuse bytes that are not there as "truncated", calling them `what`. */
aclop_status aclop_input_read(aclop_input *input, aclop_extent extent, const char *what,
                              void *bytes);
/* Gives them with a NUL after them, to be freed. It refuses more than ACLOP_LONGEST_INDEX. */
aclop_status aclop_input_read_text(aclop_input *input, aclop_extent extent, const char *what,
                                   char **text);

/* Lets a stream free what lies just before the offset. Nothing before it may be read again. */
void aclop_input_forget(aclop_input *input, int64_t offset);

/* If the extent comes to be read whole and in order, its last read fails unless the CRC-32 fits. */
aclop_status aclop_input_expect_checksum(aclop_input *input, aclop_extent extent, uint32_t wanted);

#endif
