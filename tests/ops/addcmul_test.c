#include "ops/operator_suite.h"

static const example examples[] = {
    /* Where the recipes part: overflow of a step, a fused product, and the precision of value. */
    {{"f16 60000", "f16 60000", "f16 -1"}, "2", "f16 -60000", .status = ACLOP_OK},
    {{"f16 60000", "f16 60000", "f16 -1"}, "2", "f16 -inf", .numerics = ACLOP_STEPWISE},
    {{"f32 -0x1.002p0", "f32 0x1.001p0", "f32 0x1.001p0"}, "1", "f32 0", .status = ACLOP_OK},
    {{"f32 -0x1.002p0", "f32 0x1.001p0", "f32 0x1.001p0"}, "1", "f32 0", .numerics = ACLOP_FUSED},
    {{"f32 -0x1.002p0", "f32 0x1.001p0", "f32 0x1.001p0"},
     "1",
     "f32 0x1p-24",
     .numerics = ACLOP_TORCH},
    {{"f32 -0x1.002p0", "f32 0x1.001p0", "f32 1"},
     "0x1.001p0",
     "f32 0x1p-24",
     .numerics = ACLOP_FUSED},
    {{"f16 0", "f16 100", "f16 100"}, "0.001", "f16 10.0078125", .status = ACLOP_OK},
    {{"f16 0", "f16 100", "f16 100"}, "0.001", "f16 10", .numerics = ACLOP_TORCH},
    /* A float32 fma done in double rounds twice, and gives 1 + 2^-22 here. */
    {{"f32 0x1.000002p0", "f32 0x1.000002p-24", "f32 1"},
     "0x1.fffffcp-1",
     "f32 0x1.000002p0",
     .numerics = ACLOP_FUSED},

    /* Some C libraries' fma loses the sign of a product that underflows, or rounds twice. */
    {{"f64 0", "f64 -0x1p-600", "f64 0x1p-600"}, "1", "f64 -0", .numerics = ACLOP_TORCH},
    {{"f64 0x1p-1073", "f64 0x1.0000000000001p-538", "f64 0x1.fffffffffffffp-538"},
     "1",
     "f64 0x3p-1074",
     .numerics = ACLOP_TORCH},

    {{"f32 [1, 1]", "f32 [inf, 2]", "f32 [1, 1]"}, "0", "f32 [nan, 1]", .status = ACLOP_OK},
    {{"f32 [#ffc00001, 1]", "f32 [1, #7f800001]", "f32 1"},
     "1",
     "f32 [#7fc00000, #7fc00000]",
     .status = ACLOP_OK},
    {{"bf16 [0]", "bf16 [#0001]", "bf16 [3]"}, "1", "bf16 [#0003]", .status = ACLOP_OK},
    {{"f64 [1, 1]", "f64 [1, 0]", "f64 [1, 1]"}, "-inf", "f64 [-inf, nan]", .status = ACLOP_OK},
    {{"f32 [[1], [2]]", "f32 [10, 20]", "f32 2"},
     "0.5",
     "f32 [[11, 21], [12, 22]]",
     .status = ACLOP_OK},
    {{"f32 [[], []]", "f32 []", "f32 2"}, "1", "f32 [[], []]", .status = ACLOP_OK},

    {{"i8 [100]", "i8 [100]", "i8 [2]"}, "1", "i8 [44]", .status = ACLOP_OK},
    {{"i64 [9007199254740993]", "i64 [3]", "i64 [1]"},
     "2",
     "i64 [9007199254740999]",
     .numerics = ACLOP_TORCH},
    {{"i64 [-1]", "i64 [-1]", "i64 [1]"},
     "-9223372036854775808",
     "i64 [9223372036854775807]",
     .numerics = ACLOP_FUSED},
    {{"i32 [10]", "i32 [1]", "i32 [1]"}, "-2.9", "i32 [8]", .status = ACLOP_OK},
    {{"i8 [0]", "i8 [1]", "i8 [1]"}, "127.9", "i8 [127]", .status = ACLOP_OK},
    {{"u8 [10]", "u8 [1]", "u8 [1]"}, "-255", "u8 [11]", .status = ACLOP_OK},

    /* Mixed dtypes. The f64 is just above a tie in f16, which a detour through f32 would lose. */
    {{"u8 [200]", "i8 [-1]", "bool [2]"}, "1", "i16 [199]", .status = ACLOP_OK},
    {{"f16 [1]", "bf16 [1]", "i64 [3]"}, "1", "f32 [4]", .status = ACLOP_OK},
    {{"u8 [1]", "i64 300", "u8 [1]"}, "1", "u8 [45]", .status = ACLOP_OK},
    {{"f16 [0]", "f64 0x1.0020000001p0", "f16 [1]"}, "1", "f16 [0x1.004p0]", .status = ACLOP_OK},
    /* A scalar, by contrast, does go through float32. */
    {{"f16 [0]", "f16 [1]", "f16 [1]"}, "0x1.0020000001p0", "f16 [1]", .status = ACLOP_OK},
    {{"f16 [0]", "f16 [0.5]", "f16 [1]"}, "70000", "f16 [35008]", .numerics = ACLOP_TORCH},

    {{"i16 [1]", "i16 [1]", "i16 [1]"}, "40000", "value|40000|i16", .status = ACLOP_ERR_VALUE},
    {{"u8 [1]", "u8 [1]", "u8 [1]"}, "-256", "value|-256|u8", .status = ACLOP_ERR_VALUE},
    {{"u8 [1]", "u8 [1]", "u8 [1]"}, "256", "value|256|u8", .status = ACLOP_ERR_VALUE},
    {{"i64 [1]", "i64 [1]", "i64 [1]"}, "0x1p63", "value|i64", .status = ACLOP_ERR_VALUE},
    {{"i32 [1]", "i32 [1]", "i32 [1]"}, "nan", "value|i32", .status = ACLOP_ERR_VALUE},
    {{"f16 [1]", "f16 [1]", "f16 [1]"}, "65520", "value|65520|f16", .status = ACLOP_ERR_VALUE},
    {{"f16 [1]", "f16 [1]", "f16 [1]"}, "1e39", "value", ACLOP_TORCH, .status = ACLOP_ERR_VALUE},
    {{"bool [1]", "bool [1]", "bool [1]"}, "1", "bool", .status = ACLOP_ERR_TYPE},
    {{"f32 [1]", "u16 [1]", "f32 [1]"}, "1", "tensor1|u16", .status = ACLOP_ERR_TYPE},
    {{"f32 [1]", "f32 [1]", "u64 1"}, "1", "tensor2|u64", .status = ACLOP_ERR_TYPE},
    {{"f32 [1, 2]", "f32 1", "f32 [1, 2, 3]"}, "1", "tensor2|[2]|[3]", .status = ACLOP_ERR_SHAPE},

    /* PyTorch refuses a scalar that only rounding or truncating would bring into range. */
    {{"u8 [1]", "u8 [1]", "u8 [1]"},
     "255.5",
     "value|255.5|u8",
     ACLOP_TORCH,
     .status = ACLOP_ERR_VALUE},
    {{"u8 [1]", "u8 [1]", "u8 [1]"}, "-1.0", "value|u8", ACLOP_TORCH, .status = ACLOP_ERR_VALUE},
    {{"u8 [3]", "u8 [1]", "u8 [1]"}, "-1", "u8 [2]", .numerics = ACLOP_TORCH},
    {{"i8 [1]", "i8 [1]", "i8 [1]"},
     "127.5",
     "value|127.5|i8",
     ACLOP_TORCH,
     .status = ACLOP_ERR_VALUE},
    {{"i8 [1]", "i8 [1]", "i8 [1]"}, "-128.5", "value|i8", ACLOP_TORCH, .status = ACLOP_ERR_VALUE},
    {{"i8 [0]", "i8 [1]", "i8 [1]"}, "126.5", "i8 [126]", .numerics = ACLOP_TORCH},
    {{"f32 1", "f32 1", "f32 1"},
     "3.4028235e38",
     "value|f32",
     ACLOP_TORCH,
     .status = ACLOP_ERR_VALUE},

    /* Saturation: of a result, of each step, of NaN, and of nothing wider. */
    {{"f16 [inf, -inf, nan, 6e4]", "f16 [0, 0, 0, 6e4]", "f16 1"},
     "1",
     "f16 [65504, -65504, 0, 65504]",
     .saturate = true},
    {{"bf16 [inf, -3e38, nan]", "bf16 -3e38", "bf16 1"},
     "1",
     "bf16 [#7f7f, #ff7f, 0]",
     .saturate = true},
    {{"f16 60000", "f16 60000", "f16 -1"}, "2", "f16 -60000", .saturate = true},
    {{"f16 60000", "f16 60000", "f16 -1"}, "2", "f16 -5504", ACLOP_STEPWISE, .saturate = true},
    {{"f16 0", "f16 1000", "f16 1000"}, "0.5", "f16 32752", .device = ACLOP_ASCEND_910},
    {{"f16 3", "f16 inf", "f16 0"}, "1", "f16 3", .device = ACLOP_ASCEND_910},
    {{"f16 3", "f16 inf", "f16 0"}, "1", "f16 0", ACLOP_FUSED, .saturate = true},
    {{"f16 0", "f16 0x1p-10", "f16 1"}, "inf", "f16 65504", .device = ACLOP_ASCEND_910},
    {{"f32 [3e38, nan]", "f32 3e38", "f32 1"}, "1", "f32 [inf, nan]", .device = ACLOP_ASCEND_910},
    {{"i8 [100]", "i8 [100]", "i8 [2]"}, "1", "i8 [44]", .device = ACLOP_ASCEND_910},

    /* The other cells of the devices' table. 17 * 17 is 289, but 288 in bf16. */
    {{"f16 0", "f16 1000", "f16 1000"}, "0.5", "f16 inf", .device = ACLOP_ASCEND_910B},
    {{"f16 0", "f16 1000", "f16 1000"},
     "0.5",
     "f16 32752",
     .device = ACLOP_ASCEND_910B,
     .saturate = true},
    {{"bf16 -288", "bf16 17", "bf16 17"}, "1", "bf16 1", .device = ACLOP_ASCEND_910B},
    {{"bf16 -288", "bf16 17", "bf16 17"}, "1", "bf16 0", .numerics = ACLOP_STEPWISE},
    {{"f16 0", "f16 100", "f16 100"}, "0.001", "f16 10", .device = ACLOP_ASCEND_950},
    {{"f32 -0x1.002p0", "f32 0x1.001p0", "f32 1"},
     "0x1.001p0",
     "f32 0x1p-24",
     .device = ACLOP_ASCEND_950},
    {{"f32 -0x1.002p0", "f32 0x1.001p0", "f32 0x1.001p0"},
     "1",
     "f32 0",
     .device = ACLOP_ASCEND_950},
    {{"f32 1", "f32 1", "bf16 1"},
     "1",
     "tensor2|bf16|ascend910|would",
     .status = ACLOP_ERR_TYPE,
     .device = ACLOP_ASCEND_910},
    {{"i16 1", "i16 1", "i16 1"},
     "1",
     "i16|ascend950|addcmul|would",
     .status = ACLOP_ERR_TYPE,
     .device = ACLOP_ASCEND_950},
};

