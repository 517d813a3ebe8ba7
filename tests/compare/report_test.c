/* A comparison as text, and that no text depends on the locale. */
#include "support/files.h"

#include <locale.h>

static aclop_report_text report(aclop_tensor actual, aclop_tensor expected, aclop_rule rule) {
    aclop_comparison comparison;
    assert_ok(aclop_compare(&actual, &expected, &rule, &comparison));
    return aclop_comparison_text(&comparison);
}

static void a_failure_reads_in_full(void **state) {
    (void)state;
    float actual[] = {1, 0x1.000004p1F, 3.5F, 3};
    float expected[] = {1, 2, 3, 4};
    assert_string_equal(
        report(aclop_matrix(actual, ACLOP_F32, 2, 2), aclop_matrix(expected, ACLOP_F32, 2, 2),
               (aclop_rule){.kind = ACLOP_RULE_TORCH})
            .chars,
        "FAIL: f32 [2, 2] under torch (rtol 1.3e-06, atol 1e-05)\n"
        "elements: 4, failing: 2, differing in bits: 3\n"
        "first failure at [1, 0]: actual 3.5 (0x40600000), expected 3 (0x40400000)\n"
        "worst failures:\n"
        "  [1, 1]: actual 3 (0x40400000), expected 4 (0x40800000), off by 1\n"
        "  [1, 0]: actual 3.5 (0x40600000), expected 3 (0x40400000), off by 0.5\n"
        "max absolute error 1 at [1, 1]: actual 3 (0x40400000), expected 4 (0x40800000)\n"
        "max relative error 0.25 at [1, 1]: actual 3 (0x40400000), expected 4 (0x40800000)\n"
        "max ULP error 4194304 at [1, 1]: actual 3 (0x40400000), expected 4 (0x40800000)\n"
        "mean relative error 0.104, cosine similarity 0.979957885\n"
        "elements by ULP error:\n"
        "          0  1  ##########\n"
        "        2-3  1  ##########\n"
        "     65536+  2  ####################");
}

static void unusual_outcomes_are_spelled_out(void **state) {
    (void)state;
    float values[] = {1.0005F, 1, NAN};
    const aclop_tensor near = aclop_vector(values, ACLOP_F32, 1);
    const aclop_tensor one = aclop_vector(values + 1, ACLOP_F32, 1);
    const aclop_tensor nan = aclop_vector(values + 2, ACLOP_F32, 1);
    assert_string_equal(report(one, one, (aclop_rule){.kind = ACLOP_RULE_ULP, .ulps = 2}).chars,
                        "PASS: f32 [1] under ulp=2\nelements: 1, failing: 0, differing in bits: 0");
    assert_contains(report(near, one, (aclop_rule){.kind = ACLOP_RULE_ASCEND}).chars,
                    "no single element fails, but the mean");
    assert_contains(report(nan, one, (aclop_rule){0}).chars,
                    "max ULP error inf at [0]: actual nan");

    int64_t ends[] = {INT64_MAX, INT64_MIN};
    assert_contains(
        report(aclop_vector(ends, ACLOP_I64, 1), aclop_vector(ends + 1, ACLOP_I64, 1),
               (aclop_rule){0})
            .chars,
        "error 18446744073709551615 at [0]: actual 9223372036854775807 (0x7fffffffffffffff), "
        "expected -9223372036854775808");
    assert_string_equal(aclop_comparison_text(NULL).chars, "");
    assert_string_equal(aclop_bits_text(ACLOP_BF16, 0x3FC0).chars, "1.5");
    assert_string_equal(aclop_bits_text(ACLOP_I8, 0xFF).chars, "-1");
    assert_string_equal(aclop_bits_text((aclop_dtype)99, 0).chars, "unknown");
}

static void a_decimal_comma_changes_nothing(void **state) {
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        skip();
    }
    a_failure_reads_in_full(state);
    aclop_tensor tensor = load_file(DATA "empty_long_header.npy"); /* its extents reach 1000 */
    assert_ok(aclop_save("german.npy", &tensor));
    assert_same_file("german.npy", DATA "empty_long_header.npy");
    aclop_tensor_free(&tensor);
    assert_non_null(setlocale(LC_ALL, "C"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_failure_reads_in_full),
                                       cmocka_unit_test(unusual_outcomes_are_spelled_out),
                                       cmocka_unit_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
