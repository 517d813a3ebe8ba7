/* What the driver and a kernel agree on. A kernel sees contiguous runs and cannot fail. */
#ifndef ACLOP_ITERATE_KERNEL_H
#define ACLOP_ITERATE_KERNEL_H

#include "numeric/scalar.h"

#include <aclop/call.h>

enum { ACLOP_BLOCK = 64 }; /* the most elements that a kernel computes at a time */

/* A kernel finishes an uneven run with a block that overlaps the one before. So the count is at
 * least ACLOP_BLOCK, and a multiple of it if out is also an input. */
typedef struct aclop_run {
    char *out;
    const char *inputs[ACLOP_MAX_INPUTS]; /* in the kernel's dtype, at any alignment */
    bool still[ACLOP_MAX_INPUTS];         /* the input is one block, all of one value */
    int64_t count;
    aclop_constant constant;
    bool stream; /* whole cache lines of out should bypass the cache */
} aclop_run;

/* One loop, compiled for each instruction set and indexed by aclop_isa_level. */
typedef void (*const *aclop_kernel)(const aclop_run *run);

#endif
