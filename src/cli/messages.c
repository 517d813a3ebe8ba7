#include "messages.h"

#include <stdarg.h>
#include <string.h>

/* A file name or a value must not break the line or drive the terminal. */
static void put_plainly(const char *text) {
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == 0x7F) {
            (void)fprintf(stderr, "\\x%02x", byte);
        } else {
            (void)fputc(byte, stderr);
        }
    }
}

static void put_line(char *const *files, int file_count, const char *message) {
    (void)fflush(stdout); /* so that a shared log keeps the order */
    (void)fputs("aclop: ", stderr);
    for (int i = 0; i < file_count; i++) {
        put_plainly(files[i]);
        (void)fputs(i + 1 < file_count ? ", " : ": ", stderr);
    }
    put_plainly(message);
    (void)fputc('\n', stderr);
}

void complain(const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    put_line(NULL, 0, message);
}

bool succeeded_on(char *const *files, int file_count, aclop_status status) {
    if (status != ACLOP_OK) {
        /* The C function's name, which comes first, means nothing on a command line. */
        const char *message = aclop_last_error();
        put_line(files, file_count, message + strcspn(message, " ") + 1);
    }
    return status == ACLOP_OK;
}

bool succeeded(aclop_status status) {
    return succeeded_on(NULL, 0, status);
}
