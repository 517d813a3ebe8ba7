#include "support/silent_model.h"
#include "support/testing.h"

#include <math.h>

static void assert_same_float(float actual, float expected) {
    assert_int_equal(float_bits(ACLOP_F32, actual), float_bits(ACLOP_F32, expected));
}

static void assert_same_state(const aclop_monitor *actual, const aclop_monitor *expected) {
    assert_int_equal(actual->step, expected->step);
    assert_same_float(actual->pre_val, expected->pre_val);
    assert_same_float(actual->min_val, expected->min_val);
    assert_same_float(actual->max_val, expected->max_val);
}

static void a_run_reports_each_trigger(void **state) {
    (void)state;
    static const aclop_monitor_report steps[] = {
        {1, NAN, ACLOP_TRIGGER_NOT_FINITE}, {0, 2, ACLOP_TRIGGER_NONE},
        {0, 1, ACLOP_TRIGGER_NONE},         {1, 2e6F, ACLOP_TRIGGER_THRESHOLD},
        {0, 2, ACLOP_TRIGGER_NONE},         {0, 2, ACLOP_TRIGGER_NONE},
        {0, 1, ACLOP_TRIGGER_NONE},         {1, 2e5F, ACLOP_TRIGGER_JUMP},
        {2, 6e3F, ACLOP_TRIGGER_JUMP},      {2, 2e4F, ACLOP_TRIGGER_THRESHOLD},
        {0, 3, ACLOP_TRIGGER_NONE},
    };
    warnings seen = {0};
    aclop_options options = {.warn = record_warning, .warn_context = &seen};
    aclop_monitor monitor = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        float values[] = {0, -steps[i].norm};
        aclop_tensor gradient = aclop_vector(values, ACLOP_F32, 2);
        aclop_monitor_report report;
        seen.count = 0;
        assert_ok(aclop_monitor_step(&monitor, &gradient, &report, &options));
        assert_int_equal(report.level, steps[i].level);
        assert_int_equal(report.trigger, steps[i].trigger);
        assert_same_float(report.norm, steps[i].norm);
        assert_int_equal(seen.count, report.level != 0);
    }
    assert_same_state(&monitor, &(aclop_monitor){.step = 11, .pre_val = 3, 1, 2e4F});
}

static void seeded_runs_match_the_oracle(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        random_source random = {.seed = seed};
        aclop_silent_check_params tight = {3, 200, 2, 100, 0.5};
        aclop_monitor monitor = {.params = seed % 2 ? tight : (aclop_silent_check_params){0},
                                 .patience = -1};
        aclop_monitor expected = {seed % 2 ? tight : default_silent_params, .min_val = 1e10F,
                                  .max_val = -1e10F};
        for (int step = 0; step < 30; step++) {
            double norm =
                fabs(float_value(ACLOP_F64, random_value(&random, ACLOP_F64, step % 8 == 7)));
            aclop_monitor_report report;
            assert_ok(aclop_monitor_step_norm(&monitor, norm, &report, NULL));
            aclop_monitor_report verdict = judge(&expected, (float)norm);
            expected.step++;
            assert_int_equal(report.level, verdict.level);
            assert_int_equal(report.trigger, verdict.trigger);
            assert_same_float(report.norm, verdict.norm);
            assert_same_state(&monitor, &expected);
        }
    }
}

/* Warms up on 1 and the next float, a span so narrow that 1.02 is a level-1 jump. */
static aclop_monitor warmed_up(int patience) {
    aclop_monitor monitor = {.patience = patience};
    for (int step = 0; step < 8; step++) {
        aclop_monitor_report report;
        assert_ok(aclop_monitor_step_norm(&monitor, step % 2 ? 1.0000001 : 1, &report, NULL));
        assert_int_equal(report.level, 0);
    }
    return monitor;
}

static void a_lasting_jump_becomes_the_new_scale(void **state) {
    (void)state;
    static const struct {
        int patience;
        double norms[6];
        const char *levels;
    } runs[] = {
        {0, {1.02, 1.02, 1.02, 1.02, 1.02, 1.02}, "112000"},
        {1, {1.02, 1.02, 9e3, 9e3, 1, 1}, "202000"},
        {5, {1.02, 1.03, 1.04, 1.05, 1.06, 1.06}, "111120"},
        {-1, {1.02, 1.02, 1.02, 1.02, 1.02, 1.02}, "111111"},
        {0, {1.02, 1.02, 1.02, 9e3, 9e3, 9e3}, "112112"},
        /* Any other step breaks the row, and no other trigger is ever accepted. */
        {0, {1.02, 1.02, 1, 1.02, 1.02, 1.02}, "110112"},
        {0, {1.02, 1.02, NAN, 1.02, 2e6, 1.02}, "111111"},
        {1, {2e6, 2e6, 2e6, INFINITY, -INFINITY, NAN}, "111111"},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        aclop_monitor monitor = warmed_up(runs[i].patience);
        for (int step = 0; runs[i].levels[step]; step++) {
            warnings seen = {0};
            aclop_options options = {.warn = record_warning, .warn_context = &seen};
            aclop_monitor_report report;
            float before = monitor.pre_val;
            assert_ok(aclop_monitor_step_norm(&monitor, runs[i].norms[step], &report, &options));
            assert_int_equal(report.level, runs[i].levels[step] - '0');
            assert_same_float(monitor.pre_val, report.level == 1 ? before : report.norm);
            assert_true(monitor.max_val >= monitor.pre_val);
            assert_true(report.level != 2 || contains_all(seen.last, "level 2|jump"));
        }
    }
}

