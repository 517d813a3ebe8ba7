/* The allocation sweep for an operator's inputs and for the test of a kernel, and its memory. */
#include "faults/wrappers.h"
#include "support/testing.h"

/* Stops watching, and returns whether the call succeeded. */
static bool succeeded(aclop_status status) {
    const bool was_starved = stop_watching().failures > 0 && status != ACLOP_OK;
    assert_refused(status, was_starved ? ACLOP_ERR_MEMORY : ACLOP_OK, was_starved ? "memory" : "");
    return !was_starved;
}

static void attempt_inputs(fault planned, const void *op) {
    const aclop_input_request request = {op, ACLOP_F16, 1, .shape = (int64_t[]){40}};
    aclop_tensor inputs[ACLOP_MAX_INPUTS] = {{0}};
    start_watching(planned);
    const bool made = succeeded(aclop_generate_inputs(&request, inputs, NULL));
    assert_int_equal(inputs[0].rank, made);
    for (int i = 0; i < ACLOP_MAX_INPUTS; i++) {
        aclop_tensor_free(&inputs[i]);
    }
}

static int writes_zeros(const aclop_call *call, aclop_tensor *out) {
    (void)call;
    memset(out->data, 0, (size_t)aclop_tensor_count(out) * aclop_dtype_size(out->dtype));
    return 0;
}

static void attempt_test(fault planned, const void *op) {
    const aclop_kernel_test test = {op, ACLOP_F16, writes_zeros, .trial = 30};
    aclop_kernel_result result = {.trials = 77};
    start_watching(planned);
    const bool finished = succeeded(aclop_test_kernel(&test, &result));
    assert_int_equal(result.trials, finished ? 1 : 77);
    assert_int_equal(result.failed, finished);
}

static void each_failure_is_survived(void **state) {
    (void)state;
    for (int row = 0; aclop_operator_at(row); row++) {
        const aclop_operator *op = aclop_operator_at(row);
        assert_int_equal(sweep(MEMORY, attempt_inputs, op->name), op->input_count);
        assert_true(sweep(MEMORY, attempt_test, op->name) > op->input_count + 3);
    }
}

static int runs_only_the_largest(const aclop_call *call, aclop_tensor *out) {
    return aclop_tensor_count(out) < 1048583 ? ACLOP_SKIP : (int)call->run(call, out, NULL);
}

static void the_widest_test_stays_within_48_mib(void **state) {
    (void)state;
    const aclop_kernel_test test = {"addcmul", ACLOP_F64, .kernel = runs_only_the_largest};
    aclop_kernel_result result;
    start_watching((fault){.target = NOTHING});
    assert_ok(aclop_test_kernel(&test, &result));
    assert_in_range(stop_watching().peak_bytes, 32 << 20, 48 << 20);
    assert_true(result.passed);
    assert_int_equal(blocks_not_freed(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_failure_is_survived),
                                       cmocka_unit_test(the_widest_test_stays_within_48_mib)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
