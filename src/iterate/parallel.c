#include "iterate/parallel.h"

#include "base/error.h"
#include "base/integers.h"
#include "iterate/pool.h"
#include "platform/memory.h"

#include <aclop/pool.h>

enum {
    LEAST_TASK = 1 << 16, /* elements, where a worker has several */
    MOST_TASKS_EACH = 8
};

static aclop_status pool_new(int threads, aclop_pool **pool) {
    ACLOP_TRY(aclop_require(pool, "pool"));
    if (threads < 1) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "threads is %d, but counts the calling thread and so is at least 1",
                          threads);
    }
    aclop_pool *started = aclop_pool_start(threads);
    if (!started) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for a pool of %d threads", threads);
    }
    *pool = started;
    return ACLOP_OK;
}

aclop_status aclop_pool_new(int threads, aclop_pool **pool) {
    return aclop_finish(__func__, pool_new(threads, pool));
}

aclop_team aclop_team_for(const aclop_options *options, int64_t elements,
                          int64_t bytes_per_element) {
    if (!options || (!options->pool && options->threads <= 1)) {
        return (aclop_team){.workers = 1};
    }
    const int size = options->pool ? aclop_pool_size(options->pool) : ACLOP_MAX_WORKERS;
    const int64_t allowed = options->threads > 0 ? aclop_min(options->threads, size) : size;
    const int64_t bytes =
        options->pool ? aclop_thresholds.pool_bytes : aclop_thresholds.thread_bytes;
    const int64_t worthwhile = elements / (bytes / bytes_per_element + 1);
    return (aclop_team){(int)aclop_max(1, aclop_min(worthwhile, allowed)), options->pool};
}

int64_t aclop_task_count(int64_t elements, int workers) {
    const int64_t each = aclop_min(elements / workers / LEAST_TASK, MOST_TASKS_EACH);
    return workers > 1 ? workers * aclop_max(each, 1) : 1;
}

void aclop_run_tasks(aclop_team team, int64_t task_count, aclop_task *task, void *context) {
    team.workers = (int)aclop_min(team.workers, task_count);
#ifdef ACLOP_HAVE_THREADS
    aclop_pool *own = team.workers > 1 && !team.pool ? aclop_pool_start(team.workers) : NULL;
    team.pool = own ? own : team.pool;
    if (team.workers > 1 && team.pool) {
        aclop_pool_run(team, task_count, task, context);
        aclop_pool_free(own);
        return;
    }
#endif
    for (int64_t i = 0; i < task_count; i++) {
        task(context, i, 0);
    }
}
