/* The start of a .npy file: a signature, a version, a length, and a Python dictionary that long. */
#ifndef ACLOP_IO_NPY_HEADER_H
#define ACLOP_IO_NPY_HEADER_H

#include "io/stream.h"

#define ACLOP_NPY_SIGNATURE "\x93NUMPY"

enum { ACLOP_NPY_VERSION_AT = 6, ACLOP_NPY_LENGTH_AT = 8, ACLOP_NPY_HEADER_ROOM = 330 };

typedef struct aclop_npy_header {
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    bool big_endian;
    bool column_major;
} aclop_npy_header;

/* Reads the dictionary: `length` bytes of text, which a NUL follows. */
aclop_status aclop_npy_parse_header(const char *text, size_t length, aclop_npy_header *header);

/* Writes all that NumPy would put before the tensor's elements, and returns its length. */
size_t aclop_npy_format_header(const aclop_tensor *tensor, char start[ACLOP_NPY_HEADER_ROOM]);

#endif
