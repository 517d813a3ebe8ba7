#include "ops/operator_suite.h"

static const example examples[] = {
    {{"f32 [0.5, 2.5, -2.5, -0.5, 0.49999997]"}, "0", "f32 [0, 2, -2, -0, 0]", .status = ACLOP_OK},
    {{"f32 [8388607.5, 8388609, -8388609]"},
     "0",
     "f32 [8388608, 8388609, -8388609]",
     .numerics = ACLOP_TORCH},
    {{"f64 [4503599627370497, 0.49999999999999994]"},
     "0",
     "f64 [4503599627370497, 0]",
     .numerics = ACLOP_TORCH},
    {{"f32 [inf, -inf, #ffc00001]"}, "-2", "f32 [inf, -inf, #7fc00000]", .status = ACLOP_OK},
    /* It is the scaled value that is rounded, and the result may overflow. */
    {{"f32 2.675"}, "2", "f32 2.68", .status = ACLOP_OK},
    {{"f16 65504"}, "-3", "f16 inf", .status = ACLOP_OK},

    /* Powers of ten, and scaled values, that the dtype cannot hold. */
    {{"f16 2.0"}, "5", "f16 2.0", .status = ACLOP_OK},
    {{"f16 2.0"}, "5", "f16 nan", .numerics = ACLOP_STEPWISE},
    {{"f16 [25, 125]"}, "-5", "f16 [0, 0]", .status = ACLOP_OK},
    {{"f32 1e38"}, "2", "f32 1e38", .status = ACLOP_OK},
    {{"f32 1e38"}, "2", "f32 inf", .numerics = ACLOP_TORCH},
    {{"f32 [1.26e-39, 1]"}, "40", "f32 [1.3e-39, 1]", .status = ACLOP_OK},
    {{"f32 [3e38, -1]"}, "-39", "f32 [0, -0]", .status = ACLOP_OK},
    {{"f64 0.01"}, "309", "f64 0.01", .status = ACLOP_OK},
    {{"f64 [1.26e-309, -4e-311]"}, "310", "f64 [1.3e-309, -0]", .status = ACLOP_OK},
    {{"f64 [#1, -1, #fff8000000000001]"},
     "9223372036854775807",
     "f64 [#1, -1, nan]",
     .status = ACLOP_OK},
    {{"f64 [1e308, -1, inf]"}, "-9223372036854775808", "f64 [0, -0, inf]", .status = ACLOP_OK},

    {{"i32 [15, 25, -25]"}, "-1", "i32 [20, 20, -20]", .status = ACLOP_OK},
    {{"i64 1432116610123450000"}, "-6", "i64 1432116610123000000", .status = ACLOP_OK},
    {{"i64 [9223372036854775807]"}, "400", "i64 [9223372036854775807]", .numerics = ACLOP_TORCH},
    {{"i64 [5000000000000000000, -5000000000000000000]"}, "-19", "i64 [0, 0]", .status = ACLOP_OK},
    {{"i64 [-9223372036854775808]"}, "-9223372036854775808", "i64 [0]", .status = ACLOP_OK},
    {{"i32 [2147483644, -2147483645]"},
     "-1",
     "i32 [2147483640, -2147483640]",
     .numerics = ACLOP_STEPWISE},
    {{"i32 [2147483647]"}, "-10", "i32 [0]", .status = ACLOP_OK},

    {{"i64 9223372036854775807"}, "-3", "self|9223372036854775807|i64", .status = ACLOP_ERR_VALUE},
    {{"i64 [-5000000000000000001]"}, "-19", "-5000000000000000001", .status = ACLOP_ERR_VALUE},
    {{"i32 [[15, 25], [-2147483646, 35]]"}, "-1", "[1, 0]|-2147483646", .status = ACLOP_ERR_VALUE},
    {{"i16 [1]"}, "0", "i16", .status = ACLOP_ERR_TYPE},
    {{"u8 [1]"}, "0", "u8", .status = ACLOP_ERR_TYPE},
    {{"u64 [1]"}, "0", "u64", .status = ACLOP_ERR_TYPE},
    {{"bool [1]"}, "0", "bool", .status = ACLOP_ERR_TYPE},

    /* The largest integers that go through float64. */
    {{"i64 [1125899906842624, -1125899906842615]"},
     "-1",
     "i64 [1125899906842620, -1125899906842620]",
     .status = ACLOP_OK},
    {{"i64 [-1125899906842624, 500000000000000]"},
     "-15",
     "i64 [-1000000000000000, 0]",
     .status = ACLOP_OK},

    /* Saturation, which leaves the constant alone: 10^5 stays infinite in f16. */
    {{"f16 [65504, -inf, nan]"}, "-3", "f16 [65504, -65504, 0]", .device = ACLOP_ASCEND_910},
    {{"f16 [1000, nan]"}, "2", "f16 [655, 0]", ACLOP_STEPWISE, .saturate = true},
    {{"f16 [1]"}, "5", "f16 [0]", ACLOP_STEPWISE, .saturate = true},
    {{"f16 [inf, nan, 1.5]"}, "0", "f16 [65504, 0, 2]", .saturate = true},
    {{"f16 [inf, nan, 1.5]"}, "40", "f16 [65504, 0, 1.5]", .saturate = true},
    {{"bf16 [-inf, nan, -1.5]"}, "-400", "bf16 [#ff7f, 0, -0]", .saturate = true},

    /* Devices are plain, and refuse what they would get wrong. */
    {{"f32 1e38"}, "2", "f32 inf", .device = ACLOP_ASCEND_910B},
    {{"f16 1000"}, "2", "f16 1000", .device = ACLOP_ASCEND_910},
    {{"f32 1"}, "38", "f32 1", .device = ACLOP_ASCEND_950},
    {{"f32 1"}, "39", "f32 nan", .device = ACLOP_ASCEND_910B},
    {{"f32 1"},
     "39",
     "decimals|39|ascend950|NaN",
     .status = ACLOP_ERR_VALUE,
     .device = ACLOP_ASCEND_950},
    {{"f64 1"},
     "-39",
     "decimals|-39|ascend950|NaN",
     .status = ACLOP_ERR_VALUE,
     .device = ACLOP_ASCEND_950},
    {{"i32 25"}, "-1", "i32 20", .device = ACLOP_ASCEND_950},
    {{"i64 25"}, "1", "i64 25", .device = ACLOP_ASCEND_910},
    {{"i32 25"},
     "-1",
     "decimals|-1|ascend910 |unchanged",
     .status = ACLOP_ERR_VALUE,
     .device = ACLOP_ASCEND_910},
    {{"i64 25"},
     "-1",
     "ascend910b|i64|unchanged",
     .status = ACLOP_ERR_VALUE,
     .device = ACLOP_ASCEND_910B},
    {{"i64 25"}, "-1", "ascend950|truncate", .status = ACLOP_ERR_VALUE, .device = ACLOP_ASCEND_950},
    {{"bf16 1"}, "0", "self|bf16|ascend910", .status = ACLOP_ERR_TYPE, .device = ACLOP_ASCEND_910},
};

