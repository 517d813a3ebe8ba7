/* GatherElements' indices: checking them, and turning them into positions along the axis. */
#ifndef ACLOP_OPS_GATHER_INDEX_H
#define ACLOP_OPS_GATHER_INDEX_H

#include "core/range.h"

/* Positions are u16 where the axis is short enough, since they are then cheap to keep. */
static inline aclop_dtype aclop_position_dtype(aclop_range allowed) {
    return allowed.highest <= UINT16_MAX ? ACLOP_U16 : ACLOP_I64;
}

/* Wraps count indices of that dtype into positions. False if one is not allowed. */
bool aclop_locate(aclop_range allowed, aclop_dtype dtype, const void *indices, int64_t count,
                  void *positions);

/* The same for a whole tensor, in row-major order. With NULL positions, it only checks. */
bool aclop_locate_all(aclop_range allowed, const aclop_tensor *index, void *positions, int threads);

#endif
