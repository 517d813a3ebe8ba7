#include "ops/operator_suite.h"

static const example examples[] = {
    {{"f32 [1, -5]", "f32 [[1], [2]]"}, "1", "f32 [[2, 0], [3, 0]]", .status = ACLOP_OK},
    {{"f32 [-0, -inf, #ffc00001]", "f32 [-0, 0, 0]"},
     "1",
     "f32 [0, 0, #7fc00000]",
     .status = ACLOP_OK},
    {{"f16 [-0, #8001, #0001]", "f16 [-0, 0, 0]"},
     "1",
     "f16 [0, 0, #0001]",
     .numerics = ACLOP_STEPWISE},
    {{"f64 [1, 1]", "f64 [inf, 2]"}, "0", "f64 [nan, 1]", .status = ACLOP_OK},

    {{"f16 -60000", "f16 60000"}, "2", "f16 60000", .status = ACLOP_OK},
    {{"f16 -60000", "f16 60000"}, "2", "f16 inf", .numerics = ACLOP_STEPWISE},
    {{"f32 -0x1.002p0", "f32 0x1.001p0"}, "0x1.001p0", "f32 0", .status = ACLOP_OK},
    {{"f32 -0x1.002p0", "f32 0x1.001p0"}, "0x1.001p0", "f32 0x1p-24", .numerics = ACLOP_FUSED},
    {{"f32 -0x1.002p0", "f32 0x1.001p0"}, "0x1.001p0", "f32 0x1p-24", .numerics = ACLOP_TORCH},

    /* The Relu sees the wrapped sum. */
    {{"i8 [100, -100]", "i8 [100, -100]"}, "1", "i8 [0, 56]", .status = ACLOP_OK},
    {{"u8 [1, 200]", "u8 [2, 1]"}, "-1", "u8 [255, 199]", .status = ACLOP_OK},
    {{"i64 [9223372036854775807]", "i64 [-1, 1]"},
     "1",
     "i64 [9223372036854775806, 0]",
     .numerics = ACLOP_TORCH},
    {{"i32 [1]", "f64 0.5"}, "0.5", "f64 [1.25]", .status = ACLOP_OK},

    {{"i32 [1]", "i32 [1]"}, "1.0", "alpha|i32", .status = ACLOP_ERR_TYPE},
    {{"i8 [1]", "i8 [1]"}, "128", "alpha|128|i8", .status = ACLOP_ERR_VALUE},
    {{"f16 [1]", "f16 [1]"}, "70000", "alpha|70000|f16", ACLOP_TORCH, .status = ACLOP_ERR_VALUE},
    {{"f32 [1]", "f32 [1]"}, "-1e39", "alpha|f32", .status = ACLOP_ERR_VALUE},
    {{"bool [1]", "bool [1]"}, "1", "bool", .status = ACLOP_ERR_TYPE},
    {{"u32 [1]", "f32 [1]"}, "1", "self|u32", .status = ACLOP_ERR_TYPE},
    {{"f32 [1, 2]", "f32 []"}, "1", "other|[2]|[0]", .status = ACLOP_ERR_SHAPE},

    {{"f16 [1]", "f16 [1]"}, "65510", "alpha|65510|f16", ACLOP_TORCH, .status = ACLOP_ERR_VALUE},
    {{"f16 [0]", "f16 [1]"}, "65510", "f16 [65504]", .numerics = ACLOP_FUSED},
    {{"f16 [0]", "f16 [1]"}, "65504", "f16 [65504]", .numerics = ACLOP_TORCH},
    {{"bf16 [1]", "bf16 [1]"}, "3.39e38", "alpha|bf16", ACLOP_TORCH, .status = ACLOP_ERR_VALUE},

    /* Saturation and devices. */
    {{"f16 [6e4, inf, -inf, nan]", "f16 [6e4, 0, 0, 0]"},
     "1",
     "f16 [65504, 65504, 0, 0]",
     .device = ACLOP_ASCEND_910},
    {{"f16 -60000", "f16 60000"}, "2", "f16 5504", ACLOP_STEPWISE, .saturate = true},
    {{"f16 -60000", "f16 60000"}, "2", "f16 60000", .device = ACLOP_ASCEND_910},
    {{"f16 [6e4, nan]", "f16 6e4"}, "1", "f16 [inf, nan]", .device = ACLOP_ASCEND_910B},
    {{"f16 0", "f16 10000"}, "0.001", "f16 10.0078125", .device = ACLOP_ASCEND_910B},
    {{"f16 0", "f16 10000"}, "0.001", "f16 10", .device = ACLOP_ASCEND_950},
    {{"f32 -0x1.002p0", "f32 0x1.001p0"}, "0x1.001p0", "f32 0x1p-24", .device = ACLOP_ASCEND_950},
    {{"f32 -0x1.002p0", "f32 0x1.001p0"}, "0x1.001p0", "f32 0", .device = ACLOP_ASCEND_910},
    {{"f64 1", "f64 1"},
     "1",
     "f64|ascend950|add_relu|would",
     .status = ACLOP_ERR_TYPE,
     .device = ACLOP_ASCEND_950},
    {{"bf16 1", "bf16 1"},
     "1",
     "self|bf16|ascend910",
     .status = ACLOP_ERR_TYPE,
     .device = ACLOP_ASCEND_910},
};

/* A vector loop and its scalar tail are apt to disagree about these. */
static void nan_and_infinity_pass_through_at_any_length(void **state) {
    (void)state;
    static const int64_t lengths[] = {1, 67};
    static const uint32_t patterns[] = {0x7fc00000, 0x7f800000};
    for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(patterns); i++) {
        int64_t length = lengths[i / COUNT_OF(patterns)];
        uint32_t values[67];
        uint32_t zeros[67] = {0};
        for (int64_t at = 0; at < length; at++) {
            values[at] = patterns[i % COUNT_OF(patterns)];
        }
        aclop_tensor self = aclop_vector(values, ACLOP_F32, length);
        aclop_tensor other = aclop_vector(zeros, ACLOP_F32, length);
        aclop_tensor result;
        assert_ok(aclop_add_relu(&self, &other, aclop_int(1), &result, NULL));
        assert_true(same_elements(&result, &self));
        aclop_tensor_free(&result);
    }
}

int main(void) {
    const operator_suite suite = {&add_relu_model, examples, COUNT_OF(examples),
                                  .golden_file = "add_relu.txt"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nan_and_infinity_pass_through_at_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_operator_suite(&suite);
}
