#include "ops/operator_suite.h"

#ifdef CAN_SET_THRESHOLDS
#include "platform/memory.h"
#endif

static const char matrix[] = "f32 [[1, 2], [3, 4]]";

static const example examples[] = {
    {{matrix, "i64 [[-1, 0], [1, 0]]"}, "1", "f32 [[2, 1], [4, 3]]", .status = ACLOP_OK},
    {{matrix, "i64 [[1, 0], [-2, 1], [0, 0]]"},
     "-2",
     "f32 [[3, 2], [1, 4], [1, 2]]",
     .numerics = ACLOP_FUSED},
    {{matrix, "i32 [[0], [1]]"}, "1", "f32 [[1], [4]]", .status = ACLOP_OK},
    {{"i16 [[10, 11, 12], [13, 14, 15]]", "i64 [[2, 0]]"},
     "1",
     "i16 [[12, 10]]",
     .status = ACLOP_OK},
    {{"u8 [10, 11, 12]", "i64 2"}, "0", "u8 12", .status = ACLOP_OK},
    {{"u64 7", "i64 [0, -1]"}, "-1", "u64 [7, 7]", .status = ACLOP_OK},
    {{"f16 [#fc01, #8000]", "i64 [1, 0]"}, "0", "f16 [#8000, #fc01]", .status = ACLOP_OK},
    {{"bool [2, 0]", "i64 [0]"}, "0", "bool [2]", .status = ACLOP_OK},
    {{matrix, "f16 [[[]], [[]], [[]]]"}, "1", "f32 [[[]], [[]], [[]]]", .status = ACLOP_OK},

    {{matrix, "i64 [[-1, 0], [1, 0]]"},
     "1",
     "index|[0, 0]|-1",
     ACLOP_TORCH,
     .status = ACLOP_ERR_INDEX},
    {{matrix, "i64 [[2, 0], [1, 0]]"}, "1", "index|[0, 0]|2", .status = ACLOP_ERR_INDEX},
    {{matrix, "i64 [[-3, 0], [1, 0]]"}, "1", "index|[0, 0]|-3", .status = ACLOP_ERR_INDEX},
    {{matrix, "i32 [[1, 0], [1, 2]]"}, "1", "index|[1, 1]|2", .status = ACLOP_ERR_INDEX},
    {{matrix, "i32 [[1, 0], [1, -3]]"}, "1", "index|[1, 1]|-3", .status = ACLOP_ERR_INDEX},
    {{matrix, "i64 [[0, 4294967296]]"}, "0", "[0, 1]|4294967296", .status = ACLOP_ERR_INDEX},
    {{"f32 []", "i64 [0]"}, "0", "index|[0]", .status = ACLOP_ERR_INDEX},
    {{matrix, "i64 [[0], [0], [0]]"}, "1", "index|[3, 1]|[2, 2]", .status = ACLOP_ERR_SHAPE},
    {{matrix, "i64 [0]"}, "1", "index|self", .status = ACLOP_ERR_SHAPE},
    {{matrix, "i16 [[0]]"}, "1", "index|i16", .status = ACLOP_ERR_TYPE},
    {{matrix, "i64 [[0]]"}, "2", "dim|2", .status = ACLOP_ERR_PARAM},
    {{matrix, "i64 []"}, "-3", "dim|-3", .status = ACLOP_ERR_PARAM},
    {{matrix, "i64 [[0]]"}, "-9223372036854775808", "dim", .status = ACLOP_ERR_PARAM},

    {{"f16 [inf, nan]", "i32 [-1, 0]"}, "0", "f16 [nan, inf]", .device = ACLOP_ASCEND_910},
    {{"bf16 [inf, 2]", "i64 [-2]"},
     "0",
     "bf16 [inf]",
     .device = ACLOP_ASCEND_910B,
     .saturate = true},
    {{"f32 [1, 2]", "i32 [0, -1]"},
     "0",
     "-1|ascend950|out of bounds",
     .status = ACLOP_ERR_INDEX,
     .device = ACLOP_ASCEND_950},
    {{"bf16 [1]", "i32 [0]"},
     "0",
     "self|bf16|ascend910",
     .status = ACLOP_ERR_TYPE,
     .device = ACLOP_ASCEND_910},
};

