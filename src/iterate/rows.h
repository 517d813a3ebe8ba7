/* Feeding a kernel a row at a time, where every operand's rows can be used as they lie. */
#ifndef ACLOP_ITERATE_ROWS_H
#define ACLOP_ITERATE_ROWS_H

#include "iterate/feed.h"

/* As aclop_feed_kernel. False, with nothing done, if the plan does not suit. */
bool aclop_feed_rows(const aclop_job *job, const aclop_plan *plan, bool large);

#endif
