/* Every device, and saturation under every recipe, compared with the oracle bit for bit. */
#include "ops/operator_suite.h"

static const operator_model *model_of(void **state) {
    return ((const operator_suite *)*state)->model;
}

/* Half of the calls have 16 bits, where devices differ most. */
static void seeded_calls_match_the_oracle(void **state) {
    enum { CALLS = 300 };
    for (int row = ACLOP_RECIPE_COUNT; row < ARITHMETIC_COUNT; row++) {
        int successes = 0;
        for (int seed = 0; seed < CALLS; seed++) {
            random_source random = {.seed = (uint64_t)(row * CALLS + seed)};
            plan wanted = random_plan(model_of(state), &random, seed % 15 == 0 ? 5000 : 200);
            wanted.dtype = seed % 2 ? wanted.dtype : seed % 4 ? ACLOP_F16 : ACLOP_BF16;
            set_arithmetic(&wanted, &arithmetics[row]);
            call made = stage(model_of(state), &wanted, &random);
            if (!check_call(&made, &successes)) {
                fail_msg("seed %d", seed);
            }
        }
        assert_true(successes > CALLS / 3);
    }
}

static void a_large_saturating_call_matches_the_oracle(void **state) {
    plan wanted = {ACLOP_F16,
                   2,
                   {701, 1031},
                   .layouts = {DENSE, TRANSPOSED},
                   .dim_extent = 701,
                   .threads = 3,
                   .device = ACLOP_ASCEND_910};
    call made = stage(model_of(state), &wanted, &(random_source){.seed = 1});
    int successes = 0;
    assert_true(check_call(&made, &successes) && successes == 1);
}

/* Kernels may look for NaN a block at a time, so each place in a block gets a turn alone. */
static void one_special_value_is_found_wherever_it_lies(void **state) {
    enum { LENGTH = 67 };
    static const uint64_t specials[][2] = {{0xFFFF, 0xFFFF}, {0x7C01, 0x7F81}, {0xFC00, 0xFF80}};
    for (int turn = 0; turn < 2 * LENGTH * ARITHMETIC_COUNT; turn++) {
        plan wanted = {turn % 2 ? ACLOP_BF16 : ACLOP_F16, 1, {LENGTH}, .dim_extent = LENGTH};
        set_arithmetic(&wanted, &arithmetics[turn % ARITHMETIC_COUNT]);
        random_source random = {.seed = (uint64_t)turn};
        call made = stage(model_of(state), &wanted, &random);
        for (int i = 0; i < made.model->input_count && made.inputs[i].dtype == wanted.dtype; i++) {
            fill_random(&made.inputs[i], &random, false);
        }
        store(&made.inputs[0], (int64_t[]){turn % LENGTH}, specials[turn % 3][turn % 2]);
        assert_true(check_call(&made, NULL));
    }
}

int run_device_tests(const operator_suite *suite) {
    operator_suite state = *suite;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(seeded_calls_match_the_oracle, &state),
        cmocka_unit_test_prestate(a_large_saturating_call_matches_the_oracle, &state),
        cmocka_unit_test_prestate(one_special_value_is_found_wherever_it_lies, &state),
    };
    return cmocka_run_group_tests_name("devices", tests, NULL, NULL);
}