static void only_an_owning_out_is_resized(void **state) {
    (void)state;
    float one = 1;
    aclop_tensor ones = {&one, ACLOP_F32, 4, .shape = {1, 4, 5, 5}};
    aclop_tensor owner;
    aclop_tensor view;
    assert_ok(aclop_tensor_new(ACLOP_F32, 4, (int64_t[]){1, 4, 1, 1}, &owner));
    assert_ok(aclop_view(&owner, &view));
    assert_refused(aclop_addcmul_out(&ones, &ones, &ones, aclop_int(1), &view, NULL),
                   ACLOP_ERR_SHAPE, "[1, 4, 1, 1]|[1, 4, 5, 5]");
    assert_ok(aclop_addcmul_out(&ones, &ones, &ones, aclop_int(1), &owner, NULL));
    float two = 2;
    aclop_tensor twos = {&two, ACLOP_F32, 4, .shape = {1, 4, 5, 5}};
    assert_true(same_elements(&owner, &twos));
    aclop_tensor_free(&owner);
}

static void in_place_changes_neither_shape_nor_dtype(void **state) {
    (void)state;
    scene memory = {0};
    aclop_tensor matrix = parse_tensor(&memory, "f32 [[1, 2, 3], [4, 5, 6]]");
    aclop_tensor wider = parse_tensor(&memory, "f64 [1, 2, 3]");
    aclop_tensor self;
    assert_ok(aclop_tensor_new(ACLOP_F32, 1, (int64_t[]){3}, &self));
    assert_refused(aclop_addcmul_inplace(&self, &matrix, &matrix, aclop_int(1), NULL),
                   ACLOP_ERR_SHAPE, "self|[3]|[2, 3]");
    assert_refused(aclop_addcmul_inplace(&self, &wider, &wider, aclop_int(1), NULL), ACLOP_ERR_TYPE,
                   "self|f32|f64");
    assert_tensor(&self, "f32 [0, 0, 0]");
    aclop_tensor_free(&self);
    scene_free(&memory);
}

static void a_scalar_of_no_known_kind_is_refused(void **state) {
    (void)state;
    aclop_tensor self = aclop_vector((float[]){1}, ACLOP_F32, 1);
    aclop_scalar value = {.kind = (aclop_scalar_kind)7};
    assert_refused(aclop_addcmul_inplace(&self, &self, &self, value, NULL), ACLOP_ERR_PARAM,
                   "value");
}

int main(void) {
    const operator_suite suite = {&addcmul_model, examples, COUNT_OF(examples),
                                  .golden_file = "addcmul.txt"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_owning_out_is_resized),
        cmocka_unit_test(in_place_changes_neither_shape_nor_dtype),
        cmocka_unit_test(a_scalar_of_no_known_kind_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_operator_suite(&suite);
}
