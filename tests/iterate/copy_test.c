/* Cloning, copying and conversion between dtypes. */
#include "support/testing.h"

static void check_convert(const aclop_tensor *source, aclop_dtype dtype) {
    aclop_tensor expected = described(dtype, source->rank, source->shape);
    expected.data = must_allocate(count_of(source) * size_of(dtype));
    copy_elements(source, &expected);
    aclop_tensor result;
    assert_ok(aclop_convert(source, dtype, &result));
    assert_true(same_elements(&result, &expected));
    assert_true(aclop_tensor_is_contiguous(&result));
    aclop_tensor_free(&result);
    free(expected.data);
}

static void conversions_have_their_documented_answers(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"f32 [65519.996, 65520, 0x1p-25, 0x1.000002p-25]", "f16 [65504, inf, 0, #0001]"},
        {"f32 [#3f808000, #3f818000, #ff800001, #00008001]", "bf16 [#3f80, #3f82, #7fc0, #0001]"},
        /* Each would land on a tie if it were first rounded to the next wider float. */
        {"f64 [0x1.0020000001p0]", "f16 [#3c01]"},
        {"i32 [16842753]", "bf16 [#4b81]"},
        {"i64 [1152921573326323713]", "f32 [#5d800001]"},
        {"u64 [18446744073709551615]", "f64 [0x1p64]"},
        {"f32 [-1.9, 300, -300, nan, inf]", "i8 [-1, 127, -128, 0, 127]"},
        {"f64 [-1, 0x1p63, 0x1p64]", "u64 [0, 9223372036854775808, 18446744073709551615]"},
        {"i32 [-1, 256]", "u8 [255, 0]"},
        {"i32 [256, 0]", "bool [1, 0]"},
        {"f16 [-0, nan, #0001]", "bool [0, 1, 1]"},
        {"bool [2, 0]", "f32 [1, 0]"},
        {"f32 [#ff800001]", "f32 [#ff800001]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scene memory = {0};
        aclop_tensor source = parse_tensor(&memory, rows[i][0]);
        aclop_tensor result;
        assert_ok(aclop_convert(&source, parse_tensor(&memory, rows[i][1]).dtype, &result));
        assert_tensor(&result, rows[i][1]);
        check_convert(&source, result.dtype);
        aclop_tensor_free(&result);
        scene_free(&memory);
    }
}

static void every_16_bit_pattern_converts_to_every_dtype(void **state) {
    (void)state;
    static const aclop_dtype sources[] = {ACLOP_F16, ACLOP_BF16, ACLOP_I16, ACLOP_U16};
    static uint16_t patterns[UINT16_MAX + 1];
    for (size_t bits = 0; bits < COUNT_OF(patterns); bits++) {
        patterns[bits] = (uint16_t)bits;
        assert_int_equal(float_bits(ACLOP_F32, aclop_f16_to_float(patterns[bits])),
                         converted(ACLOP_F16, ACLOP_F32, bits));
        assert_int_equal(float_bits(ACLOP_F32, aclop_bf16_to_float(patterns[bits])),
                         converted(ACLOP_BF16, ACLOP_F32, bits));
    }
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (aclop_dtype dtype = ACLOP_BOOL; dtype <= ACLOP_F64; dtype++) {
            aclop_tensor source = aclop_vector(patterns, sources[i], COUNT_OF(patterns));
            check_convert(&source, dtype);
        }
    }
}

/* The midpoint of each two neighbouring values of `narrow`, and the `wide` values either side. */
static void check_ties(aclop_dtype wide, aclop_dtype narrow) {
    scene memory = {0};
    aclop_tensor source = described(wide, 2, (int64_t[]){UINT16_MAX, 3});
    source.data = scene_allocate(&memory, count_of(&source) * size_of(wide));
    for (cursor c = first(&source); c.left > 0; advance(&c)) {
        uint64_t below = (uint64_t)c.at[0];
        double tie = (float_value(narrow, below) + float_value(narrow, below + 1)) / 2;
        uint64_t bits = float_bits(wide, tie) + (uint64_t)c.at[1] - 1;
        store(&source, c.at, bits);
        if (wide == ACLOP_F32) {
            float value = (float)float_value(wide, bits);
            assert_int_equal(
                (narrow == ACLOP_F16 ? aclop_f16_from_float : aclop_bf16_from_float)(value),
                converted(wide, narrow, bits));
        }
    }
    check_convert(&source, narrow);
    scene_free(&memory);
}

static void narrowing_rounds_once_at_every_tie(void **state) {
    (void)state;
    for (aclop_dtype narrow = ACLOP_F16; narrow <= ACLOP_BF16; narrow++) {
        check_ties(ACLOP_F32, narrow);
        check_ties(ACLOP_F64, narrow);
    }
}

