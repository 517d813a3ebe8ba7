/* Copying the elements of checked tensors. */
#ifndef ACLOP_ITERATE_COPY_H
#define ACLOP_ITERATE_COPY_H

#include <aclop/tensor.h>

/* source broadcasts to destination, and overlaps it only as the same view. Converting needs the
 * default float environment. This cannot fail. */
void aclop_copy_elements(const aclop_tensor *source, const aclop_tensor *destination);

#endif
