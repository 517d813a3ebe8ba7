/* Sharing independent tasks among threads. */
#ifndef ACLOP_ITERATE_PARALLEL_H
#define ACLOP_ITERATE_PARALLEL_H

#include <aclop/options.h>

#include <stdint.h>

enum { ACLOP_MAX_WORKERS = 64 };

/* `worker` is below the worker count, and no two tasks run at once under the same one. */
typedef void aclop_task(void *context, int64_t task, int worker);

/* The threads that share one call's tasks. */
typedef struct aclop_team {
    int workers;      /* at least 1 */
    aclop_pool *pool; /* NULL: threads are started for the tasks, and end with them */
} aclop_team;

/* As many of the threads that checked options allow as are worth using to move that many bytes.
 * NULL options allow one. */
aclop_team aclop_team_for(const aclop_options *options, int64_t elements,
                          int64_t bytes_per_element);

/* How many equal tasks to cut that many elements into, so that the workers finish together. */
int64_t aclop_task_count(int64_t elements, int workers);

static inline int64_t aclop_task_length(int64_t elements, int workers) {
    return (elements - 1) / aclop_task_count(elements, workers) + 1;
}

/* Runs tasks [0, task_count). The calling thread works too, and does what is left by any thread
 * that is busy or cannot start. The other threads have the default float environment. */
void aclop_run_tasks(aclop_team team, int64_t task_count, aclop_task *task, void *context);

#endif