static void a_restored_monitor_carries_on_and_a_cleared_one_forgets(void **state) {
    (void)state;
    aclop_monitor monitor = warmed_up(0);
    aclop_monitor_report report;
    assert_ok(aclop_monitor_step_norm(&monitor, 1000, &report, NULL));
    assert_ok(aclop_monitor_step_norm(&monitor, 1000, &report, NULL));
    aclop_monitor restored = {.step = monitor.step,
                              .pre_val = monitor.pre_val,
                              .min_val = monitor.min_val,
                              .max_val = monitor.max_val,
                              .jumps = monitor.jumps};
    assert_ok(aclop_monitor_step_norm(&restored, 1000, &report, NULL));
    assert_int_equal(report.level, 2);
    assert_ok(aclop_monitor_step_norm(&restored, 9000, &report, NULL));
    assert_int_equal(report.level, 0); /* hidden by the span */

    restored.step = 0;
    restored.pre_val = restored.min_val = restored.max_val = 0;
    for (int step = 0; step < 9; step++) {
        assert_ok(
            aclop_monitor_step_norm(&restored, step < 8 ? 1 + step % 2 : 9000, &report, NULL));
    }
    assert_int_equal(report.level, 2);
}

static void the_loss_scale_divides_the_norm_first(void **state) {
    (void)state;
    aclop_tensor gradient = aclop_vector((float[]){0x3p24F, 0x4p24F}, ACLOP_F32, 2);
    aclop_monitor monitor = {0};
    aclop_monitor_report report;
    assert_ok(aclop_monitor_step(&monitor, &gradient, &report, NULL));
    assert_int_equal(report.level, 1);
    monitor.loss_scale = 0x1p24;
    assert_ok(aclop_monitor_step(&monitor, &gradient, &report, NULL));
    assert_int_equal(report.level, 0);
    assert_same_float(report.norm, 5);
    monitor.loss_scale = 0x1p200; /* The scaled norm need not fit a float. */
    assert_ok(aclop_monitor_step_norm(&monitor, 0x6p200, &report, NULL));
    assert_same_float(monitor.pre_val, 6);
}

static void impossible_numbers_are_refused(void **state) {
    (void)state;
    static const double scales[] = {-1, NAN, INFINITY};
    aclop_monitor monitor = warmed_up(0);
    const aclop_monitor before = monitor;
    aclop_monitor_report report;
    assert_refused(aclop_monitor_step_norm(&monitor, -1e30, &report, NULL), ACLOP_ERR_VALUE,
                   "norm|-1e+30|negative");
    assert_refused(aclop_monitor_step_norm(&monitor, -1e-300, &report, NULL), ACLOP_ERR_VALUE,
                   "norm");
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        monitor.loss_scale = scales[i];
        assert_refused(aclop_monitor_step_norm(&monitor, 1, &report, NULL), ACLOP_ERR_VALUE,
                       "loss_scale");
    }
    assert_same_state(&monitor, &before);
    assert_ok(aclop_monitor_step_norm(&(aclop_monitor){0}, -0.0, &report, NULL));
    assert_ok(aclop_monitor_step_norm(&(aclop_monitor){.patience = -1}, -1e30, &report, NULL));
    assert_int_equal(report.level, 0);
}

static float measured_norm(const aclop_tensor *gradient, int threads) {
    aclop_monitor_report report;
    assert_ok(aclop_monitor_step(&(aclop_monitor){0}, gradient, &report,
                                 &(aclop_options){.threads = threads}));
    return report.norm;
}

static void the_norm_matches_the_oracle_and_the_gradient_is_kept(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        random_source random = {.seed = seed};
        int64_t shape[ACLOP_MAX_RANK];
        int rank = random_shape(&random, seed % 25 == 0 ? 100000 : (int64_t)seed, shape);
        aclop_tensor like = described((aclop_dtype)(ACLOP_F16 + seed % 4), rank, shape);
        scene memory = {0};
        unsigned layout = random_layout(&random) | (seed % 7 == 0 ? REPEATED : DENSE);
        aclop_tensor gradient = scene_tensor(&memory, &random, like, layout);
        fill_random(&gradient, &random, seed % 9 == 1);
        scene_snapshot(&memory);
        assert_same_float(measured_norm(&gradient, 1), norm_of(&gradient));
        assert_true(scene_as_expected(&memory));
        scene_free(&memory);
    }
    assert_same_float(measured_norm(&(aclop_tensor){NULL, ACLOP_F16, 1, .shape = {0}}, 1), 0);
}

