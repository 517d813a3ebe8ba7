/* Running a kernel over whole tensors: the order of traversal, and threads. */
#ifndef ACLOP_ITERATE_DRIVER_H
#define ACLOP_ITERATE_DRIVER_H

#include "iterate/feed.h"

#include <aclop/options.h>

/* tensors[0] is the output, which is not empty, and the others broadcast to it. All are checked.
 * An input that overlaps the output is the same view. This cannot fail. */
void aclop_drive(const aclop_job *job, const aclop_tensor *const *tensors, int count,
                 const aclop_options *options);

#endif
