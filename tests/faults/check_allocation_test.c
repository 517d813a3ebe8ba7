/* The allocation sweep for the verdict, and its memory. */
#include "check/verdicts.h"
#include "faults/wrappers.h"

enum { ROWS = 500, COLUMNS = 2000 };

static aclop_tensor x, dump;
static int without_causes;

static void attempt_check(fault planned, const void *unused) {
    (void)unused;
    const aclop_call call = aclop_round_call(&x, 1);
    aclop_verdict verdict = {.cause_count = 77};
    start_watching(planned);
    const aclop_status status = aclop_check(&call, &dump, NULL, &verdict, NULL);
    const usage used = stop_watching();
    assert_in_range(used.peak_bytes, 0,
                    ROWS * COLUMNS * 2 * 13 / 10); /* a result, and a tenth of all three */
    if (status != ACLOP_OK) {
        assert_refused(status, ACLOP_ERR_MEMORY, "memory");
        assert_true(used.failures > 0 && verdict.cause_count == 77);
        return;
    }
    assert_true(verdict.comparison.failed > ROWS * COLUMNS / 2);
    assert_cause(&verdict, verdict.causes_unknown ? NULL : "copy-of-input", "");
    without_causes += verdict.causes_unknown;
}

static void the_verdict_stands_when_the_causes_run_out_of_memory(void **state) {
    (void)state;
    scene memory = {0};
    dump = x = uniform(&memory, ACLOP_F16, ROWS, COLUMNS, 1);
    assert_true(sweep(MEMORY, attempt_check, NULL) >= 5);
    assert_true(without_causes > 0);
    scene_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdict_stands_when_the_causes_run_out_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
