/* The rules for arguments and outputs that all operators share: one test for each. */
#include "ops/operator_suite.h"

static const destination one_of_each_form[] = {TO_RESULT, TO_VIEW, TO_SELF};

static const operator_model *model_of(void **state) {
    return ((const operator_suite *)*state)->model;
}

static size_t form_count(void **state) {
    return model_of(state)->formula ? 3 : 2;
}

/* A valid f32 call whose operands and result all have this many rows of 3. */
static call valid_call(void **state, destination to, int64_t rows) {
    plan wanted = {ACLOP_F32, 2, {rows, 3}, .to = to, .dim = 1, .dim_extent = 3};
    return stage(model_of(state), &wanted, &(random_source){.seed = 1});
}

static aclop_tensor *last_input(call *made) {
    return &made->inputs[made->model->input_count - 1];
}

/* Also checks that nothing changed, and frees the call. */
static void expect_refusal(call *made, const arguments *given, aclop_status status,
                           const char *mentions) {
    prediction expected = predict(made);
    expected.allowed = just(status);
    aclop_status actual = given ? made->model->invoke(made->form, given) : invoke(made);
    assert_true(conclude(made, &expected, actual));
    assert_refused(actual, status, mentions);
}

static void null_tensors_are_refused(void **state) {
    int count = model_of(state)->input_count;
    for (size_t form = 0; form < form_count(state); form++) {
        for (int i = 0; i < count + (form != INPLACE); i++) {
            call made = valid_call(state, one_of_each_form[form], 2);
            arguments given = arguments_of(&made);
            *(i < count ? &given.inputs[i] : &given.out) = NULL;
            const char *output_name = form == OUT ? " out " : "result";
            expect_refusal(&made, &given, ACLOP_ERR_PARAM,
                           i < count ? made.model->input_names[i] : output_name);
        }
    }
}

static void invalid_descriptors_are_refused(void **state) {
    static float data[1];
    static const aclop_tensor invalid[] = {
        {NULL, ACLOP_F32, 1, .shape = {3}},
        {data, (aclop_dtype)DTYPE_COUNT, 1, .shape = {3}},
        {data, (aclop_dtype)-1, 1, .shape = {3}},
        {data, ACLOP_F32, -1, .shape = {3}},
        {data, ACLOP_F32, ACLOP_MAX_RANK + 1, .shape = {1, 1, 1, 1, 1, 1, 1, 1}},
        {data, ACLOP_F32, 2, .shape = {-2, 3}},
        {data, ACLOP_F32, 2, .shape = {INT64_MAX, 3}},
        {data, ACLOP_F32, 2, {2, 3}, .strides = {INT64_MAX, 1}},
        {data, ACLOP_F32, 2, {2, 3}, .strides = {3, INT64_MIN}},
    };
    int count = model_of(state)->input_count;
    for (size_t row = 0; row < COUNT_OF(invalid); row++) {
        for (int i = 0; i <= count; i++) {
            call made = valid_call(state, TO_VIEW, 2);
            *(i < count ? &made.inputs[i] : &made.out) = invalid[row];
            expect_refusal(&made, NULL, ACLOP_ERR_PARAM,
                           i < count ? made.model->input_names[i] : " out");
        }
    }
}

static void invalid_options_are_refused(void **state) {
    for (size_t form = 0; form < form_count(state); form++) {
        call made = valid_call(state, one_of_each_form[form], 2);
        made.options.numerics = (aclop_numerics)(ACLOP_TORCH + 1);
        expect_refusal(&made, NULL, ACLOP_ERR_PARAM, "numerics|4");
        made = valid_call(state, one_of_each_form[form], 2);
        made.options.threads = -1;
        expect_refusal(&made, NULL, ACLOP_ERR_PARAM, "threads|-1");
    }
}

static void a_device_takes_no_recipe_and_only_its_own_saturation(void **state) {
    static const struct {
        aclop_options options;
        const char *mentions;
    } rows[] = {
        {{.device = (aclop_device)(ACLOP_ASCEND_950 + 1)}, "options.device|4"},
        {{.device = (aclop_device)-1}, "options.device|-1"},
        {{.device = ACLOP_ASCEND_910B, .numerics = ACLOP_STEPWISE}, "ascend910b|stepwise"},
        {{.device = ACLOP_ASCEND_950, .saturate = true}, "ascend950|saturate|would give inf"},
    };
    for (size_t i = 0; i < form_count(state) * COUNT_OF(rows); i++) {
        call made = valid_call(state, one_of_each_form[i / COUNT_OF(rows)], 2);
        made.options = rows[i % COUNT_OF(rows)].options;
        expect_refusal(&made, NULL, ACLOP_ERR_PARAM, rows[i % COUNT_OF(rows)].mentions);
    }
}

static void null_options_mean_the_defaults(void **state) {
    call made = valid_call(state, TO_VIEW, 100);
    prediction expected = predict(&made);
    arguments given = arguments_of(&made);
    given.options = NULL;
    assert_true(conclude(&made, &expected, made.model->invoke(OUT, &given)));
}

