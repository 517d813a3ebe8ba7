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

const char *last_cause(void) {
    const char *message = aclop_last_error();
    return message + strcspn(message, " ") + 1;
}

bool succeeded_on(char *const *files, int file_count, aclop_status status) {
    if (status != ACLOP_OK) {
        put_line(files, file_count, last_cause());
    }
    return status == ACLOP_OK;
}

bool succeeded(aclop_status status) {
    return succeeded_on(NULL, 0, status);
}
