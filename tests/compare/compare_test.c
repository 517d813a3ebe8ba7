/* Each rule at its boundary, and inputs that other comparisons have got wrong. */
#include "support/files.h"

#include <float.h>

static const char *const rules[] = {"close", "exact", "torch", "ulp=3", "ascend"};
static const aclop_dtype floats[] = {ACLOP_F16, ACLOP_BF16, ACLOP_F32, ACLOP_F64};

static aclop_comparison compare(aclop_tensor actual, aclop_tensor expected, const char *rule_text) {
    aclop_rule rule;
    aclop_comparison comparison;
    assert_ok(aclop_rule_from_text(rule_text, &rule));
    assert_ok(aclop_compare(&actual, &expected, &rule, &comparison));
    return comparison;
}

static aclop_tensor one(void *element, aclop_dtype dtype) {
    return aclop_vector(element, dtype, 1);
}

static aclop_comparison compare_one(aclop_dtype dtype, double a, aclop_dtype expected_dtype,
                                    double e, const char *rule) {
    double room[2];
    aclop_tensor actual = one(&room[0], dtype);
    aclop_tensor expected = one(&room[1], expected_dtype);
    assert_ok(aclop_set(&actual, (int64_t[]){0}, aclop_float(a)));
    assert_ok(aclop_set(&expected, (int64_t[]){0}, aclop_float(e)));
    return compare(actual, expected, rule);
}

static bool passes(aclop_dtype dtype, double a, double e, const char *rule) {
    return compare_one(dtype, a, dtype, e, rule).passed;
}

static void non_finite_values_match_only_themselves(void **state) {
    (void)state;
    const double values[] = {INFINITY, -INFINITY, NAN, 65504, 0};
    for (size_t i = 0; i < COUNT_OF(rules) * COUNT_OF(floats); i++) {
        const char *rule = rules[i % COUNT_OF(rules)];
        const aclop_dtype dtype = floats[i / COUNT_OF(rules)];
        for (size_t a = 0; a < COUNT_OF(values); a++) {
            for (size_t e = 0; e < 3; e++) {
                assert_int_equal(passes(dtype, values[a], values[e], rule), a == e);
                assert_int_equal(passes(dtype, values[e], values[a], rule), a == e);
            }
        }
        uint32_t nans[] = {0x7FC00000, 0xFF800001};
        assert_int_equal(compare(one(nans, ACLOP_F32), one(nans + 1, ACLOP_F32), rule).different,
                         0);
    }
    assert_false(passes(ACLOP_F16, INFINITY, 65504, "ulp=18446744073709551615"));
}

static void one_outlier_or_one_integer_fails_every_rule(void **state) {
    (void)state;
    uint16_t ones[1000];
    uint16_t outlier[1000];
    for (int i = 0; i < 1000; i++) {
        ones[i] = 0x3C00;
        outlier[i] = i == 777 ? 0x7B53 : 0x3C00; /* 60000 */
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        aclop_comparison c = compare(aclop_vector(outlier, ACLOP_F16, 1000),
                                     aclop_vector(ones, ACLOP_F16, 1000), rules[i]);
        assert_true(!c.passed && c.failed == 1 && c.first_failure.coordinate[0] == 777);
        assert_false(passes(ACLOP_I32, 100009, 100000, rules[i]));

        int64_t neighbours[] = {INT64_MAX, INT64_MAX - 1}; /* one double stands for both */
        c = compare(one(neighbours, ACLOP_I64), one(neighbours + 1, ACLOP_I64), rules[i]);
        if (c.rule.kind == ACLOP_RULE_ULP) {
            assert_true(c.passed && c.different == 1);
            continue;
        }
        assert_true(!c.passed && c.max_absolute.absolute == 1 && c.rule.kind == ACLOP_RULE_EXACT);
    }
    int64_t ends[] = {INT64_MAX, INT64_MIN};
    assert_true(compare(one(ends, ACLOP_I64), one(ends + 1, ACLOP_I64), "exact").max_ulps.ulps ==
                UINT64_MAX);
    assert_true(compare(one(ends, ACLOP_U64), one(ends + 1, ACLOP_U64), "exact").max_ulps.ulps ==
                1);
    uint8_t truths[] = {1, 255, 0};
    assert_true(compare(one(truths, ACLOP_BOOL), one(truths + 1, ACLOP_BOOL), "exact").passed);
    assert_false(compare(one(truths, ACLOP_BOOL), one(truths + 2, ACLOP_BOOL), "exact").passed);
}

