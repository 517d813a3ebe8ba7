/* GatherElements' indices: checking them, and narrowing them to positions along the axis. */
#ifndef ACLOP_OPS_GATHER_INDEX_H
#define ACLOP_OPS_GATHER_INDEX_H

#include "ops/gather/walk.h"

/* Whether every index is allowed. On an axis of at most 2^15 elements, `positions` may be an array
 * to receive them, wrapped, as u16 in row-major order and without repeats. */
bool aclop_check_indices(const aclop_gathering *gathering, char *positions);

#endif
