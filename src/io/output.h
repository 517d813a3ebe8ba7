/* Writing a file so that under its own name it is always whole, old or new. */
#ifndef ACLOP_IO_OUTPUT_H
#define ACLOP_IO_OUTPUT_H

#include <aclop/tensor.h>

typedef struct aclop_output {
    const void *header;
    size_t header_size;
    const aclop_tensor *tensor; /* checked; its elements follow, little-endian and row-major */
    bool guarded;               /* as in aclop_save_guarded */
} aclop_output;

aclop_status aclop_write_output(const char *path, const aclop_output *output);

/* Fails as aclop_write_output would before it writes, and leaves nothing behind. */
aclop_status aclop_try_output(const char *path);

#endif
