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
        assert_false(compare_one(ACLOP_F16, INFINITY, ACLOP_F32, 1e5, rule).passed);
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
    /* The RMS is of the finite values, and their squares need not fit in a double. */
    const double scales[] = {1e-3, 1e-200};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        double expected[] = {0, 3 * scales[i], INFINITY, NAN, 4 * scales[i], 0};
        double actual[] = {2.49e-7 * scales[i], expected[1],        INFINITY, NAN,
                           expected[4],         2.51e-7 * scales[i]};
        const aclop_comparison c = compare(aclop_vector(actual, ACLOP_F64, 6),
                                           aclop_vector(expected, ACLOP_F64, 6), "close");
        assert_true(c.failed == 1 && c.first_failure.coordinate[0] == 5);
        assert_true(fabs(c.rule.atol / scales[i] - 2.5e-7) < 1e-20);
    }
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
        cmocka_unit_test(ulps_count_across_zero_and_in_the_actual_dtype),
        cmocka_unit_test(cosine_survives_any_scale),
        cmocka_unit_test(own_tolerances_are_used_as_given),
        cmocka_unit_test(mismatched_operands_and_bad_rules_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