/* Each axis, each element size, whole rows, and axes on both sides of what 16 bits can index. */
/* clang-format off */
static const plan large_plans[] = {
    {.dtype = ACLOP_F32, .rank = 2, .shape = {531, 2063}, .dim = 1, .dim_extent = 2069,
     .threads = 1},
    {.dtype = ACLOP_I8, .rank = 2, .shape = {1103, 2003}, .dim = 0, .dim_extent = 301,
     .threads = 1},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {1031, 1061}, .dim = 0, .dim_extent = 2069,
     .threads = 3},
    {.dtype = ACLOP_F16, .rank = 2, .shape = {1201, 1031}, .layouts = {MISALIGNED, MISALIGNED},
     .out_layout = MISALIGNED, .dim = 0, .dim_extent = 3001, .numerics = ACLOP_TORCH, .threads = 1},
    {.dtype = ACLOP_BF16, .rank = 2, .shape = {1201, 1031}, .layouts = {DENSE, CONVERTED},
     .to = TO_RESULT, .dim = 1, .dim_extent = 777, .threads = 8},
    {.dtype = ACLOP_U8, .rank = 3, .shape = {5, 515, 463}, .layouts = {PADDED, PADDED},
     .out_layout = PADDED, .dim = 1, .dim_extent = 1300, .threads = 2},
    {.dtype = ACLOP_I64, .rank = 2, .shape = {9, 50001}, .dim = 1, .dim_extent = 32768,
     .threads = 4},
    {.dtype = ACLOP_I16, .rank = 2, .shape = {20001, 19}, .dim = 0, .dim_extent = 32767,
     .threads = 2},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {20001, 19}, .dim = 0, .dim_extent = 65537,
     .threads = 2},
    {.dtype = ACLOP_F32, .rank = 4, .shape = {3, 2003, 2, 3}, .dim = 2, .dim_extent = 4},
    {.dtype = ACLOP_F32, .rank = 1, .shape = {900001}, .dim = 0, .dim_extent = 1000003,
     .threads = 5},
    {.dtype = ACLOP_F64, .rank = 2, .shape = {2053, 523}, .layouts = {DENSE, COLUMN}, .dim = 0,
     .dim_extent = 1000, .threads = 6},
    {.dtype = ACLOP_F32, .rank = 2, .shape = {1031, 1061}, .layouts = {TRANSPOSED, ROW}, .dim = 1,
     .dim_extent = 997, .threads = 2},
    {.dtype = ACLOP_F64, .rank = 3, .shape = {31, 127, 131},
     .layouts = {PERMUTED | SLICED, TRANSPOSED | REVERSED}, .out_layout = STEPPED, .dim = 1,
     .dim_extent = 90, .threads = 7},
    {.dtype = ACLOP_F64, .rank = 2, .shape = {769, 769}, .out_layout = SHARED, .dim = 0,
     .dim_extent = 800, .threads = 2},
};
/* clang-format on */

/* Off the last axis, a self that outgrows the cache is looked up in packed columns. */
static void gathers_across_many_rows_match_the_oracle(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        random_source random = {.seed = seed};
        plan wanted = random_plan(&gather_model, &random, 1);
        wanted.dtype = seed % 4 ? ACLOP_F64 : ACLOP_I32;
        wanted.rank = 4;
        wanted.dim = 1;
        wanted.shape[0] = random_between(&random, 1, 2);
        wanted.shape[1] = random_between(&random, 250, 300);
        wanted.shape[2] = random_between(&random, 1, 40);
        wanted.shape[3] = 1500 / size_of(wanted.dtype) / wanted.shape[2] + 1;
        wanted.dim_extent = random_between(&random, 800, 1000);
        call made = stage(&gather_model, &wanted, &random);
        assert_true(check_call(&made, NULL));
    }
}

