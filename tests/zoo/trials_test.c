/* The trials of aclop_test_kernel: what they cover, what they promise, and what is refused. */
#include "zoo/running.h"

#include <fenv.h>

typedef struct census {
    unsigned ranks, index_dtypes, dims;
    int empty, strided, unaligned, broadcast, negative_scalars, fractions, ones;
    int64_t largest, longest_axis, latest;
    uint64_t digest;
} census;

static void digest(census *seen, uint64_t bits) {
    seen->digest = (seen->digest ^ bits) * UINT64_C(0x100000001B3);
    seen->digest ^= seen->digest >> 29;
}

static void observe_operand(census *seen, const aclop_tensor *operand) {
    seen->strided += !aclop_tensor_is_contiguous(operand);
    seen->unaligned += (uintptr_t)operand->data % 64 != 0;
    digest(seen, (uint64_t)count_of(operand));
    for (cursor c = first(operand); c.left > 0 && count_of(operand) < 5000; advance(&c)) {
        digest(seen, load(operand, c.at));
    }
}

static int observe(const aclop_call *call, aclop_tensor *out) {
    census *seen = call->context;
    const aclop_operator *op = aclop_operator_of(call);
    const double scalar = call->scalar.kind == ACLOP_SCALAR_INT ? (double)call->scalar.as.integer
                                                                : call->scalar.as.real;
    assert_true(aclop_tensor_is_contiguous(out) && (uintptr_t)out->data % 64 == 0);
    assert_true(count_of(out) >= seen->latest);
    seen->largest = seen->latest = count_of(out);
    seen->ranks |= 1U << out->rank;
    seen->empty += count_of(out) == 0;
    seen->ones += scalar == 1;
    seen->negative_scalars += scalar < 0;
    seen->fractions += scalar == 0.3;
    digest(seen, float_bits(ACLOP_F64, scalar));
    for (int i = 0; i < op->input_count; i++) {
        seen->broadcast += op->elementwise && !same_shape(call->inputs[i], out);
        observe_operand(seen, call->inputs[i]);
    }
    if (!op->elementwise && out->rank > 0) {
        const int64_t length = call->inputs[0]->shape[call->scalar.as.integer];
        seen->index_dtypes |= 1U << call->inputs[1]->dtype;
        seen->dims |= 1U << call->scalar.as.integer;
        seen->longest_axis = length > seen->longest_axis ? length : seen->longest_axis;
    }
    return own_kernel(call, out);
}

static census survey(aclop_kernel_test test) {
    census seen = {0};
    test.kernel = observe;
    test.context = &seen;
    assert_true(outcome_of(test)->result.passed);
    return seen;
}

static void the_trials_cover_awkward_shapes_and_scalars(void **state) {
    (void)state;
    const census sums = survey((aclop_kernel_test){"addcmul", .dtype = ACLOP_F16});
    assert_int_equal(sums.ranks, 0x1FF);
    assert_true(sums.empty > 0 && sums.largest > 1000000 && sums.largest < 1100000);
    assert_true(sums.ones > 0 && sums.negative_scalars > 0 && sums.fractions > 0);
    assert_int_equal(sums.strided + sums.unaligned + sums.broadcast, 0);

    const census gathers = survey((aclop_kernel_test){"gather", ACLOP_U8, .most_elements = 70001});
    assert_int_equal(gathers.index_dtypes, 1 << ACLOP_I32 | 1 << ACLOP_I64);
    assert_int_equal(gathers.dims, 0xFF);
    assert_true(gathers.longest_axis > 65536 && gathers.largest == 70001);
    assert_int_equal(gathers.strided + gathers.unaligned, 0);
}

static void each_option_adds_only_its_own_kind_of_operand(void **state) {
    (void)state;
    aclop_kernel_test test = {"add_relu", ACLOP_F32, .broadcast = true, .most_elements = SMALL};
    const census broadcast = survey(test);
    assert_true(broadcast.broadcast > 0 && broadcast.strided + broadcast.unaligned == 0);
    test.broadcast = false;
    test.strided = true;
    const census strided = survey(test);
    assert_true(strided.broadcast == 0 && strided.strided > 0 && strided.unaligned > 0);
}

