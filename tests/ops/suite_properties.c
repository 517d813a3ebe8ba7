/* Seeded calls of every size, compared with the oracle bit for bit. */
#include "ops/operator_suite.h"

/* Each aims at one way of moving data. faults/methods_test.c makes sure of threads and streaming.
 */
/* clang-format off */
static const plan large_elementwise_plans[] = {
    {.dtype = ACLOP_F32, .rank = 2, .shape = {1031, 2063}, .threads = 1},
    {.dtype = ACLOP_F64, .rank = 1, .shape = {700001}, .layouts = {MISALIGNED, DENSE, MISALIGNED},
     .out_layout = MISALIGNED, .threads = 3},
    {.dtype = ACLOP_F16, .rank = 2, .shape = {1103, 1531}, .layouts = {DENSE, ROW | SQUEEZED},
     .to = TO_RESULT, .threads = 8},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {797, 1061},
     .layouts = {TRANSPOSED, DENSE, TRANSPOSED}, .numerics = ACLOP_TORCH, .threads = 2},
    {.dtype = ACLOP_BF16, .rank = 3, .shape = {3, 515, 523}, .layouts = {DENSE, TRANSPOSED},
     .out_layout = TRANSPOSED | PADDED, .numerics = ACLOP_STEPWISE, .threads = 2},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {270001, 3},
     .layouts = {DENSE, ROW | SQUEEZED, COLUMN | SQUEEZED}, .to = TO_SELF, .numerics = ACLOP_FUSED,
     .threads = 5},
    {.dtype = ACLOP_I64, .rank = 2, .shape = {349, 1201}, .layouts = {REVERSED, STEPPED, PADDED},
     .out_layout = STEPPED, .threads = 4},
    {.dtype = ACLOP_F64, .rank = 4, .shape = {5, 33, 41, 67},
     .layouts = {PERMUTED, CONVERTED | SLICED, REPEATED}, .out_layout = PERMUTED,
     .other_dtype = ACLOP_F16, .threads = 7},
    {.dtype = ACLOP_F64, .rank = 2, .shape = {641, 641}, .layouts = {TRANSPOSED},
     .out_layout = SHARED, .threads = 2},
    {.dtype = ACLOP_F64, .rank = 2, .shape = {67, 641}, .layouts = {DENSE, ROW | SQUEEZED, ROW},
     .to = TO_SELF},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {67, 1291},
     .layouts = {ROW, ROW | SQUEEZED | MISALIGNED}, .out_layout = PADDED, .threads = 1},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {19, 9001}, .layouts = {PADDED, COLUMN, PADDED},
     .to = TO_SELF},
    {.dtype = ACLOP_F16, .rank = 3, .shape = {5, 21, 77}, .layouts = {PADDED, COLUMN, REPEATED},
     .out_layout = PADDED},
    {.dtype = ACLOP_F32, .rank = 3, .shape = {5003, 2, 2}, .layouts = {TRANSPOSED, DENSE, STEPPED}},
    {.dtype = ACLOP_F64, .rank = 5, .shape = {3, 301, 3, 2, 5}, .layouts = {PERMUTED, SLICED},
     .out_layout = TRANSPOSED | PADDED},
    {.dtype = ACLOP_I32, .rank = 2, .shape = {512, 2048}, .layouts = {TRANSPOSED, COLUMN},
     .to = TO_OTHER_SHAPE, .threads = 6},
};
/* clang-format on */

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
        cmocka_unit_test_prestate(large_calls_match_the_oracle, &state),
        cmocka_unit_test_prestate(arbitrary_views_of_one_buffer_match_the_oracle, &state),
    };
    return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
