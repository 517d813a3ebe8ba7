/* The workers behind aclop_run_tasks. */
#ifndef ACLOP_ITERATE_POOL_H
#define ACLOP_ITERATE_POOL_H

#include "iterate/parallel.h"

/* With as many of that many threads as will start, the caller included. NULL without memory. */
aclop_pool *aclop_pool_start(int threads);

int aclop_pool_size(const aclop_pool *pool);

/* As aclop_run_tasks, for a team that has a pool. */
void aclop_pool_run(aclop_team team, int64_t task_count, aclop_task *task, void *context);

#endif