static void check_copy(random_source *random, aclop_tensor like, unsigned from_layout,
                       aclop_dtype to, unsigned to_layout) {
    scene memory = {0};
    aclop_tensor source =
        scene_tensor(&memory, random, like, from_layout | (to_layout & SHARED ? GUARDED : 0));
    like.dtype = to;
    aclop_tensor destination = scene_tensor(&memory, random, like, to_layout | GUARDED);
    fill_random(&source, random, true);
    scene_snapshot(&memory);
    scene_expect(&memory, &destination, &source);
    assert_ok(aclop_copy(&source, &destination));
    if (!scene_as_expected(&memory)) {
        print_descriptor("source", &source);
        print_descriptor("destination", &destination);
        fail();
    }
    scene_free(&memory);
}

static void every_pair_of_dtypes_copies_in_any_layout(void **state) {
    (void)state;
    for (int seed = 0; seed < 20 * DTYPE_COUNT * DTYPE_COUNT; seed++) {
        random_source random = {.seed = (uint64_t)seed};
        int64_t shape[ACLOP_MAX_RANK];
        int rank = random_shape(&random, 1 + random_below(&random, seed % 97 ? 600 : 50000), shape);
        unsigned from_layout = random_layout(&random) | (seed % 5 ? DENSE : REPEATED);
        unsigned to_layout = random_layout(&random) | (seed % 3 ? DENSE : SHARED);
        check_copy(&random, described((aclop_dtype)(seed % DTYPE_COUNT), rank, shape), from_layout,
                   (aclop_dtype)(seed / DTYPE_COUNT % DTYPE_COUNT), to_layout);
    }
}

static void large_tensors_copy(void **state) {
    (void)state;
    random_source random = {0};
    const int64_t shape[] = {1031, 2063};
    check_copy(&random, described(ACLOP_F32, 2, shape), DENSE, ACLOP_F64, MISALIGNED);
    check_copy(&random, described(ACLOP_F32, 2, shape), TRANSPOSED, ACLOP_BF16, DENSE);
    check_copy(&random, described(ACLOP_U8, 2, shape), TRANSPOSED, ACLOP_U8, PADDED);
}

static void a_copy_broadcasts_its_source(void **state) {
    (void)state;
    scene memory = {0};
    aclop_tensor row = parse_tensor(&memory, "f64 [1, 2.5]");
    aclop_tensor matrix = parse_tensor(&memory, "i8 [[0, 0], [0, 0], [0, 0]]");
    assert_ok(aclop_copy(&row, &matrix));
    assert_tensor(&matrix, "i8 [[1, 2], [1, 2], [1, 2]]");
    assert_refused(aclop_copy(&matrix, &row), ACLOP_ERR_SHAPE, "aclop_copy: |[3, 2]|[2]");
    matrix.strides[0] = 0;
    assert_refused(aclop_copy(&row, &matrix), ACLOP_ERR_OVERLAP, "destination");
    assert_refused(aclop_copy(NULL, &row), ACLOP_ERR_PARAM, "source");
    assert_refused(aclop_copy(&row, NULL), ACLOP_ERR_PARAM, "destination");
    assert_tensor(&row, "f64 [1, 2.5]");
    scene_free(&memory);
}

static void a_clone_owns_the_same_bits_and_names(void **state) {
    (void)state;
    uint16_t data[] = {0xfc01, 1, 2, 0x8000};
    aclop_tensor source = {data, ACLOP_F16, 2, {2, 2}, {1, 2}, .names = {NULL, "class"}};
    aclop_tensor clone;
    assert_ok(aclop_clone(&source, &clone));
    memset(data, 0, sizeof data);
    assert_tensor(&clone, "f16 [[#fc01, #2], [#1, #8000]]");
    assert_true(aclop_tensor_is_contiguous(&clone));
    assert_string_equal(clone.names[1], "class");
    aclop_tensor_free(&clone);
    assert_refused(aclop_clone(NULL, &clone), ACLOP_ERR_PARAM, "aclop_clone: |source");
    assert_refused(aclop_clone(&source, NULL), ACLOP_ERR_PARAM, "result");
    assert_refused(aclop_clone(&source, &source), ACLOP_ERR_PARAM, "result");
    assert_refused(aclop_convert(&source, (aclop_dtype)99, &clone), ACLOP_ERR_PARAM,
                   "aclop_convert: |99");
    assert_null(clone.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conversions_have_their_documented_answers),
        cmocka_unit_test(every_16_bit_pattern_converts_to_every_dtype),
        cmocka_unit_test(narrowing_rounds_once_at_every_tie),
        cmocka_unit_test(every_pair_of_dtypes_copies_in_any_layout),
        cmocka_unit_test(large_tensors_copy),
        cmocka_unit_test(a_copy_broadcasts_its_source),
        cmocka_unit_test(a_clone_owns_the_same_bits_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
