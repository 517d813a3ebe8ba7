/* GatherElements' indices: checking them, and narrowing them to positions along the axis. */
#ifndef ACLOP_OPS_GATHER_INDEX_H
#define ACLOP_OPS_GATHER_INDEX_H

#include "iterate/range.h"

#include <aclop/options.h>

/* On an axis this short a position takes 16 bits, which makes it cheap to keep and to load. */
static inline bool aclop_is_short_axis(aclop_range allowed) {
    return allowed.highest <= INT16_MAX;
}

/* Wraps count checked i32 or i64 indices on a short axis into u16 positions. */
void aclop_locate(aclop_range allowed, aclop_dtype dtype, const void *indices, int64_t count,
                  char *positions);

/* Checks a whole tensor. On a short axis, positions may be a line-aligned array to receive them
 * in row-major order; otherwise it is NULL. */
bool aclop_check_indices(aclop_range allowed, const aclop_tensor *index, char *positions,
                         const aclop_options *options);

#endif
