#include "support/silent_model.h"
#include "support/testing.h"

#include <math.h>

/* A call at level 1, so that a refusal that comes too late shows in the gradient. */
static silent_call valid_call(void) {
    static const char *const literals[] = {"f32 [1, 2]", "f32 inf", "f32 [1]",
                                           "f32 1",      "f32 2",   "i32 7"};
    silent_call made = {.params = default_silent_params};
    for (int role = 0; role < SILENT_TENSORS; role++) {
        made.tensors[role] = parse_tensor(&made.memory, literals[role]);
    }
    return made;
}

static void expect_refusal(silent_call *made, aclop_status status, const char *mentions) {
    scene_snapshot(&made->memory);
    assert_refused(invoke_silent(made), status, mentions);
    assert_true(contains_all(aclop_last_error(), "aclop_silent_check: "));
    assert_true(conclude_silent(made, &(silent_prediction){.allowed = just(status)}, status));
}

static void the_defaults_are_the_documented_ones(void **state) {
    (void)state;
    aclop_silent_check_params params = aclop_silent_check_defaults();
    assert_memory_equal(&params, &default_silent_params, sizeof params);
}

static void each_level_begins_where_the_rule_says(void **state) {
    (void)state;
    static const struct {
        float val, pre, min, max;
        int32_t counter, level;
    } rows[] = {
        /* The four questions that only the hardware can settle. */
        {3751, 1, 1, 2, 7, 0},
        {0, 6001, 6000, 6001, 7, 0},
        {10000, 0, 0, 10000, 7, 0},
        {2, 1, 1, 1, 7, 0},
        /* Thresholds, which need no warm-up. */
        {10001, 0, 0, 0, 0, 2},
        {1000000, 0, 0, 0, 0, 2},
        {1000001, 0, 0, 0, 0, 1},
        {NAN, 0, 0, 0, 0, 1},
        {-INFINITY, 0, 0, 0, 0, 1},
        /* Jumps, which do. */
        {5001, 1, 1, 2, 7, 0},
        {5002, 1, 1, 2, 7, 2},
        {5002, 1, 1, 2, 6, 0},
        {100001, 1, 1, 2, 7, 2},
        {100002, 1, 1, 2, 7, 1},
        {5002, 1, 2, 1, 7, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        silent_call made = valid_call();
        aclop_tensor *t = made.tensors;
        *(float *)t[VAL].data = rows[i].val;
        *(float *)t[PRE].data = rows[i].pre;
        *(float *)t[MIN].data = rows[i].min;
        *(float *)t[MAX].data = rows[i].max;
        *(int32_t *)t[COUNTER].data = rows[i].counter;
        warnings seen = {0};
        aclop_options options = {.warn = record_warning, .warn_context = &seen};
        silent_prediction expected = predict_silent(&made);
        aclop_status status = aclop_silent_check(&t[GRAD], &t[VAL], &t[PRE], &t[MIN], &t[MAX],
                                                 &t[COUNTER], NULL, &made.result, &options);
        assert_int_equal(expected.level, rows[i].level);
        assert_true(conclude_silent(&made, &expected, status));
        assert_int_equal(seen.count, rows[i].level != 0);
    }
}

static void seeded_calls_match_the_oracle(void **state) {
    (void)state;
    int levels[3] = {0};
    for (uint64_t seed = 0; seed < 6000; seed++) {
        silent_call made =
            random_silent_call(&(random_source){.seed = seed}, seed % 100 ? 20 : 20000);
        levels[predict_silent(&made).level]++;
        assert_true(check_silent_call(&made));
        made = arbitrary_silent_call(&(random_source){.seed = seed});
        assert_true(check_silent_call(&made));
    }
    assert_true(levels[0] > 500 && levels[1] > 500 && levels[2] > 500);
}

static void a_large_gradient_is_zeroed_and_its_gaps_are_not(void **state) {
    (void)state;
    silent_call made = valid_call();
    aclop_tensor like = described(ACLOP_F32, 2, (int64_t[]){2053, 2063});
    made.tensors[GRAD] = scene_tensor(&made.memory, &(random_source){0}, like, PADDED | GUARDED);
    made.options.threads = 3;
    assert_true(check_silent_call(&made));
}

static void wrong_dtypes_and_sizes_are_refused(void **state) {
    (void)state;
    static const struct {
        int role;
        aclop_status status;
        const char *literal, *mentions;
    } rows[] = {
        {GRAD, ACLOP_ERR_TYPE, "f64 [1]", "input_grad|f64"},
        {VAL, ACLOP_ERR_TYPE, "i32 1", "val|i32"},
        {PRE, ACLOP_ERR_TYPE, "f16 1", "pre_val|f16"},
        {MIN, ACLOP_ERR_TYPE, "bf16 1", "min_val|bf16"},
        {MAX, ACLOP_ERR_TYPE, "f64 1", "max_val|f64"},
        {COUNTER, ACLOP_ERR_TYPE, "f32 7", "val_counter|f32"},
        {VAL, ACLOP_ERR_SHAPE, "f32 [1, 2]", "val|[2]"},
        {PRE, ACLOP_ERR_SHAPE, "f32 []", "pre_val|[0]"},
        {MIN, ACLOP_ERR_SHAPE, "f32 [[1], [2]]", "min_val|[2, 1]"},
        {MAX, ACLOP_ERR_SHAPE, "f32 [1, 2]", "max_val|[2]"},
        {COUNTER, ACLOP_ERR_SHAPE, "i64 []", "val_counter|[0]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        silent_call made = valid_call();
        made.tensors[rows[i].role] = parse_tensor(&made.memory, rows[i].literal);
        expect_refusal(&made, rows[i].status, rows[i].mentions);
    }
}

static void constants_must_be_above_zero_in_float32(void **state) {
    (void)state;
    static const char *const fields[] = {"c_thresh_l1", "c_coeff_l1", "c_thresh_l2", "c_coeff_l2"};
    static const double values[] = {0, -1, NAN, 1e-60};
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            silent_call made = valid_call();
            aclop_silent_check_params *c = &made.params;
            *(double *[]){&c->c_thresh_l1, &c->c_coeff_l1, &c->c_thresh_l2, &c->c_coeff_l2}[field] =
                values[i];
            expect_refusal(&made, ACLOP_ERR_VALUE, fields[field]);
        }
    }
}

