/* GatherElements' inner loops: the lookups for one box of the result.
 *
 * SOURCE walks self as RESULT is walked, but stands still along the gathered axis. So each result
 * element is the one at SOURCE + position * stride. */
#ifndef ACLOP_OPS_GATHER_FETCH_H
#define ACLOP_OPS_GATHER_FETCH_H

#include "iterate/plan.h"
#include "iterate/range.h"

/* The plan's operands. INDEX holds i32 or i64 indices, or u16 positions. All are checked. */
enum { ACLOP_GATHER_RESULT, ACLOP_GATHER_INDEX, ACLOP_GATHER_SOURCE, ACLOP_GATHER_OPERANDS };

typedef struct aclop_lookup {
    aclop_range allowed;
    int64_t stride; /* of the gathered axis, in bytes */
    bool prefetch;  /* the operands outgrow the cache */
    bool stream;    /* self and the result alone do */
} aclop_lookup;

/* Whether each row of the result is one row of self, long enough to copy as a whole. */
bool aclop_takes_whole_rows(const aclop_plan *plan);

void aclop_fetch_box(const aclop_plan *box, const aclop_lookup *lookup);

#endif
