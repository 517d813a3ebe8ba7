/* Small dumps whose verdicts, causes and notes are known. The zoo has the large ones. */
#include "check/verdicts.h"

typedef struct example {
    const char *op, *inputs[ACLOP_MAX_INPUTS], *scalar, *dump;
    int failed;
    const char *cause, *text; /* the first cause, and words in it */
    const char *notes;        /* NULL is not checked */
    aclop_options options;
} example;

#define CANCELLING "addcmul", {"f16 [60000]", "f16 [60000]", "f16 [-1]"}, "2"
#define HUGE_PRODUCT "addcmul", {"f32 [0]", "f32 [1e20]", "f32 [2e20]"}, "1e-10"
#define OVERFLOWING "add_relu", {"f16 [60000, 1]", "f16 [60000, 2]"}, "1"

/* clang-format off */
static const example examples[] = {
    {HUGE_PRODUCT, "f32 [2e30]", .notes = ""},
    {HUGE_PRODUCT, "f32 [inf]", .notes = "overflow "},
    {HUGE_PRODUCT, "f32 [-inf]", 1, "bit-flip", "bit 31", .notes = ""},
    {"addcmul", {"f64 [-1.5e308]", "f64 [1e308]", "f64 [2]"}, "1", "f64 [5e307]", .notes = ""},
    {"addcmul", {"f64 [0]", "f64 [0x1p-800]", "f64 [0x1p-700]"}, "0x1p900", "f64 [0x1p-600]", .failed = 0},
    {CANCELLING, "f16 [-60000]", .failed = 0},
    {CANCELLING, "f16 [-inf]", 1, "overflow", "stepwise", .notes = "equal-inputs "},
    {CANCELLING, "f16 [-inf]", .notes = "equal-inputs overflow ", .options = {.numerics = ACLOP_STEPWISE}},
    {CANCELLING, "f16 [-inf]", .options = {.device = ACLOP_ASCEND_910B}},
    {CANCELLING, "f16 [-5504]", 1, "saturation", .text = "ascend910"},
    {CANCELLING, "f16 [-5504]", .options = {.device = ACLOP_ASCEND_910}},
    /* What saturation gives is a point, which lets nothing between it and the range through. */
    {CANCELLING, "f16 [-30000]", 1, .options = {.device = ACLOP_ASCEND_910}},

    {OVERFLOWING, "f16 [inf, 3]", .notes = ""},
    {OVERFLOWING, "f16 [65504, 3]", 1, "saturation", .text = "largest finite f16"},
    {OVERFLOWING, "f16 [65504, 3]", .options = {.saturate = true}},
    {OVERFLOWING, "f16 [inf, 3]", 1, .options = {.saturate = true}},
    {OVERFLOWING, "f16 [65472, 3]", 1, "bit-flip", "", .options = {.saturate = true}},
    /* A cast that truncates never overflows, which makes it no less a cast that truncates. */
    {"add_relu", {"f16 [60000, 2048, 2050, 1024]", "f16 [60000, 1.5, 1.75, 0.75]"}, "1", "f16 [65504, 2048, 2050, 1024]", 4, "rounding-mode", .text = "toward zero"},
    {"add_relu", {"f16 [nan, 1]", "f16 [1, 2]"}, "1", "f16 [0, 3]", .options = {.device = ACLOP_ASCEND_910}},
    {"add_relu", {"f32 [nan, 1]", "f32 [1, 2]"}, "1", "f32 [nan, 3]", .options = {.device = ACLOP_ASCEND_910}},
    {"add_relu", {"f32 [nan, 1, nan, 4]", "f32 [1, 2, 3, 5]"}, "1", "f32 [0, 3, 0, 9]", 2, "nan-dropped", .text = "NaN"},
    /* The other NaN was kept, so the arithmetic is not at fault. */
    {"add_relu", {"f32 [nan, 1, 4, nan]", "f32 [1, 2, 3, 5]"}, "1", "f32 [nan, 3, 7, 0]", 1, "unwritten", .text = "holds 0"},
    {"add_relu", {"f32 [[1], [2], [3]]", "f32 [10, 20, 40]"}, "1", "f32 [[11, 11, 11], [12, 12, 12], [13, 13, 13]]",
     6, "stuck-operand", .text = "other is read only at its first element"},
    {"add_relu", {"f32 [1, 2, 3, 4]", "f32 [3, 7, 9, 5]"}, "2", "f32 [2.5, 5.5, 7.5, 6.5]", 4, "wrong-scalar", .text = "alpha is 0.5, not 2"},
    {"add_relu", {"i32 [1, 2, 3, 4]", "i32 [3, 8, 9, 6]"}, "2", "i32 [22, 58, 66, 46]", 4, "wrong-scalar", .text = "alpha is 7, not 2"},
    /* These sums would overflow f16, which is no reason to blame it for small numbers. */
    {"add_relu", {"i32 [1000001, 2000003, 3000005]", "i32 [70001, 80003, 90007]"}, "1", "i32 [12, 5, 31]", .failed = 3},
    /* Some alpha gives any one element. */
    {"add_relu", {"f32 [1]", "f32 [3]"}, "2", "f32 [2.5]", .failed = 1},

    {"round", {"bf16 [64.5, 66.5]"}, "0", "bf16 [65, 67]", 2, "rounding-mode", "ties away", .notes = ""},
    {"round", {"f16 [512.5, 700, 901.5, 1023.5]"}, "0", "f16 [512.5, 700, 901.5, 1023.5]", 3, "copy-of-input", .text = "self"},
    {"round", {"f32 [0.49999997, 8388609]"}, "0", "f32 [1, 8388610]", 2, "rounding-mode", .text = "adds a half"},
    {"round", {"f32 [3, 2, -0.5]"}, "0", "f32 [3, 2, 0]", .notes = "zero-sign "},
    {"round", {"f32 [1.26, 2.71]"}, "1", "f32 [1.3, 2.7]", .notes = "no-ties "},
    {"round", {"f32 [1.25, 2.71]"}, "1", "f32 [1.2, 2.7]", .notes = ""},
    {"round", {"f32 [3, 2]"}, "0", "f32 [3, 2]", .notes = "unchanged no-ties "},
    {"round", {"i32 [25, 35, -45]"}, "-1", "i32 [30, 40, -50]", 2, "rounding-mode", .text = "ties away"},
    {"round", {"f32 []"}, "0", "f32 []", .notes = ""},
    {"round", {"f32 2.5"}, "0", "f32 2", .notes = ""},

    {"gather", {"f32 [1.001, 2.002, 3.003]", "i32 [2, 0, 1]"}, "0", "f32 [3, 1, 2]", 3, "narrow-type", .text = "bf16"},
    {"gather", {"f32 [10, 21, 32, 43]", "i64 [3, 1, 2, 1]"}, "0", "f32 [43, 10, 21, 10]", 3, "index-width", .text = "i32s"},
    {"gather", {"f32 [10, 21, 32, 43]", "i64 [3, -1, 2, -2]"}, "0", "f32 [43, 7, 32, 9]", 2, "negative-index", .text = "2 of the 2"},
    /* Two lookups in three have a negative index, so a lone failure is likely to have one. */
    {"gather", {"f32 [10, 21, 32]", "i64 [2, -2, -3]"}, "0", "f32 [32, 21, 77]", .failed = 1},
    {"gather", {"f32 [-0, 1]", "i64 [1, 0]"}, "0", "f32 [1, 0]", .failed = 1},
    {"gather", {"bool [#02, #00]", "i64 [1, 0]"}, "0", "bool [#00, #01]", .notes = ""},
    {"gather", {"i8 5", "i64 0"}, "0", "i8 7", 1, "bit-flip", .text = "bit 1"},

    {"add_relu", {"f32 [-1, -2]", "f32 [-3, 1]"}, "1", "f32 [0, 0]", .notes = "constant-result "},
    {"addcmul", {"f32 [nan, 1]", "f32 [2, nan]", "f32 [3, 4]"}, "1", "f32 [nan, nan]", .notes = "constant-result "},
    {"addcmul", {"i8 [1, 2]", "i8 [3, 4]", "i8 [5, 6]"}, "0", "i8 [1, 2]", .notes = "unchanged "},
};
/* clang-format on */

static void check_example(const example *given) {
    scene memory = {0};
    aclop_tensor inputs[ACLOP_MAX_INPUTS];
    aclop_call call = {aclop_operator_named(given->op)->run, .scalar = parse_scalar(given->scalar)};
    for (int i = 0; i < ACLOP_MAX_INPUTS && given->inputs[i]; i++) {
        inputs[i] = parse_tensor(&memory, given->inputs[i]);
        call.inputs[i] = &inputs[i];
    }
    const aclop_tensor dump = parse_tensor(&memory, given->dump);
    const aclop_verdict verdict = verdict_of(call, &dump, &given->options);
    scene_free(&memory);
    assert_int_equal(verdict.comparison.failed, given->failed);
    assert_int_equal(verdict.passed, given->failed == 0);
    if (given->failed > 0) {
        assert_cause(&verdict, given->cause, given->cause ? given->text : "");
    }
    if (given->notes) {
        assert_string_equal(notes_of(&verdict).chars, given->notes);
    }
}

static void run_example(void **state) {
    check_example(*state);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(examples)];
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        tests[i] = (struct CMUnitTest){examples[i].dump, run_example,
                                       .initial_state = (void *)&examples[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
