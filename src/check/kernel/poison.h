/* Filling a kernel's output with values that cannot pass, and finding those that it leaves. */
#ifndef ACLOP_CHECK_KERNEL_POISON_H
#define ACLOP_CHECK_KERNEL_POISON_H

#include <aclop/tensor.h>

/* The bits that most elements get. For floats it is a NaN that no arithmetic makes. */
uint64_t aclop_poison_bits(aclop_dtype dtype);

/* `out` is dense and holds the right results. Where the usual poison would be right, an element
 * gets another, and its byte of `exceptions` says so. */
void aclop_poison(const aclop_tensor *out, uint8_t *exceptions);

/* How many elements were left unwritten. */
int64_t aclop_count_poison(const aclop_tensor *out, const uint8_t *exceptions);

#endif
