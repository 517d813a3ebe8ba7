/* The text at the start of a .npy file: a Python dictionary of descr, fortran_order and shape. */
#ifndef ACLOP_IO_NPY_HEADER_H
#define ACLOP_IO_NPY_HEADER_H

#include "io/stream.h"

/* Reads `length` bytes of text, which a NUL follows. */
aclop_status aclop_npy_parse_header(const char *text, size_t length, aclop_stored *stored);

enum { ACLOP_NPY_HEADER_ROOM = 320 };

/* Writes the dictionary as NumPy would, padded so that it ends on a multiple of 64 bytes when it
 * starts at `offset`. Returns its length. */
size_t aclop_npy_format_header(const aclop_tensor *tensor, size_t offset,
                               char text[ACLOP_NPY_HEADER_ROOM]);

#endif
