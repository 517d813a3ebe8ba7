/* Appending text to a stream or to a buffer. */
#ifndef ACLOP_BASE_WRITER_H
#define ACLOP_BASE_WRITER_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stdio.h>

/* Give it a stream, or a buffer and its size, or neither just to measure. */
typedef struct aclop_writer {
    FILE *stream;
    char *buffer; /* always ends in a NUL once written to */
    size_t size;
    size_t length; /* of all the text so far; the buffer has it whole if this is below `size` */
    bool failed;   /* the stream refused some */
} aclop_writer;

/* As printf. Floats would follow the locale, so pass them as text from numeric/text.h. */
ACLOP_PRINTF(2, 3) void aclop_write(aclop_writer *writer, const char *format, ...);

#endif
