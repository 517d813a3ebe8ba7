/* Threads start when they should, and a call gives the same bits whichever of them cannot. */
#include "faults/wrappers.h"
#include "platform/memory.h"
#include "support/models.h"
#include "support/plan.h"
#include "support/testing.h"

#include <limits.h>

static int threads_started(call *made, int threads) {
    made->options.threads = threads;
    start_watching((fault){NOTHING, 0, false});
    aclop_status status = invoke(made);
    int started = stop_watching().peak_threads;
    assert_ok(status);
    return started;
}

static void large_calls_use_the_threads_allowed_and_small_ones_none(void **state) {
    (void)state;
    for (int i = 0; i < MODEL_COUNT; i++) {
        plan wanted = plan_for_threads(all_models[i]);
        call made = stage(all_models[i], &wanted, &(random_source){0});
        assert_int_equal(threads_started(&made, 0) + threads_started(&made, 1), 0);
        assert_int_equal(threads_started(&made, 2), 1);
        assert_int_equal(threads_started(&made, 8), 7);
        assert_true(threads_started(&made, INT_MAX) >= 7);
        call_free(&made);
        wanted.shape[0] = 4;
        made = stage(all_models[i], &wanted, &(random_source){0});
        assert_int_equal(threads_started(&made, 8), 0);
        call_free(&made);
    }
}

typedef struct repeatable_call {
    call *made;
    const aclop_tensor *expected;
} repeatable_call;

static void attempt_operator(fault planned, const void *context) {
    const repeatable_call *repeat = context;
    size_t size = (size_t)count_of(repeat->expected) * sizeof(double);
    memset(repeat->made->out.data, POISON, size);
    start_watching(planned);
    aclop_status status = invoke(repeat->made);
    stop_watching();
    assert_ok(status);
    assert_true(memcmp(repeat->made->out.data, repeat->expected->data, size) == 0);
}

static void the_caller_does_the_share_of_a_thread_that_cannot_start(void **state) {
    (void)state;
    for (int i = 0; i < MODEL_COUNT; i++) {
        plan wanted = plan_for_threads(all_models[i]);
        wanted.layouts[0] = i % 2 ? DENSE : TRANSPOSED;
        wanted.dim = 0;
        call made = stage(all_models[i], &wanted, &(random_source){0});
        prediction expected = predict(&made);
        assert_true(sweep(THREADS, attempt_operator, &(repeatable_call){&made, &expected.result}) >=
                    3);
        assert_true(conclude(&made, &expected, ACLOP_OK));
    }
}

static void attempt_monitor(fault planned, const void *context) {
    aclop_monitor_report alone;
    aclop_monitor_report helped;
    assert_ok(aclop_monitor_step(&(aclop_monitor){0}, context, &alone, NULL));
    start_watching(planned);
    aclop_status status =
        aclop_monitor_step(&(aclop_monitor){0}, context, &helped, &(aclop_options){.threads = 4});
    stop_watching();
    assert_ok(status);
    assert_true(helped.norm == alone.norm);
}

static void the_monitor_measures_the_same_norm_with_any_threads(void **state) {
    (void)state;
    scene memory = {0};
    random_source random = {0};
    aclop_tensor gradient =
        scene_tensor(&memory, &random, described(ACLOP_F64, 1, (int64_t[]){3300003}), DENSE);
    fill_random(&gradient, &random, false);
    assert_int_equal(sweep(THREADS, attempt_monitor, &gradient), 3);
    scene_free(&memory);
}

static void attempt_with_pool(fault planned, const void *context) {
    const repeatable_call *repeat = context;
    size_t size = (size_t)count_of(repeat->expected) * sizeof(double);
    memset(repeat->made->out.data, POISON, size);
    aclop_pool *pool = NULL;
    start_watching(planned);
    const aclop_status created = aclop_pool_new(4, &pool);
    repeat->made->options.pool = pool;
    const aclop_status status = invoke(repeat->made);
    aclop_pool_free(pool);
    const usage used = stop_watching();
    const bool lacks_memory = planned.target == MEMORY && used.failures > 0;
    assert_int_equal(created, lacks_memory ? ACLOP_ERR_MEMORY : ACLOP_OK);
    assert_int_equal(pool == NULL, lacks_memory);
    assert_int_equal(used.peak_threads, planned.target == THREADS ? planned.first
                                        : lacks_memory            ? 0
                                                                  : 3);
    assert_ok(status);
    assert_true(memcmp(repeat->made->out.data, repeat->expected->data, size) == 0);
}

static void a_pool_works_with_whichever_threads_start(void **state) {
    (void)state;
    const plan wanted = {.dtype = ACLOP_F64, .rank = 1, .shape = {50001}};
    call made = stage(&addcmul_model, &wanted, &(random_source){0});
    prediction expected = predict(&made);
    const repeatable_call repeat = {&made, &expected.result};
    assert_int_equal(sweep(THREADS, attempt_with_pool, &repeat), 3);
    assert_int_equal(sweep(MEMORY, attempt_with_pool, &repeat), 1);
    assert_true(conclude(&made, &expected, ACLOP_OK));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_calls_use_the_threads_allowed_and_small_ones_none),
        cmocka_unit_test(the_caller_does_the_share_of_a_thread_that_cannot_start),
        cmocka_unit_test(a_pool_works_with_whichever_threads_start),
        cmocka_unit_test(the_monitor_measures_the_same_norm_with_any_threads),
    };
    aclop_thresholds.thread_bytes = 3 << 20;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
