/* The text that names a tensor in a file: PATH, PATH:DTYPE or PATH:DTYPE:SHAPE. */
#ifndef ACLOP_IO_SOURCE_H
#define ACLOP_IO_SOURCE_H

#include <aclop/tensor.h>

typedef struct aclop_source {
    bool has_dtype, has_shape;
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
} aclop_source;

/* Cuts the dtype and shape off text, which is left holding the path. It looks at no file. */
aclop_status aclop_split_source(char *text, aclop_source *source);

#endif
