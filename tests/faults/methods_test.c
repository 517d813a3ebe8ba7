/* Threads and streaming stores serve only large calls. With the thresholds lowered, they serve
 * calls that the oracle can check, and the linker's --wrap shows that they did. */
#include "iterate/parallel.h"
#include "platform/memory.h"
#include "support/models.h"
#include "support/plan.h"
#include "support/testing.h"

#include <fenv.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int tasks_on_workers;
static atomic_int most_workers;
static atomic_int streams;

typedef struct watched {
    aclop_task *task;
    void *context;
    bool shared;
    atomic_bool worker_came;
} watched;

/* Left alone, the caller would finish so small a call before a worker started. */
static void watch_task(void *context, int64_t task, int worker) {
    watched *tasks = context;
    if (worker > 0) {
        tasks_on_workers++;
        tasks->worker_came = true;
    }
    for (const time_t start = time(NULL); tasks->shared && !tasks->worker_came;) {
        assert_true(difftime(time(NULL), start) < 60);
    }
    tasks->task(tasks->context, task, worker);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void __real_aclop_run_tasks(aclop_team team, int64_t count, aclop_task *task, void *context);
void __real_aclop_end_streaming(void);

void __wrap_aclop_run_tasks(aclop_team team, int64_t count, aclop_task *task, void *context) {
    watched tasks = {task, context, team.workers > 1 && count > 1, false};
    most_workers = team.workers > most_workers ? team.workers : most_workers;
    __real_aclop_run_tasks(team, count, watch_task, &tasks);
}

void __wrap_aclop_end_streaming(void) {
    streams++;
    __real_aclop_end_streaming();
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void need_threads(void) {
#ifndef ACLOP_HAVE_THREADS
    skip();
#endif
}

static void calls_on_threads_match_the_oracle(void **state) {
    (void)state;
    need_threads();
    aclop_pool *pool = NULL;
    assert_ok(aclop_pool_new(3, &pool));
    aclop_thresholds.thread_bytes = aclop_thresholds.pool_bytes = 1024;
    for (int i = 0; i < MODEL_COUNT; i++) {
        int shared_calls = 0;
        for (uint64_t seed = 0; seed < 30; seed++) {
            random_source random = {.seed = seed};
            plan wanted = random_plan(all_models[i], &random, 20000);
            wanted.threads = 2 + (int)(seed % 3);
            call made = stage(all_models[i], &wanted, &random);
            made.options.pool = seed % 2 ? pool : NULL;
            tasks_on_workers = 0;
            assert_true(check_call(&made, NULL));
            shared_calls += tasks_on_workers > 0;
        }
        assert_true(shared_calls >= 20);
    }
    aclop_pool_free(pool);
}

/* The caller waits here for a worker, so this also shows that a sleeping one is woken. */
static void a_pool_is_capped_by_threads_and_has_its_own_float_environment(void **state) {
    (void)state;
    need_threads();
    aclop_pool *pool = NULL;
    assert_int_equal(fesetround(FE_UPWARD), 0);
    assert_ok(aclop_pool_new(3, &pool));
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    aclop_thresholds.pool_bytes = 1024;
    static const int workers_by_threads[] = {3, 1, 2, 3, 3};
    for (int threads = 0; threads < (int)COUNT_OF(workers_by_threads); threads++) {
        const plan wanted = {.dtype = ACLOP_F32, .rank = 1, .shape = {90001}, .threads = threads};
        call made = stage(&addcmul_model, &wanted, &(random_source){0});
        made.options.pool = pool;
        most_workers = 1;
        assert_true(check_call(&made, NULL));
        assert_int_equal(most_workers, workers_by_threads[threads]);
    }
    aclop_pool_free(pool);
}

static void check_streaming(const operator_model *model, uint64_t seed, int64_t stream_bytes) {
    random_source random = {.seed = seed};
    /* Round's integers pass through a tile as doubles, and are not streamed. */
    const aclop_dtype drawn = random_result_dtype(model, &random);
    const plan wanted = {
        .dtype = model == &round_model && !is_float(drawn) ? ACLOP_F16 : drawn,
        .rank = 2,
        .shape = {3, random_between(&random, 4100, 4400)},
        .layouts = {seed % 2 ? PADDED : DENSE, model->formula && seed % 4 < 2 ? ROW : COLUMN},
        .out_layout = seed % 3 ? DENSE : MISALIGNED,
        .dim_extent = 5};
    call made = stage(model, &wanted, &random);
    aclop_thresholds.stream_bytes = stream_bytes;
    streams = 0;
    assert_true(check_call(&made, NULL));
    assert_int_equal(streams > 0, stream_bytes == 0);
}

static void streamed_calls_match_the_oracle(void **state) {
    (void)state;
    for (int i = 0; i < MODEL_COUNT; i++) {
        for (uint64_t seed = 0; seed < 24; seed++) {
            check_streaming(all_models[i], seed, 0);
        }
        check_streaming(all_models[i], 0, 1 << 20);
    }
}

static void calls_of_any_layout_match_the_oracle_when_they_count_as_large(void **state) {
    (void)state;
    aclop_thresholds.stream_bytes = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const operator_model *model = all_models[seed % MODEL_COUNT];
        random_source random = {.seed = seed};
        plan wanted = random_plan(model, &random, 12000);
        wanted.threads = 1;
        call made = stage(model, &wanted, &random);
        assert_true(check_call(&made, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_on_threads_match_the_oracle),
        cmocka_unit_test(a_pool_is_capped_by_threads_and_has_its_own_float_environment),
        cmocka_unit_test(streamed_calls_match_the_oracle),
        cmocka_unit_test(calls_of_any_layout_match_the_oracle_when_they_count_as_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