/* Rounding to float hides nearly every change in the sum, so this tunes the first element until
 * its last bit decides which of two floats the norm becomes. Returns the bits that round up. */
static uint64_t find_tipping_point(const aclop_tensor *gradient) {
    store(gradient, origin, 0);
    float below = measured_norm(gradient, 1);
    uint64_t low = 0;
    uint64_t high = float_bits(ACLOP_F64, below);
    while (high - low > 1) {
        uint64_t middle = low + (high - low) / 2;
        store(gradient, origin, middle);
        *(measured_norm(gradient, 1) > below ? &high : &low) = middle;
    }
    return high;
}

static void check_order_of_summation(int rank, const int64_t *shape, uint64_t seed) {
    static const unsigned layouts[] = {DENSE, MISALIGNED, TRANSPOSED, REVERSED | PADDED};
    random_source random = {.seed = seed};
    scene memory = {0};
    aclop_tensor dense = scene_tensor(&memory, &random, described(ACLOP_F64, rank, shape), DENSE);
    fill_random(&dense, &random, false);
    uint64_t tipping_point = find_tipping_point(&dense);
    for (int i = 0; i < (int)COUNT_OF(layouts); i++) {
        aclop_tensor twin = scene_tensor(&memory, &random, dense, layouts[i]);
        copy_elements(&dense, &twin);
        store(&twin, origin, tipping_point - 1);
        float below = measured_norm(&twin, 8 - 2 * i);
        store(&twin, origin, tipping_point);
        assert_true(measured_norm(&twin, 8 - 2 * i) > below);
    }
    scene_free(&memory);
}

static void the_order_of_summation_ignores_layout_and_threads(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        check_order_of_summation(3, (int64_t[]){3, 7 + 20 * (int64_t)seed, 101}, seed);
    }
    check_order_of_summation(2, (int64_t[]){1201, 1031}, 0);
}

static void a_refusal_leaves_the_monitor_as_it_was(void **state) {
    (void)state;
    aclop_tensor floats = aclop_vector((float[]){3, 4}, ACLOP_F32, 2);
    aclop_tensor integers = aclop_vector((int32_t[]){3, 4}, ACLOP_I32, 2);
    aclop_monitor monitor = {0};
    aclop_monitor_report report;
    assert_refused(aclop_monitor_step(NULL, &floats, &report, NULL), ACLOP_ERR_PARAM, "monitor");
    assert_refused(aclop_monitor_step(&monitor, NULL, &report, NULL), ACLOP_ERR_PARAM, "gradient");
    assert_refused(aclop_monitor_step(&monitor, &floats, NULL, NULL), ACLOP_ERR_PARAM, "report");
    assert_refused(aclop_monitor_step(&monitor, &integers, &report, NULL), ACLOP_ERR_TYPE,
                   "aclop_monitor_step: |gradient|i32");
    assert_refused(aclop_monitor_step_norm(&monitor, 1, &report, &(aclop_options){.threads = -1}),
                   ACLOP_ERR_PARAM, "aclop_monitor_step_norm: |threads");
    aclop_tensor bf16 = aclop_vector((uint16_t[]){0}, ACLOP_BF16, 1);
    assert_refused(
        aclop_monitor_step(&monitor, &bf16, &report, &(aclop_options){.device = ACLOP_ASCEND_910}),
        ACLOP_ERR_TYPE, "gradient|bf16|ascend910");
    monitor.params.c_thresh_l1 = 100;
    assert_refused(aclop_monitor_step(&monitor, &floats, &report, NULL), ACLOP_ERR_VALUE,
                   "c_coeff_l1");
    assert_same_state(&monitor, &(aclop_monitor){0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_reports_each_trigger),
        cmocka_unit_test(seeded_runs_match_the_oracle),
        cmocka_unit_test(a_lasting_jump_becomes_the_new_scale),
        cmocka_unit_test(a_restored_monitor_carries_on_and_a_cleared_one_forgets),
        cmocka_unit_test(the_loss_scale_divides_the_norm_first),
        cmocka_unit_test(impossible_numbers_are_refused),
        cmocka_unit_test(the_norm_matches_the_oracle_and_the_gradient_is_kept),
        cmocka_unit_test(the_order_of_summation_ignores_layout_and_threads),
        cmocka_unit_test(a_refusal_leaves_the_monitor_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
