/* The text that names a tensor in a file: FILE[#NAME][:DTYPE[:SHAPE]][[SLICES]]. */
#ifndef ACLOP_IO_SOURCE_H
#define ACLOP_IO_SOURCE_H

#include <aclop/tensor.h>

/* Those after ACLOP_NPY are only read. */
typedef enum aclop_format {
    ACLOP_NO_FORMAT,
    ACLOP_RAW,
    ACLOP_NPY,
    ACLOP_ZIP, /* .npz and .pt */
    ACLOP_SAFETENSORS
} aclop_format;

/* What a known ending in the text says, and in *rest what follows it: nothing, if the text has such
 * an ending, or else '#', ':' or '[' and more. */
aclop_format aclop_format_of_ending(const char *text, const char **rest);

/* Copies the FILE part of text to path, which has room for all the text. It is the longest part
 * that exists, so a file's own name may hold any character. */
void aclop_find_path(const char *text, char *path);

/* What follows the name. */
typedef struct aclop_suffix {
    bool has_dtype, has_shape;
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    const char *slices; /* not yet checked; "" if there are none */
} aclop_suffix;

aclop_status aclop_parse_suffix(const char *text, aclop_suffix *suffix);

#endif
