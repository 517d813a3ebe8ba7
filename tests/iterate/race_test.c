/* Concurrent callers, with workers of their own or one pool. It is most telling under
 * ThreadSanitizer. */
#include "support/models.h"
#include "support/plan.h"
#include "support/silent_model.h"
#include "support/testing.h"

#include <pthread.h>

enum { CALLERS = 3 };

/* CMocka's assertions work only on the main thread, so a caller just records how it fared. */
typedef struct caller {
    uint64_t number;
    const call *shared;
    const aclop_tensor *expected;
    bool passed;
} caller;

static void run_callers(void *(*work)(void *), const call *shared, const aclop_tensor *expected) {
    pthread_t threads[CALLERS];
    caller callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        callers[i] = (caller){i, shared, expected, true};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &callers[i]), 0);
    }
    bool passed = true;
    for (size_t i = 0; i < CALLERS; i++) {
        passed &= pthread_join(threads[i], NULL) == 0 && callers[i].passed;
    }
    assert_true(passed);
}

/* Many of these calls fail, and each checks that the last error is its own. */
static void *make_small_calls(void *argument) {
    caller *self = argument;
    random_source random = {.seed = self->number};
    self->passed = strcmp(aclop_last_error(), "") == 0;
    for (uint64_t i = 0; i < 1000; i++) {
        call made = arbitrary_call(all_models[(i + self->number) % MODEL_COUNT], &random);
        self->passed &= check_call(&made, NULL);
        silent_call check = arbitrary_silent_call(&random);
        self->passed &= check_silent_call(&check);
    }
    return NULL;
}

/* This runs first, so that the callers also race to choose the instruction set. */
static void callers_keep_their_own_results_and_errors(void **state) {
    (void)state;
    run_callers(make_small_calls, NULL, NULL);
    assert_string_equal(aclop_last_error(), "");
}

/* One caller has the plain form, and the others write into tensors that exist. */
static void *use_shared_inputs(void *argument) {
    caller *self = argument;
    call own = *self->shared;
    own.options.threads = 2 + (int)self->number;
    own.out = (aclop_tensor){0};
    const aclop_tensor *like = self->expected;
    aclop_monitor_report report;
    self->passed =
        (self->number == 0 ||
         aclop_tensor_new(like->dtype, like->rank, like->shape, &own.out) == ACLOP_OK) &&
        invoke(&own) == ACLOP_OK && same_elements(&own.out, self->expected) &&
        aclop_monitor_step(&(aclop_monitor){0}, own.inputs, &report, &own.options) == ACLOP_OK;
    aclop_tensor_free(&own.out);
    return NULL;
}

static void callers_with_workers_share_their_inputs(void **state) {
    (void)state;
    for (int i = 0; i < 2 * MODEL_COUNT; i++) {
        plan wanted = plan_for_threads(all_models[i / 2]);
        wanted.to = TO_BLANK;
        /* A transposed operand and a gather along columns both give each worker scratch memory. */
        wanted.layouts[0] = i % 2 && all_models[i / 2]->formula ? TRANSPOSED : DENSE;
        wanted.dim = 1 - i % 2;
        call shared = stage(all_models[i / 2], &wanted, &(random_source){0});
        prediction expected = predict(&shared);
        run_callers(use_shared_inputs, &shared, &expected.result);
        assert_true(conclude(&shared, &expected, invoke(&shared)));
    }
}

/* Short calls in quick succession, so that offers are accepted, withdrawn and refused. */
static void *use_shared_pool(void *argument) {
    caller *self = argument;
    call own = *self->shared;
    own.options.threads = (int)self->number * 2;
    own.out = (aclop_tensor){0};
    const size_t size = (size_t)count_of(self->expected) * sizeof(double);
    for (int i = 0; i < 40 && self->passed; i++) {
        self->passed =
            invoke(&own) == ACLOP_OK && memcmp(own.out.data, self->expected->data, size) == 0;
        memset(own.out.data, POISON, self->passed ? size : 0);
    }
    aclop_tensor_free(&own.out);
    return NULL;
}

static void callers_share_a_pool(void **state) {
    (void)state;
    aclop_pool *pool = NULL;
    assert_ok(aclop_pool_new(4, &pool));
    for (int i = 0; i < MODEL_COUNT; i++) {
        plan wanted = plan_for_threads(all_models[i]);
        wanted.shape[0] = 47;
        wanted.to = TO_BLANK;
        wanted.layouts[0] = i % 2 ? TRANSPOSED : DENSE;
        call shared = stage(all_models[i], &wanted, &(random_source){0});
        shared.options.pool = pool;
        prediction expected = predict(&shared);
        run_callers(use_shared_pool, &shared, &expected.result);
        assert_true(conclude(&shared, &expected, invoke(&shared)));
    }
    aclop_pool_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_keep_their_own_results_and_errors),
        cmocka_unit_test(callers_with_workers_share_their_inputs),
        cmocka_unit_test(callers_share_a_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
