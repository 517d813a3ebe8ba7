/* The CRC-32 of zip archives. */
#ifndef ACLOP_IO_CHECKSUM_H
#define ACLOP_IO_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

enum { ACLOP_CHECKSUM_STEP = 16 };

typedef struct aclop_checksum {
    uint32_t value;                            /* of the bytes so far */
    uint32_t effect[ACLOP_CHECKSUM_STEP][256]; /* of a byte, with so many more after it */
} aclop_checksum;

void aclop_checksum_begin(aclop_checksum *sum);
void aclop_checksum_add(aclop_checksum *sum, const unsigned char *bytes, size_t size);

#endif
