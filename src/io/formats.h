/* The two file formats' readers. */
#ifndef ACLOP_IO_FORMATS_H
#define ACLOP_IO_FORMATS_H

#include "io/stream.h"

/* Whether the file starts as a .npy file does, or as a zip archive does. */
bool aclop_is_npy(const aclop_input *input);
bool aclop_is_zip(const aclop_input *input);

aclop_status aclop_read_npy(aclop_input *input, aclop_tensor *result);
aclop_status aclop_read_raw(aclop_input *input, aclop_dtype dtype, int rank, const int64_t *shape,
                            aclop_tensor *result);

#endif