static void the_result_may_not_be_an_inputs_struct(void **state) {
    for (int i = 0; i < model_of(state)->input_count; i++) {
        call made = valid_call(state, TO_RESULT, 2);
        arguments given = arguments_of(&made);
        given.out = given.inputs[i];
        expect_refusal(&made, &given, ACLOP_ERR_PARAM, "result");
    }
}

static void the_result_is_unnamed(void **state) {
    call made = valid_call(state, TO_RESULT, 2);
    made.inputs[0].names[0] = last_input(&made)->names[0] = "batch";
    int successes = 0;
    assert_true(check_call(&made, &successes));
    assert_int_equal(successes, 1);
}

static void out_must_have_the_results_dtype(void **state) {
    call made = valid_call(state, TO_VIEW, 2);
    made.out.dtype = ACLOP_I32;
    expect_refusal(&made, NULL, ACLOP_ERR_TYPE, " out|i32|f32");
    made = valid_call(state, TO_OTHER_SHAPE, 2);
    made.out.dtype = ACLOP_F16;
    expect_refusal(&made, NULL, ACLOP_ERR_TYPE, " out|f16|f32");
}

static void a_borrowed_out_is_never_resized(void **state) {
    call made = valid_call(state, TO_VIEW, 2);
    made.out.shape[1] = 1;
    expect_refusal(&made, NULL, ACLOP_ERR_SHAPE, " out|[2, 1]|[2, 3]");
}

static void an_out_that_an_input_uses_is_never_resized(void **state) {
    call made = valid_call(state, TO_OWNER, 2);
    made.inputs[0].data = made.out.data;
    /* Even where the input uses memory that the owner's own view no longer reaches. */
    made.out.shape[0] = 0;
    expect_refusal(&made, NULL, ACLOP_ERR_SHAPE, " out|[0, 3]|[2, 3]");
}

static void an_out_whose_elements_overlap_is_refused(void **state) {
    static const int64_t strides[][2] = {{0, 1}, {3, 0}, {2, 1}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        for (size_t form = OUT; form < form_count(state); form++) {
            call made = valid_call(state, one_of_each_form[form], 2);
            memcpy((form == OUT ? &made.out : made.inputs)->strides, strides[i], sizeof strides[i]);
            expect_refusal(&made, NULL, ACLOP_ERR_OVERLAP, form == OUT ? " out" : "self");
        }
    }
}

static void a_result_too_large_to_address_is_refused(void **state) {
    call made = valid_call(state, TO_RESULT, 2);
    for (int i = 0; i < made.model->input_count; i++) {
        made.inputs[i].shape[0] = INT64_C(1) << 60;
        made.inputs[i].strides[0] = 0;
    }
    assert_refused(invoke(&made), ACLOP_ERR_PARAM, "1152921504606846976");
    call_free(&made);
}

static void outgrown_storage_stays_alive_and_grows_geometrically(void **state) {
    enum { MOST_ROWS = 2000 };
    aclop_tensor out = {0};
    aclop_tensor views[32] = {{0}};
    size_t moves = 0;
    for (int rows = 1; rows <= MOST_ROWS; rows += 1 + rows / 64) {
        call made = valid_call(state, TO_BLANK, rows);
        arguments given = arguments_of(&made);
        given.out = &out;
        assert_ok(made.model->invoke(OUT, &given));
        call_free(&made);
        if (out.data != views[moves].data) {
            assert_true(++moves < COUNT_OF(views));
            assert_ok(aclop_view(&out, &views[moves]));
        }
    }
    /* Were any of these freed, a sanitizer would object, or a later one would take its place. */
    for (size_t i = 1; i <= moves; i++) {
        memset(views[i].data, (int)i, (size_t)count_of(&views[i]) * sizeof(float));
    }
    for (size_t i = 1; i <= moves; i++) {
        assert_int_equal(*(unsigned char *)views[i].data, i);
    }
    aclop_tensor_free(&out);
}

int run_rule_tests(const operator_suite *suite) {
    operator_suite state = *suite;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(null_tensors_are_refused, &state),
        cmocka_unit_test_prestate(invalid_descriptors_are_refused, &state),
        cmocka_unit_test_prestate(invalid_options_are_refused, &state),
        cmocka_unit_test_prestate(a_device_takes_no_recipe_and_only_its_own_saturation, &state),
        cmocka_unit_test_prestate(null_options_mean_the_defaults, &state),
        cmocka_unit_test_prestate(the_result_may_not_be_an_inputs_struct, &state),
        cmocka_unit_test_prestate(the_result_is_unnamed, &state),
        cmocka_unit_test_prestate(out_must_have_the_results_dtype, &state),
        cmocka_unit_test_prestate(a_borrowed_out_is_never_resized, &state),
        cmocka_unit_test_prestate(an_out_that_an_input_uses_is_never_resized, &state),
        cmocka_unit_test_prestate(an_out_whose_elements_overlap_is_refused, &state),
        cmocka_unit_test_prestate(a_result_too_large_to_address_is_refused, &state),
        cmocka_unit_test_prestate(outgrown_storage_stays_alive_and_grows_geometrically, &state),
    };
    return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