static void written_tensors_may_not_overlap(void **state) {
    (void)state;
    static const int pairs[][2] = {{GRAD, PRE}, {GRAD, MIN}, {GRAD, MAX},
                                   {PRE, MIN},  {PRE, MAX},  {MIN, MAX}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        silent_call made = valid_call();
        char mentions[32];
        snprintf(mentions, sizeof mentions, "%s|%s", silent_names[pairs[i][0]],
                 silent_names[pairs[i][1]]);
        made.tensors[pairs[i][1]].data = made.tensors[pairs[i][0]].data;
        expect_refusal(&made, ACLOP_ERR_OVERLAP, mentions);
    }
    silent_call made = valid_call();
    made.tensors[GRAD].strides[0] = 0;
    expect_refusal(&made, ACLOP_ERR_OVERLAP, "input_grad");
}

static void missing_and_invalid_arguments_are_refused(void **state) {
    (void)state;
    silent_call made = valid_call();
    aclop_tensor *t = made.tensors;
    for (int role = 0; role <= SILENT_TENSORS; role++) {
        aclop_tensor *p[] = {t, t + 1, t + 2, t + 3, t + 4, t + 5, &made.result};
        p[role] = NULL;
        assert_refused(aclop_silent_check(p[0], p[1], p[2], p[3], p[4], p[5], NULL, p[6], NULL),
                       ACLOP_ERR_PARAM, role < SILENT_TENSORS ? silent_names[role] : "result");
    }
    for (int role = 0; role < SILENT_TENSORS; role++) {
        assert_refused(
            aclop_silent_check(t, t + 1, t + 2, t + 3, t + 4, t + 5, NULL, t + role, NULL),
            ACLOP_ERR_PARAM, "result");
    }
    assert_tensor(&t[GRAD], "f32 [1, 2]");
    made.options.threads = -1;
    expect_refusal(&made, ACLOP_ERR_PARAM, "threads");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_the_documented_ones),
        cmocka_unit_test(each_level_begins_where_the_rule_says),
        cmocka_unit_test(seeded_calls_match_the_oracle),
        cmocka_unit_test(a_large_gradient_is_zeroed_and_its_gaps_are_not),
        cmocka_unit_test(wrong_dtypes_and_sizes_are_refused),
        cmocka_unit_test(constants_must_be_above_zero_in_float32),
        cmocka_unit_test(written_tensors_may_not_overlap),
        cmocka_unit_test(missing_and_invalid_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
