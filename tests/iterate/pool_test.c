/* A pool's life. faults/methods_test.c shows that its workers run, and race_test.c shares one. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "support/models.h"
#include "support/plan.h"
#include "support/testing.h"

#include <limits.h>

static bool works(aclop_pool *pool) {
    const plan wanted = {.dtype = ACLOP_F64, .rank = 2, .shape = {131, 257}};
    call made = stage(&addcmul_model, &wanted, &(random_source){0});
    made.options.pool = pool;
    int successes = 0;
    return check_call(&made, &successes) && successes == 1;
}

static void a_pool_of_any_size_works(void **state) {
    (void)state;
    static const int sizes[] = {1, 2, 5, INT_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        aclop_pool *pool = NULL;
        assert_ok(aclop_pool_new(sizes[i], &pool));
        assert_true(works(pool));
        aclop_pool_free(pool);
    }
    aclop_pool_free(NULL);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    aclop_pool *pool = NULL;
    assert_refused(aclop_pool_new(0, &pool), ACLOP_ERR_PARAM, "aclop_pool_new: |threads is 0");
    assert_refused(aclop_pool_new(-2, &pool), ACLOP_ERR_PARAM, "threads is -2");
    assert_refused(aclop_pool_new(2, NULL), ACLOP_ERR_PARAM, "pool");
    assert_null(pool);
}

#ifdef __unix__
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void rest(long milliseconds) {
    (void)nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

/* A worker that never slept would use about as much processor time as the rest lasts. */
static void an_idle_pool_uses_no_processor_time(void **state) {
    (void)state;
    aclop_pool *pool = NULL;
    assert_ok(aclop_pool_new(3, &pool));
    assert_true(works(pool));
    rest(50);
    const clock_t start = clock();
    rest(200);
    assert_true(clock() - start < CLOCKS_PER_SEC / 50);
    aclop_pool_free(pool);
}

/* The workers are awake at the first fork, and asleep at the second. */
static void a_forked_child_does_the_work_itself(void **state) {
    (void)state;
    for (long pause = 0; pause <= 20; pause += 20) {
        aclop_pool *pool = NULL;
        assert_ok(aclop_pool_new(3, &pool));
        rest(pause);
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            const bool passed = works(pool);
#ifndef ACLOP_PORTABLE /* which cannot tell that it is in a child */
            aclop_pool_free(pool);
#endif
            _exit(!passed);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
        assert_true(works(pool));
        aclop_pool_free(pool);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_of_any_size_works),
        cmocka_unit_test(bad_arguments_are_refused),
#ifdef __unix__
        cmocka_unit_test(an_idle_pool_uses_no_processor_time),
        cmocka_unit_test(a_forked_child_does_the_work_itself),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
