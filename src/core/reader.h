/* Reading any tensor as a flat sequence, for work whose order matters. */
#ifndef ACLOP_CORE_READER_H
#define ACLOP_CORE_READER_H

#include <aclop/tensor.h>

/* Elements [first, first + count) of a checked tensor in row-major order, converted to dtype as
 * aclop_convert does. Returns them where they lie if they are already so, at any alignment, and
 * otherwise in buffer, which has room for them. Converting needs the default float environment. */
const void *aclop_read_elements(const aclop_tensor *tensor, int64_t first, int64_t count,
                                aclop_dtype dtype, void *buffer);

#endif
