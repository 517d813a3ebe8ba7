/* The zip archives that NumPy and PyTorch write: uncompressed, and perhaps with 64-bit sizes. */
#ifndef ACLOP_IO_ZIP_H
#define ACLOP_IO_ZIP_H

#include "io/input.h"

typedef struct aclop_zip {
    aclop_input *input;
    aclop_extent where; /* of the directory, which follows the entries' contents */
    char *directory;
} aclop_zip;

typedef struct aclop_zip_entry {
    aclop_span name;
    const char *record; /* in the directory */
    int64_t next;       /* the offset there of the next record */
    uint32_t checksum;
} aclop_zip_entry;

/* Reads the directory and checks that its records are whole. Close it even if this fails. */
aclop_status aclop_zip_open(aclop_input *input, aclop_zip *zip);
void aclop_zip_close(aclop_zip *zip);

/* Steps to the next entry, or from {0} to the first. */
bool aclop_zip_next(const aclop_zip *zip, aclop_zip_entry *entry);

/* Where an entry's bytes lie. `remedy` says what to do if they are compressed. */
aclop_status aclop_zip_contents(const aclop_zip *zip, const aclop_zip_entry *entry,
                                const char *remedy, aclop_extent *contents);

#endif
