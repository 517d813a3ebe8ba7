#include "base/writer.h"

#include <stdarg.h>

void aclop_write(aclop_writer *writer, const char *format, ...) {
    const size_t room = writer->length < writer->size ? writer->size - writer->length : 0;
    char *end = room > 0 ? writer->buffer + writer->length : NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = writer->stream ? vfprintf(writer->stream, format, arguments)
                                      : vsnprintf(end, room, format, arguments);
    va_end(arguments);
    writer->failed |= length < 0;
    writer->length += length < 0 ? 0 : (size_t)length;
}
