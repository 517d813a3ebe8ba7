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
        "where: tail: the last 2 elements, from [1, 0] (element 2, byte 8, at the start of a row)\n"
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

/* Against ones, in 4 rows of 24, with zeros in `width` elements from `first` and every `period`. */
static aclop_report_text spoiled(int first, int width, int period, double allow) {
    int32_t values[2][96];
    for (int i = 0; i < 96; i++) {
        values[0][i] = i < first || (i - first) % period >= width;
        values[1][i] = 1;
    }
    return report(aclop_matrix(values[0], ACLOP_I32, 4, 24),
                  aclop_matrix(values[1], ACLOP_I32, 4, 24), (aclop_rule){.allow = allow});
}

static void places_are_given_in_elements_and_bytes(void **state) {
    (void)state;
    assert_contains(spoiled(9, 1, 96, 0).chars, "\nwhere: single: [0, 9] (element 9, byte 36)\n");
    assert_contains(spoiled(95, 1, 96, 0).chars,
                    "\nwhere: single: the last element, [3, 23] (element 95, byte 380)\n");
    assert_contains(
        spoiled(24, 8, 96, 0).chars,
        "\nwhere: block: 8 elements, from [1, 0] (element 24, byte 96, at the start of a row, on a "
        "32-byte boundary) "
        "to [1, 7] (element 31, byte 124, just before a 32-byte boundary)\n");
    assert_contains(spoiled(21, 3, 24, 0).chars,
                    "\nwhere: periodic: the last 3 elements of each row of 24 (96 bytes), from [0, "
                    "21] (element 21, byte 84) to [3, 23] (element 95, byte 380)\n");
    assert_contains(spoiled(3, 1, 10, 0).chars,
                    "\nwhere: periodic: one element of every 10 (40 bytes), from [0, 3]");
    assert_contains(spoiled(0, 96, 96, 0).chars,
                    "\nwhere: scattered: 100% of the elements, from [0, 0] (element 0, byte 0) to");
}

static void statistics_never_read_as_a_pass(void **state) {
    (void)state;
    assert_contains(spoiled(9, 2, 96, 0.025).chars,
                    "\nforgiven: 2 failing elements (2.08%), as up to 2.5% may fail\n");
    assert_contains(spoiled(9, 3, 96, 0.025).chars,
                    "\nnot forgiven: 3 failing elements (3.12%), as only 2.5% may fail\n");
    assert_null(strstr(spoiled(9, 3, 96, 0).chars, "cosine"));
    assert_null(strstr(spoiled(9, 3, 96, 0).chars, "ULP"));

    uint16_t saturated[10] = {0x7BFF, 0x3C00};
    uint16_t overflowed[10] = {0x7C00, 0x3C00};
    const aclop_report_text text = report(aclop_vector(saturated, ACLOP_F16, 10),
                                          aclop_vector(overflowed, ACLOP_F16, 10), (aclop_rule){0});
    assert_contains(text.chars, "\nmean relative error inf\n");
}

static void reports_go_whole_or_not_at_all(void **state) {
    (void)state;
    float values[] = {1, 2};
    const aclop_tensor one = aclop_vector(values, ACLOP_F32, 1);
    const aclop_tensor two = aclop_vector(values + 1, ACLOP_F32, 1);
    aclop_comparison c;
    assert_ok(aclop_compare(&one, &two, NULL, &c));
    aclop_report measured = {0};
    assert_ok(aclop_report_comparison(&c, &measured));
    assert_int_equal(measured.length, strlen(aclop_comparison_text(&c).chars) + 1);

    char text[1024] = "old";
    aclop_report to = {.buffer = text, .size = measured.length};
    assert_refused(aclop_report_comparison(&c, &to), ACLOP_ERR_PARAM, "but the report needs");
    assert_true(to.length == measured.length && strcmp(text, "old") == 0);
    to.size++;
    assert_ok(aclop_report_comparison(&c, &to));
    assert_int_equal(strlen(text), measured.length);

    FILE *file = fopen("report.txt", "wb");
    assert_ok(aclop_report_comparison(&c, &(aclop_report){.stream = file}));
    assert_int_equal(fclose(file), 0);
    assert_string_equal(read_file("report.txt").bytes, text);
    file = fopen("report.txt", "rb");
    assert_refused(aclop_report_comparison(&c, &(aclop_report){.stream = file}), ACLOP_ERR_IO,
                   "cannot write");
    to.stream = file;
    assert_refused(aclop_report_comparison(&c, &to), ACLOP_ERR_PARAM, "both");
    assert_int_equal(fclose(file), 0);
    assert_refused(aclop_report_comparison(&c, &(aclop_report){.format = (aclop_report_format)3}),
                   ACLOP_ERR_PARAM, "format");
    assert_refused(aclop_report_comparison(&c, NULL), ACLOP_ERR_PARAM, "report is NULL");
    assert_refused(aclop_report_verdict(NULL, &measured), ACLOP_ERR_PARAM, "verdict is NULL");
}

static void a_verdict_tells_only_what_it_knows(void **state) {
    (void)state;
    float values[] = {1, 2, 3, 4};
    const aclop_tensor actual = aclop_vector(values, ACLOP_F32, 2);
    const aclop_tensor expected = aclop_vector(values + 2, ACLOP_F32, 2);
    aclop_verdict verdict = {.causes_unknown = true,
                             .diagnosis.recipes = "none",
                             .first_failure = {.allows_infinity = true, .allows_nan = true}};
    assert_ok(aclop_compare(&actual, &expected, NULL, &verdict.comparison));
    char text[4096];
    aclop_report to = {.buffer = text, .size = sizeof text};
    assert_ok(aclop_report_verdict(&verdict, &to));
    assert_contains(text, "\nmemory ran out in the search for causes\n");
    assert_contains(text, "expected 3 (0x40400000), rounding allows inf or nan\n");
    assert_null(strstr(text, "no known cause"));

    verdict.causes_unknown = false;
    verdict.causes[verdict.cause_count++] = (aclop_finding){"shifted", 1, "a \"text\""};
    assert_ok(aclop_report_verdict(&verdict, &to));
    assert_contains(text, "\ncause: shifted: a \"text\" (explains 1 of 2)\n");
    to.format = ACLOP_REPORT_JSON;
    assert_ok(aclop_report_verdict(&verdict, &to));
    assert_contains(text,
                    "{\"name\": \"shifted\", \"explains\": 1, \"text\": \"a \\\"text\\\"\"}]");
    assert_contains(text, "\"allowed\": {\"least\": null, \"greatest\": null, \"inf\": true, "
                          "\"-inf\": false, \"nan\": true}}");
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
                                       cmocka_unit_test(places_are_given_in_elements_and_bytes),
                                       cmocka_unit_test(statistics_never_read_as_a_pass),
                                       cmocka_unit_test(reports_go_whole_or_not_at_all),
                                       cmocka_unit_test(a_verdict_tells_only_what_it_knows),
                                       cmocka_unit_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