/* An actual of exactly 1 or 0 against a double lets the error be set to any size. */
static void each_dtype_has_its_own_limits(void **state) {
    (void)state;
    const double rtols[] = {1e-3, 1.6e-2, 1.3e-6, 1e-7};
    const double atols[] = {1e-5, 1e-5, 1e-5, 1e-7};
    const double means[] = {0x1p-10, 0x1p-7, 0x1p-13, 0x1p-13};
    for (size_t i = 0; i < 2 * COUNT_OF(floats); i++) {
        const size_t d = i / 2;
        const bool inside = i % 2;
        const double margin = inside ? 0.999 : 1.001;
        const double large = 0x1p15 / (1 + margin * (rtols[d] + atols[d] * 0x1p-15));
        const double tiny = margin * atols[d] / (1 - rtols[d]);
        const double near_one = 1 / (1 + margin * means[d]);
        assert_int_equal(compare_one(floats[d], 0x1p15, ACLOP_F64, large, "torch").passed, inside);
        assert_int_equal(compare_one(floats[d], 0, ACLOP_F64, tiny, "torch").passed, inside);
        assert_int_equal(compare_one(floats[d], 1, ACLOP_F64, near_one, "ascend").passed, inside);
        const double far = 1 / (1 + margin * 10 * means[d]);
        assert_int_equal(compare_one(floats[d], 1, ACLOP_F64, far, "ascend").failed, !inside);
    }
}

static void close_does_not_take_zeros_for_tiny_values(void **state) {
    (void)state;
    assert_true(passes(ACLOP_F32, 0, 9e-6, "torch"));
    assert_false(passes(ACLOP_F32, 0, 9e-6, "close"));
    /* The median is of the values that are finite and not 0. */
    const double scales[] = {1e-3, 1e-200};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const double unit = scales[i];
        double expected[] = {0, 3 * unit, INFINITY, NAN, -4 * unit, 0, 900 * unit};
        double actual[] = {3.99e-7 * unit, 3 * unit,       INFINITY,  NAN,
                           -4 * unit,      4.01e-7 * unit, 900 * unit};
        const aclop_comparison c = compare(aclop_vector(actual, ACLOP_F64, 7),
                                           aclop_vector(expected, ACLOP_F64, 7), "close");
        assert_true(c.failed == 1 && c.first_failure.coordinate[0] == 5);
        assert_true(fabs(c.rule.atol / unit - 4e-7) < 1e-20);
    }
    static float outlier_and_zeros[4096] = {1000};
    static float outlier_and_tiny[4096] = {1000};
    for (int i = 1; i < 4096; i++) {
        outlier_and_tiny[i] = 5e-6F;
    }
    assert_int_equal(compare(aclop_vector(outlier_and_zeros, ACLOP_F32, 4096),
                             aclop_vector(outlier_and_tiny, ACLOP_F32, 4096), "close")
                         .failed,
                     4095);
}

static void the_nearest_value_passes_every_rule(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *rule = rules[i];
        for (int step = 0; step < 20; step++) { /* f16 is spaced 6e-8 apart here */
            const double tiny = 1e-6 + step * 1e-8;
            assert_true(compare_one(ACLOP_F16, tiny, ACLOP_F64, tiny, rule).passed);
            assert_true(compare_one(ACLOP_F32, tiny * 1e-38, ACLOP_F64, tiny * 1e-38, rule).passed);
        }
        assert_true(compare_one(ACLOP_F16, 0, ACLOP_F32, 2e-8, rule).passed);
        assert_false(compare_one(ACLOP_F16, 2e-5, ACLOP_F64, 1e-6, rule).passed);

        assert_true(compare_one(ACLOP_F16, INFINITY, ACLOP_F64, 120000, rule).passed);
        assert_true(compare_one(ACLOP_F16, -INFINITY, ACLOP_F32, -65520, rule).passed);
        assert_true(compare_one(ACLOP_BF16, INFINITY, ACLOP_F64, 1e39, rule).passed);
        assert_false(compare_one(ACLOP_F16, INFINITY, ACLOP_F64, 65519, rule).passed);
        assert_false(compare_one(ACLOP_F16, -INFINITY, ACLOP_F64, 120000, rule).passed);
        assert_false(compare_one(ACLOP_F16, 65504, ACLOP_F64, 120000, rule).passed);
        assert_false(compare_one(ACLOP_F32, FLT_MAX, ACLOP_F64, 1e39, rule).passed);
    }
    assert_false(compare_one(ACLOP_F16, 0x1p-20, ACLOP_F64, 0x1.1p-20, "close").passed);
}