/* Short axes have their indices narrowed to 16 bits, with or without a sign. */
static void the_ends_of_the_range_hold_on_axes_of_any_length(void **state) {
    (void)state;
    static const int lengths[] = {256, 32767, 32768, 32769, 65535, 65536, 65537};
    random_source random = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        const int n = lengths[i / 2];
        const int indices[] = {n - 1, -n, -1, n, -n - 1, 65536, -65537};
        for (size_t j = 0; j < COUNT_OF(indices); j++) {
            plan wanted = {.dtype = ACLOP_I16,
                           .rank = 1,
                           .shape = {4500},
                           .to = i % 2 ? TO_VIEW : TO_RESULT,
                           .dim_extent = n};
            wanted.layouts[1] = one_in(&random, 2) ? CONVERTED : DENSE;
            call made = stage(&gather_model, &wanted, &random);
            store(&made.inputs[1], (int64_t[]){random_below(&random, 4500)}, (uint64_t)indices[j]);
            assert_true(check_call(&made, NULL));
        }
    }
}

/* Offsets may be narrowed too. Here the last row's, in elements or in words, is 2^16 or near it. */
static void the_last_row_is_reached_at_any_offset(void **state) {
    (void)state;
    static const int lengths[] = {256, 257, 1024, 1025, 2048, 2049};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        plan wanted = {.dtype = i % 2 ? ACLOP_U8 : ACLOP_F16,
                       .rank = 2,
                       .shape = {16, 256},
                       .dim_extent = lengths[i / 2]};
        call made = stage(&gather_model, &wanted, &(random_source){0});
        store(&made.inputs[1], origin, (uint64_t)wanted.dim_extent - 1);
        assert_true(check_call(&made, NULL));
    }
}

