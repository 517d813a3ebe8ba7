/* How calls report failure. A call that fails changes no tensor. */
#ifndef ACLOP_STATUS_H
#define ACLOP_STATUS_H

#include <aclop/export.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclop_status {
    ACLOP_OK = 0,
    ACLOP_ERR_PARAM, /* null pointer; bad rank, extent, dim, name, enum or option; size overflow */
    ACLOP_ERR_TYPE,  /* a dtype that the call does not take */
    ACLOP_ERR_SHAPE, /* shapes that do not go together */
    ACLOP_ERR_VALUE, /* a number that does not fit */
    ACLOP_ERR_INDEX, /* an index or coordinate out of range */
    ACLOP_ERR_OVERLAP, /* written elements that share memory */
    ACLOP_ERR_MEMORY,  /* an allocation failed */
    ACLOP_ERR_IO       /* a file could not be read or written */
} aclop_status;

/* This thread's last failure as a sentence, "function: cause", or "" if there has been none.
 * The text stays valid until this thread's next failure. */
ACLOP_API const char *aclop_last_error(void);

/* The enumerator's name, such as "ACLOP_ERR_SHAPE", or "unknown". */
ACLOP_API const char *aclop_status_name(aclop_status status);

#ifdef __cplusplus
}
#endif

#endif
