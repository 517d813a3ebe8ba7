#include "iterate/parallel.h"

#include "platform/memory.h"
#include "tensor/layout.h"

aclop_team aclop_team_for(const aclop_options *options, int64_t elements,
                          int64_t bytes_per_element) {
    const int64_t allowed = options ? aclop_min(options->threads, ACLOP_MAX_WORKERS) : 1;
    const int64_t worthwhile = elements / (aclop_thresholds.thread_bytes / bytes_per_element + 1);
    return (aclop_team){(int)aclop_max(1, aclop_min(worthwhile, allowed))};
}

#ifdef ACLOP_HAVE_THREADS
#include <stdatomic.h>
#include <threads.h>

/* Workers claim tasks one by one, so a thread that starts late holds nobody up. */
typedef struct queue {
    aclop_task *task;
    void *context;
    int64_t task_count;
    atomic_llong next_task;
    atomic_int next_worker;
} queue;

static int work(void *shared) {
    queue *tasks = shared;
    const int worker = atomic_fetch_add(&tasks->next_worker, 1);
    for (int64_t task; (task = atomic_fetch_add(&tasks->next_task, 1)) < tasks->task_count;) {
        tasks->task(tasks->context, task, worker);
    }
    return 0;
}

static void share(int workers, queue *tasks) {
    thrd_t threads[ACLOP_MAX_WORKERS];
    int started = 0;
    while (started < workers - 1 && thrd_create(&threads[started], work, tasks) == thrd_success) {
        started++;
    }
    (void)work(tasks);
    while (started > 0) {
        (void)thrd_join(threads[--started], NULL);
    }
}
#endif

void aclop_run_tasks(aclop_team team, int64_t task_count, aclop_task *task, void *context) {
#ifdef ACLOP_HAVE_THREADS
    if (team.workers > 1 && task_count > 1) {
        share((int)aclop_min(team.workers, task_count), &(queue){task, context, task_count, 0, 0});
        return;
    }
#endif
    (void)team;
    for (int64_t i = 0; i < task_count; i++) {
        task(context, i, 0);
    }
}