static void check_round(call *made, int64_t decimals, aclop_numerics recipe) {
    made->model = &round_model;
    made->scalar = aclop_int(decimals);
    made->options.numerics = recipe;
    assert_true(check_call(made, NULL));
}

static void every_16_bit_float_matches_the_oracle(void **state) {
    (void)state;
    static const int64_t decimals[] = {-5, -2, -1, 0, 1, 2, 3, 5, 40};
    static uint16_t patterns[UINT16_MAX + 1];
    for (size_t bits = 0; bits < COUNT_OF(patterns); bits++) {
        patterns[bits] = (uint16_t)bits;
    }
    for (aclop_dtype dtype = ACLOP_F16; dtype <= ACLOP_BF16; dtype++) {
        for (aclop_numerics recipe = ACLOP_REFERENCE; recipe <= ACLOP_TORCH; recipe++) {
            for (size_t i = 0; i < COUNT_OF(decimals); i++) {
                call made = {.inputs = {aclop_vector(patterns, dtype, COUNT_OF(patterns))}};
                call saturating = {.inputs = {made.inputs[0]}, .options = {.saturate = true}};
                check_round(&made, decimals[i], recipe);
                if (i % 2 == 0) {
                    check_round(&saturating, decimals[i], recipe);
                }
            }
        }
    }
}

