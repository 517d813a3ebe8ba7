/* A caller borrows the workers that are free, and offers each a share of the tasks. The same call
 * gives the same worker the same share, whose data is then still in that core's cache. Whoever
 * finishes a share goes on to the others', and the caller withdraws any offer not yet accepted. So
 * it never waits for a worker that has not begun. */
#include "iterate/pool.h"

#include "base/integers.h"
#include "platform/memory.h"

#include <aclop/pool.h>

#include <stdlib.h>

#ifdef ACLOP_HAVE_THREADS
#include "platform/float_env.h"
#include "platform/waiting.h"

#include <stdatomic.h>
#include <threads.h>
#include <time.h>

enum { SPINS_PER_YIELD = 256, WAKEFUL_NANOSECONDS = 400000 };

enum state { IDLE, OFFERED, WORKING, STOPPED };

/* One cache line, which is all that passes between the cores to start a worker or to finish. */
typedef struct share {
    _Alignas(ACLOP_LINE) atomic_int state;
    int number;
    bool helps; /* goes on to the other shares */
    aclop_task *task;
    void *context;
    atomic_llong next_task;
    int64_t end;
    struct share *neighbour; /* a call's shares form a ring */
} share;

typedef struct worker {
    share share;         /* first, so that a share leads to its worker */
    atomic_int borrowed; /* not bool: on RISC-V, exchanging a byte needs libatomic */
    atomic_int asleep;
    mtx_t lock;
    cnd_t alarm;
    thrd_t thread;
} worker;

struct aclop_pool {
    long process;
    int worker_count;
    worker *workers; /* in the same allocation */
};

static void do_tasks(share *own) {
    share *from = own;
    do {
        for (int64_t task; from->next_task < from->end && (task = from->next_task++) < from->end;) {
            own->task(own->context, task, own->number);
        }
        from = from->neighbour;
    } while (from != own && own->helps);
}

/* Waits a moment. The awaited thread may need this very core, so it is given up at the end. */
static bool leaves_state(share *watched, int state) {
    for (int i = 0; i < SPINS_PER_YIELD; i++) {
        if (watched->state != state) {
            return true;
        }
        aclop_pause();
    }
    thrd_yield();
    return false;
}

static uint64_t nanoseconds(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The worker sets `asleep` and then reads the state; a caller does the reverse. So one sees the
 * other. If the clock is set meanwhile, the worker only sleeps sooner. */
static void await_call(worker *self) {
    const uint64_t start = nanoseconds();
    while (nanoseconds() - start < WAKEFUL_NANOSECONDS) {
        if (leaves_state(&self->share, IDLE)) {
            return;
        }
    }
    (void)mtx_lock(&self->lock);
    self->asleep = true;
    while (self->share.state == IDLE && self->asleep) {
        (void)cnd_wait(&self->alarm, &self->lock);
    }
    self->asleep = false;
    (void)mtx_unlock(&self->lock);
}

static int serve(void *argument) {
    worker *self = argument;
    aclop_float_env inherited;
    aclop_float_env_enter(&inherited);
    for (int state = IDLE; state != STOPPED;) {
        await_call(self);
        state = OFFERED;
        if (atomic_compare_exchange_strong(&self->share.state, &state, WORKING)) {
            do_tasks(&self->share);
            self->share.state = IDLE;
        }
    }
    return 0;
}

/* A forked child has nobody to wake, and its copy of the lock may be held for ever. */
static void call_worker(const aclop_pool *pool, worker *called, int state) {
    called->share.state = state;
    if (called->asleep && atomic_exchange(&called->asleep, false) &&
        pool->process == aclop_process_id()) {
        (void)mtx_lock(&called->lock);
        (void)mtx_unlock(&called->lock);
        (void)cnd_signal(&called->alarm);
    }
}

static void await_worker(share *offered) {
    int state = OFFERED;
    if (offered->state != IDLE && !atomic_compare_exchange_strong(&offered->state, &state, IDLE)) {
        while (!leaves_state(offered, WORKING)) {
        }
    }
}

void aclop_pool_run(aclop_team team, int64_t task_count, aclop_task *task, void *context) {
    share own;
    share *shares[ACLOP_MAX_WORKERS];
    shares[0] = &own;
    int count = 1;
    for (int i = 0; i < team.pool->worker_count && count < team.workers; i++) {
        if (!atomic_exchange(&team.pool->workers[i].borrowed, true)) {
            shares[count++] = &team.pool->workers[i].share;
        }
    }
    for (int i = 0; i < count; i++) {
        shares[i]->number = i;
        /* Where each has one task, a worker would look in vain, and looking takes a while. */
        shares[i]->helps = i == 0 || task_count > count;
        shares[i]->task = task;
        shares[i]->context = context;
        atomic_store_explicit(&shares[i]->next_task, task_count * i / count, memory_order_relaxed);
        shares[i]->end = task_count * (i + 1) / count;
        shares[i]->neighbour = shares[(i + 1) % count];
    }
    for (int i = 1; i < count; i++) {
        call_worker(team.pool, (worker *)shares[i], OFFERED);
    }
    do_tasks(&own);
    for (int i = 1; i < count; i++) {
        await_worker(shares[i]);
    }
    for (int i = 1; i < count; i++) { /* only now, since any worker may visit any share */
        ((worker *)shares[i])->borrowed = false;
    }
}

static bool start_worker(worker *started) {
    atomic_init(&started->share.state, IDLE);
    atomic_init(&started->share.next_task, 0);
    atomic_init(&started->borrowed, false);
    atomic_init(&started->asleep, false);
    if (mtx_init(&started->lock, mtx_plain) != thrd_success) {
        return false;
    }
    if (cnd_init(&started->alarm) == thrd_success) {
        if (thrd_create(&started->thread, serve, started) == thrd_success) {
            return true;
        }
        cnd_destroy(&started->alarm);
    }
    mtx_destroy(&started->lock);
    return false;
}

aclop_pool *aclop_pool_start(int threads) {
    const int64_t wanted = aclop_min(threads, ACLOP_MAX_WORKERS) - 1;
    aclop_pool *pool = malloc(sizeof *pool + ACLOP_LINE + (size_t)wanted * sizeof(worker));
    if (!pool) {
        return NULL;
    }
    *pool = (aclop_pool){aclop_process_id(), 0, (void *)aclop_align_to_line((char *)(pool + 1))};
    while (pool->worker_count < wanted && start_worker(&pool->workers[pool->worker_count])) {
        pool->worker_count++;
    }
    return pool;
}

void aclop_pool_free(aclop_pool *pool) {
    const int running = pool && pool->process == aclop_process_id() ? pool->worker_count : 0;
    for (int i = 0; i < running; i++) {
        call_worker(pool, &pool->workers[i], STOPPED);
    }
    for (int i = 0; i < running; i++) {
        (void)thrd_join(pool->workers[i].thread, NULL);
        cnd_destroy(&pool->workers[i].alarm);
        mtx_destroy(&pool->workers[i].lock);
    }
    free(pool);
}
#else
struct aclop_pool {
    int worker_count;
};

aclop_pool *aclop_pool_start(int threads) {
    (void)threads;
    return calloc(1, sizeof(aclop_pool));
}

void aclop_pool_free(aclop_pool *pool) {
    free(pool);
}
#endif

int aclop_pool_size(const aclop_pool *pool) {
    return pool->worker_count + 1;
}
