/* Feeding a kernel: turning a plan's operands into contiguous runs of whole blocks. */
#ifndef ACLOP_ITERATE_FEED_H
#define ACLOP_ITERATE_FEED_H

#include "iterate/kernel.h"
#include "iterate/plan.h"

typedef struct aclop_job {
    aclop_kernel kernel;
    aclop_dtype dtype; /* the kernel's; operands of another are converted on the way */
    aclop_constant constant;
} aclop_job;

/* Runs the job over the plan, whose operand 0 is the output. `large` says that the whole call
 * outgrows the cache. */
void aclop_feed_kernel(const aclop_job *job, const aclop_plan *plan, bool large);

#endif
