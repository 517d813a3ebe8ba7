/* The 2-norm of a tensor, with the same bits whatever its layout. */
#ifndef ACLOP_OPS_SILENT_CHECK_NORM_H
#define ACLOP_OPS_SILENT_CHECK_NORM_H

#include <aclop/options.h>
#include <aclop/tensor.h>

/* Of a checked float tensor. Needs the default float environment. */
float aclop_two_norm(const aclop_tensor *tensor, const aclop_options *options);

#endif