/* Values with digits on both sides of the place that is rounded to, where p decides the result. */
static aclop_tensor values_around(scene *memory, random_source *random, aclop_dtype dtype,
                                  int decimals) {
    aclop_tensor self = scene_tensor(memory, random, described(dtype, 1, (int64_t[]){48}), DENSE);
    for (int64_t i = 0; i < self.shape[0]; i++) {
        char text[48];
        int digits = random_between(random, -999999, 999999);
        snprintf(text, sizeof text, "%de%d", digits, (int)i % 20 - 6 - decimals);
        uint64_t bits = float_bits(ACLOP_F64, strtod(text, NULL));
        store(&self, &i,
              is_float(dtype) ? converted(ACLOP_F64, dtype, bits)
                              : random_value(random, dtype, false));
    }
    return self;
}

static void every_power_of_ten_matches_the_oracle(void **state) {
    (void)state;
    static const aclop_dtype dtypes[] = {ACLOP_BF16, ACLOP_F32, ACLOP_F64, ACLOP_I32, ACLOP_I64};
    random_source random = {0};
    for (int decimals = -330; decimals <= 330; decimals++) {
        for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
            for (aclop_numerics recipe = ACLOP_REFERENCE; recipe <= ACLOP_FUSED; recipe++) {
                call made = {0};
                made.inputs[0] = values_around(&made.memory, &random, dtypes[i], decimals);
                check_round(&made, decimals, recipe);
            }
        }
    }
}

/* Each of these is alone in its call, since one that does not fit hides the rest. */
static void integers_are_refused_from_the_last_tie_on(void **state) {
    (void)state;
    uint64_t half_unit = 5;
    for (int decimals = -1; decimals >= -19; decimals--, half_unit *= 10) {
        for (int choice = 0; choice < 24; choice++) {
            aclop_dtype dtype = choice % 2 ? ACLOP_I32 : ACLOP_I64;
            uint64_t halves = largest_integer(dtype) / half_unit - (uint64_t)(choice / 2 % 2);
            uint64_t magnitude = halves * half_unit + (uint64_t)(choice / 4 % 3) - 1;
            call made = {.inputs = {{&(uint64_t){0}, .dtype = dtype}}};
            store(made.inputs, origin, choice < 12 ? magnitude : 0 - magnitude);
            check_round(&made, decimals, ACLOP_REFERENCE);
        }
    }
}

static void an_overflow_in_the_last_element_leaves_a_large_tensor_as_it_was(void **state) {
    (void)state;
    plan wanted = {ACLOP_I64, 2, {1001, 1103}, .to = TO_SELF, .threads = 4};
    call made = stage(&round_model, &wanted, &(random_source){0});
    store(&made.inputs[0], (int64_t[]){1000, 1102}, INT64_MAX);
    check_round(&made, -1, ACLOP_REFERENCE);
    assert_true(contains_all(aclop_last_error(), "[1000, 1102]"));
}

int main(void) {
    const operator_suite suite = {&round_model, examples, COUNT_OF(examples),
                                  .golden_file = "round.txt"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_16_bit_float_matches_the_oracle),
        cmocka_unit_test(every_power_of_ten_matches_the_oracle),
        cmocka_unit_test(integers_are_refused_from_the_last_tie_on),
        cmocka_unit_test(an_overflow_in_the_last_element_leaves_a_large_tensor_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_operator_suite(&suite);
}
