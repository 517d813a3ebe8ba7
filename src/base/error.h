/* Recording the message behind a failed status. */
#ifndef ACLOP_BASE_ERROR_H
#define ACLOP_BASE_ERROR_H

#include "platform/compiler.h"

#include <aclop/status.h>

#include <stddef.h>

ACLOP_PRINTF(1, 2) void aclop_record_cause(const char *format, ...);
void aclop_record_function(const char *function);

enum { ACLOP_ERROR_ROOM = 1600 };

typedef struct aclop_error {
    char text[ACLOP_ERROR_ROOM];
    size_t prefix_length;
} aclop_error;

/* A call that succeeds leaves the last error alone, so put these round attempts that may fail. */
void aclop_save_error(aclop_error *saved);
void aclop_restore_error(const aclop_error *saved);

/* `return ACLOP_FAIL(status, format, ...)` records the cause. The arguments must not point into
 * the last error. It is a macro so that analysers see which status comes back. */
#define ACLOP_FAIL(status, ...) (aclop_record_cause(__VA_ARGS__), (status))

/* Returns from the enclosing function if the call fails. */
#define ACLOP_TRY(call)                                                                            \
    do {                                                                                           \
        const aclop_status tried = (call);                                                         \
        if (tried != ACLOP_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Public functions end with `return aclop_finish(__func__, status)`, which puts their name before
 * the cause of a failure. When one calls another, the outer name replaces the inner. */
static inline aclop_status aclop_finish(const char *function, aclop_status status) {
    if (status != ACLOP_OK) {
        aclop_record_function(function);
    }
    return status;
}

static inline aclop_status aclop_require(const void *pointer, const char *argument) {
    return pointer ? ACLOP_OK : ACLOP_FAIL(ACLOP_ERR_PARAM, "%s is NULL", argument);
}

#endif
