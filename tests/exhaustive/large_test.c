/* Each operator on more than 2^31 elements, in at most 4.1 GiB.
 *
 * The data repeats one row of prime length. So the oracle need compute only that row, and an
 * offset that wrapped at a power of two would land out of step with it. */
#include "support/models.h"
#include "support/plan.h"
#include "support/silent_model.h"
#include "support/testing.h"

#include <math.h>

enum { PERIOD = 4099, ROWS = 524309 };

static const int64_t length = (int64_t)ROWS * PERIOD;

static aclop_tensor huge_matrix(aclop_dtype dtype) {
    return aclop_matrix(must_allocate(length * size_of(dtype)), dtype, ROWS, PERIOD);
}

static void assert_every_row_is(const aclop_tensor *matrix, const void *row) {
    size_t row_bytes = (size_t)size_of(matrix->dtype) * PERIOD;
    for (int64_t i = 0; i < ROWS; i++) {
        if (memcmp(address_of(matrix, (int64_t[]){i, 0}), row, row_bytes) != 0) {
            fail_msg("row %d is wrong", (int)i);
        }
    }
}

/* Repeats the inputs of a one-row call down a huge `out`, which it returns. */
static aclop_tensor check_huge_out(const operator_model *model, aclop_dtype dtype) {
    plan wanted = {dtype, 2, {1, PERIOD}, .dim = 1, .dim_extent = 1000, .threads = 2};
    call row = stage(model, &wanted, &(random_source){.seed = 3});
    prediction expected = predict(&row);
    call huge = row;
    huge.out = huge_matrix(dtype);
    for (int i = 0; i < model->input_count; i++) {
        huge.inputs[i].shape[0] = ROWS;
        huge.inputs[i].strides[0] = 0;
    }
    assert_ok(invoke(&huge));
    assert_every_row_is(&huge.out, expected.result.data);
    assert_true(conclude(&row, &expected, invoke(&row)));
    return huge.out;
}

/* Then on one thread and one axis, with the huge tensor as every operand. */
static void check_elementwise(const operator_model *model, aclop_dtype dtype, int64_t scalar) {
    aclop_tensor matrix = check_huge_out(model, dtype);
    call made = {model, INPLACE, .scalar = aclop_int(scalar)};
    for (int i = 0; i < model->input_count; i++) {
        made.inputs[i] = aclop_vector(matrix.data, dtype, PERIOD);
    }
    prediction expected = predict(&made);
    for (int i = 0; i < model->input_count; i++) {
        made.inputs[i].shape[0] = length;
    }
    assert_ok(invoke(&made));
    assert_every_row_is(&matrix, expected.result.data);
    free(expected.result.data);
    free(matrix.data);
}

static void addcmul_reaches_every_element(void **state) {
    (void)state;
    check_elementwise(&addcmul_model, ACLOP_U8, 3);
}

static void add_relu_reaches_every_element(void **state) {
    (void)state;
    check_elementwise(&add_relu_model, ACLOP_I8, 2);
}

static void round_reaches_every_element(void **state) {
    (void)state;
    check_elementwise(&round_model, ACLOP_F16, -1);
}

static void gather_writes_and_reads_every_element(void **state) {
    (void)state;
    aclop_tensor matrix = check_huge_out(&gather_model, ACLOP_U8);
    static int64_t positions[PERIOD];
    for (int i = 0; i < PERIOD; i++) {
        positions[i] = i % 2 ? length - i : -1 - i;
    }
    call made = {&gather_model, PLAIN,
                 .inputs = {aclop_vector(matrix.data, ACLOP_U8, length),
                            aclop_vector(positions, ACLOP_I64, PERIOD)}};
    int successes = 0;
    assert_true(check_call(&made, &successes));
    assert_int_equal(successes, 1);
    free(matrix.data);
}

static void silent_check_measures_and_zeroes_every_element(void **state) {
    (void)state;
    aclop_tensor gradient = huge_matrix(ACLOP_BF16);
    for (int64_t i = 0; i < ROWS; i++) {
        store(&gradient, (int64_t[]){i, i % PERIOD}, float_bits(ACLOP_BF16, 4096));
    }
    aclop_monitor_report report;
    assert_ok(aclop_monitor_step(&(aclop_monitor){0}, &gradient, &report, NULL));
    assert_true(report.norm == (float)(4096 * sqrt(ROWS)));
    silent_call made = random_silent_call(&(random_source){0}, 1);
    made.params = default_silent_params;
    made.tensors[GRAD] = gradient;
    made.tensors[VAL] = aclop_vector(&report.norm, ACLOP_F32, 1);
    assert_ok(invoke_silent(&made));
    assert_int_equal(load(&made.result, origin), 1);
    assert_every_row_is(&gradient, (uint16_t[PERIOD]){0});
    silent_call_free(&made);
    free(gradient.data);
}

int main(void) {
    _Static_assert((int64_t)ROWS * PERIOD > INT32_MAX + INT64_C(1000000), "rows lie beyond 2^31");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addcmul_reaches_every_element),
        cmocka_unit_test(add_relu_reaches_every_element),
        cmocka_unit_test(round_reaches_every_element),
        cmocka_unit_test(gather_writes_and_reads_every_element),
        cmocka_unit_test(silent_check_measures_and_zeroes_every_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
