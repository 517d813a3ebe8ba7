/* Seeded calls of every size, compared with the oracle bit for bit. */
#include "ops/operator_suite.h"

/* Each aims at one way of moving data. They are large enough for threads on most CPUs;
 * platform/slices_test.c goes on to sizes that are large enough on all. */
static const plan large_elementwise_plans[] = {
    {ACLOP_F32, 2, {1031, 2063}, {DENSE}, DENSE, TO_VIEW, .threads = 1},
    {ACLOP_F64, 1, {700001}, {MISALIGNED, DENSE, MISALIGNED}, MISALIGNED, .threads = 3},
    {ACLOP_F16, 2, {1103, 1531}, {DENSE, ROW | SQUEEZED}, .to = TO_RESULT, .threads = 8},
    {ACLOP_F32,
     2,
     {797, 1061},
     {TRANSPOSED, DENSE, TRANSPOSED},
     .numerics = ACLOP_TORCH,
     .threads = 2},
    {ACLOP_BF16,
     3,
     {3, 515, 523},
     {DENSE, TRANSPOSED},
     TRANSPOSED | PADDED,
     .numerics = ACLOP_STEPWISE,
     .threads = 2},
    {ACLOP_F32,
     2,
     {270001, 3},
     {DENSE, ROW | SQUEEZED, COLUMN | SQUEEZED},
     .to = TO_SELF,
     .numerics = ACLOP_FUSED,
     .threads = 5},
    {ACLOP_I64, 2, {349, 1201}, {REVERSED, STEPPED, PADDED}, STEPPED, .threads = 4},
    {ACLOP_F64,
     4,
     {5, 33, 41, 67},
     {PERMUTED, CONVERTED | SLICED, REPEATED},
     PERMUTED,
     .other_dtype = ACLOP_F16,
     .threads = 7},
    {ACLOP_F64, 2, {641, 641}, {TRANSPOSED}, SHARED, .threads = 2},
    {ACLOP_F64, 2, {67, 641}, {DENSE, ROW | SQUEEZED, ROW}, .to = TO_SELF},
    {ACLOP_F32, 2, {67, 1291}, {ROW, ROW | SQUEEZED | MISALIGNED}, PADDED, .threads = 1},
    {ACLOP_I32, 2, {512, 2048}, {TRANSPOSED, COLUMN}, .to = TO_OTHER_SHAPE, .threads = 6},
};

static void check_seeded(const operator_model *model, int calls, int fewest, int most) {
    int successes = 0;
    for (int seed = 0; seed < calls; seed++) {
        random_source random = {.seed = (uint64_t)seed * 1000 + (uint64_t)most};
        int count = random_between(&random, fewest, random_between(&random, fewest, most));
        plan wanted = random_plan(model, &random, count);
        call made = stage(model, &wanted, &random);
        if (!check_call(&made, &successes)) {
            fail_msg("seed %d", seed);
        }
    }
    assert_true(successes > calls / 2);
}

static void small_calls_match_the_oracle(void **state) {
    const operator_suite *suite = *state;
    check_seeded(suite->model, 5000, 1, 200);
}

static void calls_of_a_few_tiles_match_the_oracle(void **state) {
    const operator_suite *suite = *state;
    check_seeded(suite->model, 800, 200, 6000);
}

static void medium_calls_match_the_oracle(void **state) {
    const operator_suite *suite = *state;
    check_seeded(suite->model, 60, 6000, 120000);
}

/* Random layouts, in the widest dtype and about large enough for a second thread. */
static void calls_on_threads_match_the_oracle(void **state) {
    const operator_suite *suite = *state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        random_source random = {.seed = seed};
        plan wanted = random_plan(suite->model, &random, 800000);
        wanted.dtype = ACLOP_F64;
        wanted.threads = 3;
        call made = stage(suite->model, &wanted, &random);
        assert_true(check_call(&made, NULL));
    }
}

static void large_calls_match_the_oracle(void **state) {
    const operator_suite *suite = *state;
    const plan *plans = suite->large_plans ? suite->large_plans : large_elementwise_plans;
    size_t count = suite->large_plans ? suite->large_plan_count : COUNT_OF(large_elementwise_plans);
    for (size_t i = 0; i < count; i++) {
        if (suite->model->dtypes >> plans[i].dtype & 1) {
            call made = stage(suite->model, &plans[i], &(random_source){.seed = i});
            int successes = 0;
            if (!check_call(&made, &successes) || successes == 0) {
                fail_msg("plan %zu", i);
            }
        }
    }
}

static void arbitrary_views_of_one_buffer_match_the_oracle(void **state) {
    const operator_suite *suite = *state;
    enum { CALLS = 6000 };
    int successes = 0;
    for (int seed = 0; seed < CALLS; seed++) {
        call made = arbitrary_call(suite->model, &(random_source){.seed = (uint64_t)seed});
        if (!check_call(&made, &successes)) {
            fail_msg("seed %d", seed);
        }
    }
    assert_in_range(successes, CALLS / 10, CALLS - CALLS / 10);
}

int run_property_tests(const operator_suite *suite) {
    operator_suite state = *suite;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(small_calls_match_the_oracle, &state),
        cmocka_unit_test_prestate(calls_of_a_few_tiles_match_the_oracle, &state),
        cmocka_unit_test_prestate(medium_calls_match_the_oracle, &state),
        cmocka_unit_test_prestate(calls_on_threads_match_the_oracle, &state),
        cmocka_unit_test_prestate(large_calls_match_the_oracle, &state),
        cmocka_unit_test_prestate(arbitrary_views_of_one_buffer_match_the_oracle, &state),
    };
    return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
