/* The 2-norm of a tensor, with the same bits whatever its layout. */
#ifndef ACLOP_CORE_NORM_H
#define ACLOP_CORE_NORM_H

#include <aclop/tensor.h>

/* Of a checked float tensor. Needs the default float environment. */
double aclop_two_norm(const aclop_tensor *tensor, int threads);

#endif