/* For bytes, the narrowed indices do not all fit the scratch, and are checked in two parts. */
static void a_bad_index_at_either_end_leaves_a_large_out_as_it_was(void **state) {
    (void)state;
    static const struct {
        plan wanted;
        int64_t at[2];
        const char *mentions;
    } rows[] = {
        {{.dtype = ACLOP_F32,
          .rank = 2,
          .shape = {1001, 803},
          .dim = 0,
          .dim_extent = 500,
          .threads = 4},
         {1000, 802},
         "[1000, 802]|65543"},
        {{.dtype = ACLOP_F64,
          .rank = 2,
          .shape = {701, 803},
          .to = TO_RESULT,
          .dim_extent = 500,
          .threads = 4},
         {700, 802},
         "[700, 802]"},
        {{.dtype = ACLOP_U8, .rank = 2, .shape = {1103, 2003}, .dim = 1, .dim_extent = 50},
         {1102, 2002},
         "[1102, 2002]"},
        {{.dtype = ACLOP_U8, .rank = 2, .shape = {1103, 2003}, .dim = 1, .dim_extent = 50},
         {0, 0},
         "[0, 0]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        call made = stage(&gather_model, &rows[i].wanted, &(random_source){0});
        store(&made.inputs[1], rows[i].at, 65536 + 7);
        scene_snapshot(&made.memory);
        assert_refused(invoke(&made), ACLOP_ERR_INDEX, rows[i].mentions);
        assert_true(scene_as_expected(&made.memory));
        call_free(&made);
    }
}

static void only_the_view_is_written(void **state) {
    (void)state;
    scene memory = {0};
    aclop_tensor self = parse_tensor(&memory, matrix);
    aclop_tensor index = parse_tensor(&memory, "i64 [[1, 0], [1, 0]]");
    aclop_tensor zeros = parse_tensor(&memory, "f32 [[0, 0, 0], [0, 0, 0]]");
    aclop_tensor columns;
    assert_ok(aclop_slice(&zeros, 1, 1, 3, 1, &columns));
    assert_ok(aclop_gather_out(&self, 1, &index, &columns, NULL));
    assert_tensor(&zeros, "f32 [[0, 2, 1], [0, 4, 3]]");
    scene_free(&memory);
}

static void out_may_be_self_or_the_index(void **state) {
    (void)state;
    scene memory = {0};
    aclop_tensor self = parse_tensor(&memory, "i64 [2, 0, 1]");
    aclop_tensor index = parse_tensor(&memory, "i64 [2, 1, 0]");
    assert_ok(aclop_gather_out(&self, 0, &index, &self, NULL));
    assert_tensor(&self, "i64 [1, 0, 2]");
    assert_ok(aclop_gather_out(&self, 0, &index, &index, NULL));
    assert_tensor(&index, "i64 [2, 0, 1]");
    scene_free(&memory);
}

static void a_dimension_is_found_by_name(void **state) {
    (void)state;
    scene memory = {0};
    aclop_tensor self = parse_tensor(&memory, matrix);
    aclop_tensor index = parse_tensor(&memory, "i64 [[1, 0]]");
    aclop_tensor result;
    self.names[0] = "batch";
    self.names[1] = "class";
    assert_ok(aclop_gather_named(&self, (char[]){"class"}, &index, &result, NULL));
    assert_tensor(&result, "f32 [[2, 1]]");
    assert_null(result.names[1]);
    self.names[1] = NULL;
    assert_ok(aclop_gather_named_out(&self, "batch", &index, &result, NULL));
    assert_tensor(&result, "f32 [[3, 2]]");
    aclop_tensor_free(&result);
    scene_free(&memory);
}

static void a_missing_or_repeated_name_is_refused(void **state) {
    (void)state;
    aclop_tensor self = {(float[]){1}, ACLOP_F32, 3, {1, 1, 1}, .names = {"batch", NULL, "class"}};
    aclop_tensor index = {(int32_t[]){0}, ACLOP_I32, 3, .shape = {1, 1, 1}};
    aclop_tensor result = {0};
    assert_refused(aclop_gather_named(&self, "time", &index, &result, NULL), ACLOP_ERR_PARAM,
                   "aclop_gather_named: |time|batch|class");
    assert_refused(aclop_gather_named(&self, NULL, &index, &result, NULL), ACLOP_ERR_PARAM, "dim");
    assert_refused(aclop_gather_named(NULL, "time", &index, &result, NULL), ACLOP_ERR_PARAM,
                   "self");
    self.names[1] = "class";
    assert_refused(aclop_gather_named_out(&self, "class", &index, &result, NULL), ACLOP_ERR_PARAM,
                   "aclop_gather_named_out: |batch|class");
    assert_null(result.data);
}

static void each_successful_gather_of_i64_data_warns_once(void **state) {
    (void)state;
    warnings seen = {0};
    aclop_options options = {.warn = record_warning, .warn_context = &seen};
    int64_t positions[] = {1, 0};
    aclop_tensor index = aclop_vector(positions, ACLOP_I64, 2);
    for (aclop_dtype dtype = ACLOP_BOOL; dtype <= ACLOP_F64; dtype++) {
        aclop_tensor self = aclop_vector((int64_t[]){5, 6}, dtype, 2);
        aclop_tensor result;
        seen.count = 0;
        assert_ok(aclop_gather(&self, 0, &index, &result, &options));
        assert_ok(aclop_gather_out(&self, 0, &index, &result, &options));
        self.shape[0] = 1;
        assert_refused(aclop_gather_out(&self, 0, &index, &result, &options), ACLOP_ERR_INDEX, "");
        assert_int_equal(seen.count, dtype == ACLOP_I64 ? 2 : 0);
        aclop_tensor_free(&result);
    }
    assert_true(contains_all(seen.last, "64|32|NPU"));
}

static int run_all(size_t large_plan_count) {
    const operator_suite suite = {&gather_model, examples,    COUNT_OF(examples),
                                  "gather.txt",  large_plans, large_plan_count};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gathers_across_many_rows_match_the_oracle),
        cmocka_unit_test(the_ends_of_the_range_hold_on_axes_of_any_length),
        cmocka_unit_test(the_last_row_is_reached_at_any_offset),
        cmocka_unit_test(a_bad_index_at_either_end_leaves_a_large_out_as_it_was),
        cmocka_unit_test(only_the_view_is_written),
        cmocka_unit_test(out_may_be_self_or_the_index),
        cmocka_unit_test(a_dimension_is_found_by_name),
        cmocka_unit_test(a_missing_or_repeated_name_is_refused),
        cmocka_unit_test(each_successful_gather_of_i64_data_warns_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_operator_suite(&suite);
}

/* The plain loop and the tuned ones each take every call in turn. The large plans aim at tuning. */
int main(void) {
#ifdef CAN_SET_THRESHOLDS
    aclop_thresholds.tuned_gather = INT64_MAX;
    const int failures = run_all(0);
    aclop_thresholds.tuned_gather = 0;
    return failures + run_all(COUNT_OF(large_plans));
#else
    return run_all(COUNT_OF(large_plans));
#endif
}
