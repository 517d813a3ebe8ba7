/* Which aclop this is, and which instruction set it runs on. */
#ifndef ACLOP_VERSION_H
#define ACLOP_VERSION_H

#include <aclop/export.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these headers. The build reads it from here. */
#define ACLOP_VERSION "0.2.0"

/* The version of the library that is linked. */
ACLOP_API const char *aclop_version(void);

/* "baseline", "avx2" or "avx512". The environment variable ACLOP_ISA, read once, caps it. */
ACLOP_API const char *aclop_isa(void);

#ifdef __cplusplus
}
#endif

#endif