/* torch.isclose gave each of these verdicts. Exact arithmetic would fail the first. */
static void torch_works_in_the_dtype(void **state) {
    (void)state;
    assert_true(passes(ACLOP_F16, 0.477783203125, 0.478271484375, "torch"));
    assert_true(passes(ACLOP_BF16, 0.9921875, 0.9765625, "torch"));
    assert_false(passes(ACLOP_F16, 0.477783203125, 0.478271484375, "close"));
    assert_false(passes(ACLOP_F16, 0.4775390625, 0.47802734375, "torch"));
    assert_false(compare_one(ACLOP_F16, 0.477783203125, ACLOP_F32, 0.478271484375, "torch").passed);
}

static void integers_take_a_tolerance_that_is_asked_for(void **state) {
    (void)state;
    uint8_t values[] = {10, 10, 9, 14};
    const aclop_tensor actual = aclop_vector(values, ACLOP_U8, 2);
    const aclop_tensor expected = aclop_vector(values + 2, ACLOP_U8, 2);
    const struct {
        aclop_rule rule;
        int failed;
    } cases[] = {{{.kind = ACLOP_RULE_TOLERANCE, .atol = 4}, 0},
                 {{.kind = ACLOP_RULE_TOLERANCE, .atol = 3.9}, 1},
                 {{.kind = ACLOP_RULE_TORCH, .rtol = 0.3}, 0},
                 {{.kind = ACLOP_RULE_TORCH, .rtol = 0.2}, 1},
                 {{.kind = ACLOP_RULE_ULP, .ulps = 4}, 0},
                 {{.kind = ACLOP_RULE_ULP, .ulps = 3}, 1},
                 {{.kind = ACLOP_RULE_TORCH}, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        aclop_comparison c;
        assert_ok(aclop_compare(&actual, &expected, &cases[i].rule, &c));
        assert_int_equal(c.failed, cases[i].failed);
    }
}

static void a_share_of_failures_can_be_forgiven(void **state) {
    (void)state;
    float actual[100];
    float expected[100];
    for (int i = 0; i < 100; i++) {
        expected[i] = 1;
        actual[i] = i >= 29 ? 1 : i == 0 ? NAN : 60000;
    }
    const aclop_tensor a = aclop_vector(actual, ACLOP_F32, 100);
    const aclop_tensor e = aclop_vector(expected, ACLOP_F32, 100);
    aclop_comparison c;
    for (aclop_rule_kind kind = ACLOP_RULE_CLOSE; kind <= ACLOP_RULE_TOLERANCE; kind++) {
        assert_ok(aclop_compare(&a, &e, &(aclop_rule){.kind = kind, .allow = 0.29}, &c));
        assert_true(c.passed && c.failed == 29 && c.forgiven == 29);
        assert_ok(aclop_compare(&a, &e, &(aclop_rule){.kind = kind, .allow = 0.2899}, &c));
        assert_true(!c.passed && c.failed == 29 && c.forgiven == 0);
    }
    for (int i = 29; i < 100; i++) {
        actual[i] = 1.0005F;
    }
    assert_ok(aclop_compare(&a, &e, &(aclop_rule){.kind = ACLOP_RULE_ASCEND, .allow = 0.5}, &c));
    assert_true(!c.passed && c.forgiven == 29); /* the mean of the rest */
}

static void ulps_count_across_zero_and_in_the_actual_dtype(void **state) {
    (void)state;
    assert_true(passes(ACLOP_F32, 0.0, -0.0, "ulp=0"));
    assert_false(passes(ACLOP_F32, 0.0, -0.0, "exact"));
    assert_true(passes(ACLOP_F16, 0x1p-24, -0x1p-23, "ulp=3"));
    assert_false(passes(ACLOP_F16, 0x1p-24, -0x1p-23, "ULP=2"));
    assert_true(compare_one(ACLOP_F64, DBL_MAX, ACLOP_F64, -DBL_MAX, "close").max_ulps.ulps ==
                2 * UINT64_C(0x7FEFFFFFFFFFFFFF));
    const aclop_comparison c = compare_one(ACLOP_F16, 1, ACLOP_F32, 1 + 0x1p-12, "exact");
    assert_true(c.passed && c.max_ulps.ulps == 0 && c.max_absolute.absolute == 0x1p-12);
    assert_true(c.max_absolute.actual_bits == 0x3C00 && c.max_absolute.expected_bits == 0x3F800800);
}

static void cosine_survives_any_scale(void **state) {
    (void)state;
    const double scales[] = {1, 1e300, 1e-300, 0x1p-1070};
    for (size_t i = 0; i < COUNT_OF(scales) * COUNT_OF(scales); i++) {
        double actual[] = {3 * scales[i / 4], 4 * scales[i / 4]};
        double expected[] = {-4 * scales[i % 4], -3 * scales[i % 4]};
        const aclop_comparison c = compare(aclop_vector(actual, ACLOP_F64, 2),
                                           aclop_vector(expected, ACLOP_F64, 2), "close");
        assert_true(fabs(c.cosine + 0.96) < 1e-14);
    }
    assert_true(compare_one(ACLOP_F32, 0, ACLOP_F32, 1, "close").cosine == 0);
    assert_true(compare_one(ACLOP_F32, NAN, ACLOP_F32, INFINITY, "close").cosine == 1);
}

static void own_tolerances_are_used_as_given(void **state) {
    (void)state;
    float values[] = {1.75F, 1};
    const aclop_tensor actual = one(values, ACLOP_F32);
    const aclop_tensor expected = one(values + 1, ACLOP_F32);
    const struct {
        aclop_rule rule;
        bool passes;
    } cases[] = {{{.kind = ACLOP_RULE_TOLERANCE, .rtol = 0.25, .atol = 0.5}, true},
                 {{.kind = ACLOP_RULE_TOLERANCE, .rtol = 0.25, .atol = 0.4999}, false},
                 {{.kind = ACLOP_RULE_TOLERANCE, .rtol = 0, .atol = 0}, false},
                 {{.kind = ACLOP_RULE_TORCH, .rtol = 0, .atol = 0.75}, true},
                 {{.kind = ACLOP_RULE_CLOSE, .rtol = 0.25, .atol = 0.5}, false},
                 {{.kind = ACLOP_RULE_CLOSE, .rtol = 0.375, .atol = 0.5}, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        aclop_comparison c;
        assert_ok(aclop_compare(&actual, &expected, &cases[i].rule, &c));
        assert_int_equal(c.passed, cases[i].passes);
    }
    const aclop_tensor empty = aclop_vector(NULL, ACLOP_F32, 0);
    assert_true(compare(empty, empty, "ascend").passed);
}

static void mismatched_operands_and_bad_rules_are_refused(void **state) {
    (void)state;
    double room[2] = {0};
    aclop_comparison c = {.count = 77};
    const aclop_tensor f32 = one(room, ACLOP_F32);
    const aclop_tensor matrix = aclop_matrix(room, ACLOP_F32, 1, 1);
    assert_refused(aclop_compare(&f32, &matrix, NULL, &c), ACLOP_ERR_SHAPE,
                   "aclop_compare: actual has shape [1], but expected has [1, 1]");
    const aclop_dtype pairs[][2] = {{ACLOP_F32, ACLOP_F16},
                                    {ACLOP_F16, ACLOP_BF16},
                                    {ACLOP_I32, ACLOP_I64},
                                    {ACLOP_I32, ACLOP_F64}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const aclop_tensor actual = one(room, pairs[i][0]);
        const aclop_tensor expected = one(room, pairs[i][1]);
        assert_refused(aclop_compare(&actual, &expected, NULL, &c), ACLOP_ERR_TYPE, "actual is ");
    }
    const aclop_rule bad[] = {{.kind = (aclop_rule_kind)9},
                              {.kind = ACLOP_RULE_ROUNDING},
                              {.allow = 1.5},
                              {.allow = NAN},
                              {.rtol = -1},
                              {.atol = NAN},
                              {.rtol = INFINITY},
                              {.ulps = 1},
                              {.kind = ACLOP_RULE_EXACT, .rtol = 1, .atol = 1}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(aclop_compare(&f32, &f32, &bad[i], &c), ACLOP_ERR_PARAM, "aclop_compare: ");
    }
    assert_refused(aclop_compare(NULL, &f32, NULL, &c), ACLOP_ERR_PARAM, "actual is NULL");
    assert_refused(aclop_compare(&f32, &f32, NULL, NULL), ACLOP_ERR_PARAM, "comparison is NULL");
    assert_int_equal(c.count, 77);

    static const char *const texts[] = {
        "", "ulp", "ulp=", "ulp=-1", "ulp=1.5", "tolerance", "ulp=18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_refused(aclop_rule_from_text(texts[i], &c.rule), ACLOP_ERR_PARAM, "is not close");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(non_finite_values_match_only_themselves),
        cmocka_unit_test(one_outlier_or_one_integer_fails_every_rule),
        cmocka_unit_test(each_dtype_has_its_own_limits),
        cmocka_unit_test(close_does_not_take_zeros_for_tiny_values),
        cmocka_unit_test(the_nearest_value_passes_every_rule),
        cmocka_unit_test(torch_works_in_the_dtype),
        cmocka_unit_test(integers_take_a_tolerance_that_is_asked_for),
        cmocka_unit_test(a_share_of_failures_can_be_forgiven),
        cmocka_unit_test(ulps_count_across_zero_and_in_the_actual_dtype),
        cmocka_unit_test(cosine_survives_any_scale),
        cmocka_unit_test(own_tolerances_are_used_as_given),
        cmocka_unit_test(mismatched_operands_and_bad_rules_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
