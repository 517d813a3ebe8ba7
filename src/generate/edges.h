/* The values on which kernels most often go wrong. */
#ifndef ACLOP_GENERATE_EDGES_H
#define ACLOP_GENERATE_EDGES_H

#include <aclop/tensor.h>

/* Scatters them through a row-major tensor. One with room for them all gets each at least once. */
void aclop_scatter_edges(aclop_tensor *tensor, uint64_t random_state);

#endif