/* The digest was recorded on x86-64, so this fails on any platform that differs from it. */
static void the_trials_are_the_same_everywhere(void **state) {
    (void)state;
    census all = {0};
    const aclop_dtype dtypes[] = {ACLOP_F16, ACLOP_BF16, ACLOP_F32,
                                  ACLOP_F64, ACLOP_I32,  ACLOP_I64};
    for (int row = 0; aclop_operator_at(row); row++) {
        for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
            digest(&all, survey((aclop_kernel_test){aclop_operator_at(row)->name, dtypes[i],
                                                    .broadcast = true, .strided = true,
                                                    .most_elements = 130})
                             .digest);
        }
    }
    assert_int_equal(all.digest, UINT64_C(0xFACB9309E9DCF8C8));
}

static void a_seed_changes_the_values_and_the_rounding_mode_does_not(void **state) {
    (void)state;
    aclop_kernel_test test = {"round", ACLOP_F32, .most_elements = SMALL};
    const uint64_t usual = survey(test).digest;
    assert_int_equal(fesetround(FE_UPWARD), 0);
    const uint64_t upward = survey(test).digest;
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_int_equal(upward, usual);
    test.seed = 1;
    assert_int_not_equal(survey(test).digest, usual);
}

static int run_with_options(const aclop_call *call, aclop_tensor *out) {
    return (int)call->run(call, out, call->context);
}

/* A refusal would fail the trial, so this shows too that no trial is one that the options refuse.
 */
static void every_recipe_and_device_passes_as_itself(void **state) {
    (void)state;
    aclop_options ways[] = {{.numerics = ACLOP_TORCH},
                            {.numerics = ACLOP_STEPWISE, .saturate = true},
                            {.device = ACLOP_ASCEND_910},
                            {.device = ACLOP_ASCEND_910B},
                            {.device = ACLOP_ASCEND_950}};
    const aclop_dtype dtypes[] = {ACLOP_F16, ACLOP_F32, ACLOP_I32, ACLOP_I64};
    for (size_t i = 0; i < 4 * COUNT_OF(ways) * COUNT_OF(dtypes); i++) {
        aclop_options *options = &ways[i / 4 % COUNT_OF(ways)];
        const outcome *got = outcome_of((aclop_kernel_test){
            aclop_operator_at((int)(i % 4))->name, dtypes[i / 4 / COUNT_OF(ways)], run_with_options,
            options, .options = options, .most_elements = 70});
        assert_true(contains_all(got->report, "PASS") && got->result.skipped == 0);
    }
}

static void saturation_passes_only_where_it_is_expected(void **state) {
    (void)state;
    aclop_options old_chip = {.device = ACLOP_ASCEND_910};
    aclop_kernel_test test = {"addcmul", ACLOP_F16, run_with_options, &old_chip,
                              .most_elements = SMALL};
    assert_string_equal(outcome_of(test)->result.faults[0].name, "saturation");
    test.options = &old_chip;
    assert_true(outcome_of(test)->result.passed);
    test.context = NULL;
    assert_false(outcome_of(test)->result.passed);
}

static void a_rule_replaces_rounding(void **state) {
    (void)state;
    aclop_options stepwise = {.numerics = ACLOP_STEPWISE};
    const aclop_rule exact = {.kind = ACLOP_RULE_EXACT};
    aclop_kernel_test test = {"addcmul", ACLOP_BF16, run_with_options, &stepwise,
                              .most_elements = SMALL};
    assert_true(outcome_of(test)->result.passed);
    test.rule = &exact;
    assert_false(outcome_of(test)->result.passed);
    test.options = &stepwise;
    assert_true(outcome_of(test)->result.passed);
}

