/* Kernels that misuse memory, give up, or go wrong only on some calls, and their reports. */
#include "zoo/running.h"

static void assert_only_fault(const outcome *got, const char *name, const char *mentions) {
    assert_false(got->result.passed);
    assert_true(contains_all(got->report, mentions));
    assert_string_equal(got->result.faults[0].name, name);
    assert_int_equal(got->result.fault_count, 1);
    assert_int_equal(got->result.faults[0].trials, got->result.failed);
}

/* Changes `length` bytes of an operand, or of out if that is -1, from `offset` past its end if that
 * is not negative, and else from that far before its start. */
typedef struct scribble {
    int operand;
    int64_t offset, length;
    int code;
} scribble;

static int scribbles(const aclop_call *call, aclop_tensor *out) {
    const scribble *plan = call->context;
    const aclop_tensor *target = plan->operand < 0 ? out : call->inputs[plan->operand];
    unsigned char *start = target->data;
    assert_int_equal(own_kernel(call, out), 0);
    for (int64_t i = 0; i < plan->length; i++) {
        start[(plan->offset < 0 ? 0 : bytes_of(target)) + plan->offset + i] ^= 0x10;
    }
    return plan->code;
}

static void writes_to_a_guard_are_measured(void **state) {
    (void)state;
    struct {
        scribble plan;
        const char *name, *mentions;
    } cases[] = {
        {{-1, 0, 1, 0}, "overrun", "1 byte past the end of out|set .slack"},
        {{-1, 4000, 96, 0}, "overrun", "4096 bytes past the end of out\n"},
        {{-1, 0, ACLOP_GUARD_BYTES, 0}, "overrun", "65536 bytes|where the guard ends"},
        {{-1, -2, 2, 0}, "underrun", "2 bytes before the start of out\n"},
        {{-1, -ACLOP_GUARD_BYTES, 1, 0}, "underrun", "where the guard ends"},
        {{0, 3, 1, 0}, "overrun", "4 bytes past the end of self"},
        {{1, -64, 8, 0}, "underrun", "64 bytes before the start of index"},
        {{-1, 0, 1, ACLOP_SKIP}, "overrun", "past the end of out"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const outcome *got = outcome_of((aclop_kernel_test){"gather", ACLOP_F16, scribbles,
                                                            &cases[i].plan, .most_elements = 20});
        assert_only_fault(got, cases[i].name, cases[i].mentions);
        assert_int_equal(got->result.failed, got->result.trials);
    }
}

/* As a device does, it reads and writes whole blocks of 32 bytes. */
static int works_in_blocks(const aclop_call *call, aclop_tensor *out) {
    const int64_t padded = (bytes_of(out) + 31) / 32 * 32 / size_of(out->dtype);
    const aclop_tensor self = aclop_vector(call->inputs[0]->data, out->dtype, padded);
    const aclop_tensor other = aclop_vector(call->inputs[1]->data, out->dtype, padded);
    aclop_tensor blocks = aclop_vector(out->data, out->dtype, padded);
    return (int)aclop_add_relu_out(&self, &other, call->scalar, &blocks, NULL);
}

static void slack_forgives_just_that_many_bytes(void **state) {
    (void)state;
    aclop_kernel_test test = {"add_relu", ACLOP_F16, works_in_blocks, .most_elements = 5000};
    assert_only_fault(outcome_of(test), "overrun",
                      "has a length that is no multiple of 16; no such trial passes|30 bytes");
    test.slack = 29;
    assert_false(outcome_of(test)->result.passed);
    test.slack = 30;
    assert_true(outcome_of(test)->result.passed);
}

static int works_in_place(const aclop_call *call, aclop_tensor *out) {
    aclop_tensor self = *call->inputs[0];
    return call->run(call, &self, NULL) || aclop_copy(&self, out);
}

static int wrecks_the_index(const aclop_call *call, aclop_tensor *out) {
    const int code = own_kernel(call, out);
    memset(call->inputs[1]->data, 0x7F, (size_t)bytes_of(call->inputs[1]));
    return code;
}

/* The right results are judged against the operands as they were, so nothing else is reported. */
static void a_write_to_an_input_is_named(void **state) {
    (void)state;
    assert_only_fault(outcome_of((aclop_kernel_test){"addcmul", ACLOP_I32, works_in_place,
                                                     .most_elements = SMALL}),
                      "input-written", "changed 1 element of self, from byte 0 to byte 3");
    assert_only_fault(outcome_of((aclop_kernel_test){"gather", ACLOP_F32, wrecks_the_index,
                                                     .most_elements = SMALL}),
                      "input-written", "of index");
}

static int leaves_the_last(const aclop_call *call, aclop_tensor *out) {
    const size_t size = aclop_dtype_size(out->dtype);
    unsigned char held[8];
    if (count_of(out) == 0) {
        return 0;
    }
    unsigned char *last = (unsigned char *)out->data + bytes_of(out) - size;
    memcpy(held, last, size);
    const int code = own_kernel(call, out);
    memcpy(last, held, size);
    return code;
}

/* Whatever is due there: 0, NaN, true, or the very bits that most elements are filled with. */
static void one_unwritten_element_fails_every_trial(void **state) {
    (void)state;
    const aclop_rule lenient = {.kind = ACLOP_RULE_ROUNDING, .allow = 1};
    for (int i = 0; i < 4 * DTYPE_COUNT; i++) {
        const aclop_operator *op = aclop_operator_at(i % 4);
        const aclop_dtype dtype = (aclop_dtype)(i / 4);
        if (op->dtypes >> dtype & 1) {
            const outcome *got = outcome_of((aclop_kernel_test){
                op->name, dtype, leaves_the_last, .most_elements = size_of(dtype) == 1 ? SMALL : 40,
                .rule = i % 3 == 0 && dtype != ACLOP_BOOL ? &lenient : NULL});
            const int64_t empty = op->elementwise ? 4 : 8;
            assert_true(got->result.failed >= got->result.trials - empty);
            assert_string_equal(got->result.faults[0].name, "unwritten");
            assert_true(got->result.fault_count == 1 || dtype == ACLOP_BOOL);
        }
    }
}

typedef bool condition(const aclop_call *call, const aclop_tensor *out);

static int fails_if(const aclop_call *call, aclop_tensor *out) {
    return ((*(condition **)call->context)(call, out) ? leaves_the_last : own_kernel)(call, out);
}

static bool is_large(const aclop_call *call, const aclop_tensor *out) {
    return call && count_of(out) > 1 << 16;
}

static bool has_high_rank(const aclop_call *call, const aclop_tensor *out) {
    return call && out->rank > 5;
}

static bool has_ragged_rows(const aclop_call *call, const aclop_tensor *out) {
    return call && out->rank > 1 && out->shape[out->rank - 1] % 8 != 0;
}

static bool has_negative_scalar(const aclop_call *call, const aclop_tensor *out) {
    return out && call->scalar.as.real < 0;
}

static bool has_wide_index(const aclop_call *call, const aclop_tensor *out) {
    return out && call->inputs[1]->dtype == ACLOP_I64;
}

static bool has_inner_dim(const aclop_call *call, const aclop_tensor *out) {
    return call->scalar.as.integer < out->rank - 1;
}

static void the_report_says_which_calls_fail(void **state) {
    (void)state;
    struct {
        const char *op;
        condition *when;
        int64_t most_elements;
        const char *mentions;
    } cases[] = {
        {"round", is_large, 0, "has a length of at least 70001; no such trial passes"},
        {"addcmul", has_high_rank, 5000, "has a rank of at least 6; no such trial passes"},
        {"round", has_ragged_rows, 5000,
         "rank of at least 2|rows whose length is no multiple of 8"},
        {"add_relu", has_negative_scalar, 5000, "has a negative alpha"},
        {"gather", has_wide_index, 5000, "has an i64 index"},
        {"gather", has_inner_dim, 5000, "has a dim other than the last"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        aclop_kernel_test test = {cases[i].op, ACLOP_F32, fails_if, &cases[i].when,
                                  .most_elements = cases[i].most_elements};
        const outcome *got = outcome_of(test);
        const aclop_kernel_fault smallest = got->result.faults[0];
        assert_only_fault(got, "unwritten", cases[i].mentions);
        test.trial = smallest.trial;
        got = outcome_of(test);
        assert_true(got->result.trials == 1 && got->result.failed == 1);
        assert_memory_equal(got->result.faults[0].shape, smallest.shape, sizeof smallest.shape);
        assert_null(strstr(got->report, "every failing trial"));
    }
}

static int ignores_layout(const aclop_call *call, aclop_tensor *out) {
    aclop_tensor inputs[2];
    for (int i = 0; i < 2; i++) {
        inputs[i] = *out;
        inputs[i].data = call->inputs[i]->data;
    }
    return (int)aclop_add_relu_out(&inputs[0], &inputs[1], call->scalar, out, NULL);
}

static void a_kernel_for_dense_operands_fails_only_with_the_options(void **state) {
    (void)state;
    aclop_kernel_test test = {"add_relu", ACLOP_F32, ignores_layout, .most_elements = SMALL};
    assert_true(outcome_of(test)->result.passed);
    test.broadcast = true;
    assert_true(contains_all(outcome_of(test)->report, "FAIL|has operands of different shapes"));
    test.broadcast = false;
    test.strided = true;
    assert_true(
        contains_all(outcome_of(test)->report, "FAIL|is strided or unaligned|with strides"));
}

static int skips_above(const aclop_call *call, aclop_tensor *out) {
    return count_of(out) > *(const int64_t *)call->context ? ACLOP_SKIP : own_kernel(call, out);
}

static void skipping_passes_unless_nothing_is_left(void **state) {
    (void)state;
    for (int64_t limit = -1; limit <= 1; limit++) {
        const outcome *got = outcome_of(
            (aclop_kernel_test){"round", ACLOP_F16, skips_above, &limit, .most_elements = SMALL});
        assert_int_equal(got->result.passed, limit == 1);
        assert_int_equal(got->result.failed, 0);
        assert_int_equal(got->result.skipped == got->result.trials, limit < 0);
        assert_true(contains_all(got->report, limit == 1 ? "PASS|skipped" : "nothing was tested"));
    }
}

static int wrecks_descriptions(const aclop_call *call, aclop_tensor *out) {
    assert_int_equal(own_kernel(call, out), 0);
    memset((void *)call->inputs[0], 0x55, sizeof *out);
    memset((void *)call, 0x55, sizeof *call);
    memset(out, 0x55, sizeof *out);
    return 0;
}

static void a_kernel_that_fails_is_reported_and_not_judged(void **state) {
    (void)state;
    aclop_kernel_test test = {"round", ACLOP_F64, scribbles, &(scribble){.code = -5},
                              .most_elements = 20};
    assert_only_fault(outcome_of(test), "kernel-failed", "it returned -5");
    test.kernel = wrecks_descriptions;
    assert_only_fault(outcome_of(test), "kernel-failed", "replaced out->data");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_to_a_guard_are_measured),
        cmocka_unit_test(slack_forgives_just_that_many_bytes),
        cmocka_unit_test(a_write_to_an_input_is_named),
        cmocka_unit_test(one_unwritten_element_fails_every_trial),
        cmocka_unit_test(the_report_says_which_calls_fail),
        cmocka_unit_test(a_kernel_for_dense_operands_fails_only_with_the_options),
        cmocka_unit_test(skipping_passes_unless_nothing_is_left),
        cmocka_unit_test(a_kernel_that_fails_is_reported_and_not_judged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
