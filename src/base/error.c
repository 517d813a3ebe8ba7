#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FUNCTION_ROOM = 64, CAUSE_ROOM = ACLOP_ERROR_ROOM - FUNCTION_ROOM };

/* The cause always starts at FUNCTION_ROOM, and the function's name ends just before it. */
static _Thread_local aclop_error last_error;

void aclop_save_error(aclop_error *saved) {
    *saved = last_error;
}

void aclop_restore_error(const aclop_error *saved) {
    last_error = *saved;
}

void aclop_record_cause(const char *format, ...) {
    char *cause = last_error.text + FUNCTION_ROOM;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, CAUSE_ROOM, format, arguments);
    va_end(arguments);
    last_error.prefix_length = 0;
}

void aclop_record_function(const char *function) {
    char prefix[FUNCTION_ROOM];
    (void)snprintf(prefix, sizeof prefix, "%s: ", function);
    last_error.prefix_length = strlen(prefix);
    memcpy(last_error.text + FUNCTION_ROOM - last_error.prefix_length, prefix,
           last_error.prefix_length);
}

const char *aclop_last_error(void) {
    return last_error.text + FUNCTION_ROOM - last_error.prefix_length;
}

const char *aclop_status_name(aclop_status status) {
    static const char *const names[] = {"ACLOP_OK",          "ACLOP_ERR_PARAM",  "ACLOP_ERR_TYPE",
                                        "ACLOP_ERR_SHAPE",   "ACLOP_ERR_VALUE",  "ACLOP_ERR_INDEX",
                                        "ACLOP_ERR_OVERLAP", "ACLOP_ERR_MEMORY", "ACLOP_ERR_IO"};
    return (unsigned)status <= ACLOP_ERR_IO ? names[status] : "unknown";
}