static void a_pass_is_one_line_and_leaves_no_trace(void **state) {
    (void)state;
    warnings seen = {0};
    const aclop_options options = {.warn = record_warning, .warn_context = &seen};
    assert_refused(aclop_test_kernel(NULL, NULL), ACLOP_ERR_PARAM, "test is NULL");
    const outcome *got = outcome_of(
        (aclop_kernel_test){"gather", ACLOP_I64, own_kernel, .options = &options, .trial = 40});
    assert_string_equal(got->report, "PASS: gather i64: 1 trial passed\n");
    assert_string_equal(aclop_last_error(), "aclop_test_kernel: test is NULL");
    assert_int_equal(seen.count, 0);
}

static int must_not_run(const aclop_call *call, aclop_tensor *out) {
    fail_msg("%p, %p", (const void *)call, (void *)out);
    return 1;
}

static void bad_tests_are_refused_before_the_kernel_runs(void **state) {
    (void)state;
    const aclop_options old_chip = {.device = ACLOP_ASCEND_910};
    const aclop_options no_threads = {.threads = -1};
    const aclop_rule no_rule = {.kind = (aclop_rule_kind)99};
    const struct {
        aclop_kernel_test test;
        aclop_status status;
        const char *mentions;
    } cases[] = {
        {{.kernel = must_not_run}, ACLOP_ERR_PARAM, "aclop_test_kernel: op is NULL"},
        {{"matmul", ACLOP_F16, .kernel = must_not_run}, ACLOP_ERR_PARAM, "matmul|gather"},
        {{"round", ACLOP_U8, .kernel = must_not_run}, ACLOP_ERR_TYPE, "u8|round"},
        {{"round", (aclop_dtype)-1, .kernel = must_not_run}, ACLOP_ERR_PARAM, "dtype"},
        {{"round", .dtype = ACLOP_F16}, ACLOP_ERR_PARAM, "kernel is NULL"},
        {{"round", ACLOP_BF16, must_not_run, .options = &old_chip}, ACLOP_ERR_TYPE, "ascend910"},
        {{"round", ACLOP_F16, must_not_run, .options = &no_threads}, ACLOP_ERR_PARAM, "threads"},
        {{"round", ACLOP_F16, must_not_run, .rule = &no_rule}, ACLOP_ERR_PARAM, "rule"},
        {{"round", ACLOP_F16, must_not_run, .slack = SIZE_MAX}, ACLOP_ERR_PARAM, "slack"},
        {{"round", ACLOP_F16, must_not_run, .trial = -1}, ACLOP_ERR_PARAM, "trial is -1|from 1 to"},
        {{"round", ACLOP_F16, must_not_run, .trial = 999}, ACLOP_ERR_PARAM, "trial is 999"},
        {{"round", ACLOP_F16, must_not_run, .most_elements = -1}, ACLOP_ERR_PARAM, "most_elements"},
    };
    aclop_kernel_result result = {.trials = 77};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(aclop_test_kernel(&cases[i].test, &result), cases[i].status,
                       cases[i].mentions);
    }
    assert_refused(aclop_test_kernel(&cases[0].test, NULL), ACLOP_ERR_PARAM, "result");
    FILE *unwritable = fopen(DATA "f32.bin", "rb");
    const aclop_kernel_test test = {"round", ACLOP_F16, own_kernel, .log = unwritable, .trial = 1};
    assert_refused(aclop_test_kernel(&test, &result), ACLOP_ERR_IO, "log");
    assert_int_equal(fclose(unwritable), 0);
    assert_int_equal(result.trials, 77);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trials_cover_awkward_shapes_and_scalars),
        cmocka_unit_test(each_option_adds_only_its_own_kind_of_operand),
        cmocka_unit_test(the_trials_are_the_same_everywhere),
        cmocka_unit_test(a_seed_changes_the_values_and_the_rounding_mode_does_not),
        cmocka_unit_test(every_recipe_and_device_passes_as_itself),
        cmocka_unit_test(saturation_passes_only_where_it_is_expected),
        cmocka_unit_test(a_rule_replaces_rounding),
        cmocka_unit_test(a_pass_is_one_line_and_leaves_no_trace),
        cmocka_unit_test(bad_tests_are_refused_before_the_kernel_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
