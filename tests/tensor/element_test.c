/* Reading, writing and printing elements. */
#include "support/testing.h"

static void elements_read_as_the_oracle_reads_them(void **state) {
    (void)state;
    random_source random = {0};
    for (aclop_dtype dtype = ACLOP_BOOL; dtype <= ACLOP_F64; dtype++) {
        scene memory = {0};
        aclop_tensor like = described(dtype, 3, (int64_t[]){4, 5, 6});
        aclop_tensor tensor = scene_tensor(&memory, &random, like, PERMUTED | SLICED | MISALIGNED);
        fill_random(&tensor, &random, true);
        for (cursor c = first(&tensor); c.left > 0; advance(&c)) {
            uint64_t bits = load(&tensor, c.at);
            double real;
            int64_t integer;
            assert_ok(aclop_get_float(&tensor, c.at, &real));
            assert_int_equal(
                float_bits(ACLOP_F64, real),
                float_bits(ACLOP_F64, float_value(ACLOP_F64, converted(dtype, ACLOP_F64, bits))));
            aclop_status status = aclop_get_int(&tensor, c.at, &integer);
            if (is_float(dtype)) {
                assert_refused(status, ACLOP_ERR_TYPE, aclop_dtype_name(dtype));
            } else if (dtype == ACLOP_U64 && bits > INT64_MAX) {
                assert_refused(status, ACLOP_ERR_VALUE, "aclop_get_int: ");
            } else {
                assert_ok(status);
                assert_int_equal(integer, integer_value(dtype, bits));
            }
        }
        scene_free(&memory);
    }
}

static void a_value_is_set_only_if_it_fits(void **state) {
    (void)state;
    static const struct {
        const char *before, *value, *after; /* NULL after: refused */
    } rows[] = {
        {"f16 [7, 7]", "0x1.0020000001p0", "f16 [7, #3c01]"},
        {"f16 [7, 7]", "-inf", "f16 [7, -inf]"},
        {"f16 [7, 7]", "65520", NULL},
        {"bf16 [7, 7]", "-nan", "bf16 [7, #7fc0]"},
        {"f32 [7, 7]", "1152921573326323713", "f32 [7, #5d800001]"},
        {"f32 [7, 7]", "1e39", NULL},
        {"bool [0, 0]", "0.5", "bool [0, 1]"},
        {"i8 [7, 7]", "-128.9", "i8 [7, -128]"},
        {"i8 [7, 7]", "128", NULL},
        {"u8 [7, 7]", "-1", NULL},
        {"u32 [7, 7]", "4294967295", "u32 [7, 4294967295]"},
        {"i32 [7, 7]", "nan", NULL},
        {"i64 [7, 7]", "9007199254740993", "i64 [7, 9007199254740993]"},
        {"i64 [7, 7]", "0x1p63", NULL},
        {"u64 [7, 7]", "0x1p63", "u64 [7, 9223372036854775808]"},
        {"u64 [7, 7]", "0x1p64", NULL},
        {"u64 [7, 7]", "-1", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scene memory = {0};
        aclop_tensor tensor = parse_tensor(&memory, rows[i].before);
        assert_int_equal(aclop_set(&tensor, (int64_t[]){1}, parse_scalar(rows[i].value)),
                         rows[i].after ? ACLOP_OK : ACLOP_ERR_VALUE);
        assert_tensor(&tensor, rows[i].after ? rows[i].after : rows[i].before);
        scene_free(&memory);
    }
}

static void only_rank_0_needs_no_coordinate(void **state) {
    (void)state;
    float data[6] = {0};
    aclop_tensor scalar = {data, .dtype = ACLOP_F32};
    aclop_tensor matrix = aclop_matrix(data, ACLOP_F32, 2, 3);
    double value;
    assert_ok(aclop_set(&scalar, NULL, aclop_int(4)));
    assert_refused(aclop_get_float(&matrix, NULL, &value), ACLOP_ERR_PARAM, "coordinate");
    assert_refused(aclop_get_float(&matrix, (int64_t[]){1, 3}, &value), ACLOP_ERR_INDEX,
                   "[1, 3]|[2, 3]");
    assert_refused(aclop_set(&matrix, (int64_t[]){-1, 0}, aclop_int(1)), ACLOP_ERR_INDEX,
                   "[-1, 0]");
    assert_refused(aclop_get_float(&scalar, NULL, NULL), ACLOP_ERR_PARAM, "value");
    assert_refused(aclop_get_int(NULL, NULL, &(int64_t){0}), ACLOP_ERR_PARAM, "tensor");
    assert_tensor(&matrix, "f32 [[4, 0, 0], [0, 0, 0]]");
}

static const char *printed(const aclop_tensor *tensor) {
    static char text[1 << 15];
    FILE *stream = tmpfile();
    assert_non_null(stream);
    assert_ok(aclop_print(tensor, stream));
    rewind(stream);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
    return text;
}

static void printing_gives_the_fewest_digits(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"i8 [[1, -2], [3, 4]]", "i8 [2, 2]\n[[1, -2],\n [3, 4]]\n"},
        {"u64 18446744073709551615", "u64 []\n18446744073709551615\n"},
        {"f16 [0.1, 0.333, -inf, nan]", "f16 [4]\n[0.1, 0.333, -inf, nan]\n"},
        {"f32 [0.1, 2.675, 1e38]", "f32 [3]\n[0.1, 2.675, 1e+38]\n"},
        {"f64 [0.30000000000000004]", "f64 [1]\n[0.30000000000000004]\n"},
        {"bool [2, 0]", "bool [2]\n[true, false]\n"},
        {"f32 [[], []]", "f32 [2, 0]\n[]\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scene memory = {0};
        aclop_tensor tensor = parse_tensor(&memory, rows[i][0]);
        assert_string_equal(printed(&tensor), rows[i][1]);
        scene_free(&memory);
    }
}

static void printed_floats_read_back_as_the_same_bits(void **state) {
    (void)state;
    random_source random = {0};
    for (aclop_dtype dtype = ACLOP_F16; dtype <= ACLOP_F64; dtype++) {
        scene memory = {0};
        aclop_tensor tensor =
            scene_tensor(&memory, &random, described(dtype, 1, (int64_t[]){1000}), DENSE);
        fill_random(&tensor, &random, true);
        char *next = strchr(printed(&tensor), '\n');
        for (cursor c = first(&tensor); c.left > 0; advance(&c)) {
            assert_int_equal(float_bits(dtype, strtod(next + 2, &next)),
                             float_bits(dtype, float_value(dtype, load(&tensor, c.at))));
        }
        scene_free(&memory);
    }
}

static void a_large_tensor_is_abridged(void **state) {
    (void)state;
    static int16_t data[1001] = {1, 2, 3, [998] = 4, 5, 6};
    aclop_tensor tensor = aclop_vector(data, ACLOP_I16, 1001);
    assert_string_equal(printed(&tensor), "i16 [1001]\n[1, 2, 3, ..., 4, 5, 6]\n");
    tensor = (aclop_tensor){data, ACLOP_I16, 8, .shape = {9, 9, 9, 9, 9, 9, 9, 9}};
    assert_in_range(strlen(printed(&tensor)), 256, 20000);
}

static void a_missing_or_unwritable_stream_is_refused(void **state) {
    (void)state;
    aclop_tensor tensor = aclop_vector((float[]){1}, ACLOP_F32, 1);
    assert_refused(aclop_print(&tensor, NULL), ACLOP_ERR_PARAM, "stream");
    assert_refused(aclop_print(NULL, stdout), ACLOP_ERR_PARAM, "tensor");
    FILE *read_only = fopen(READABLE_FILE, "r");
    assert_non_null(read_only);
    assert_refused(aclop_print(&tensor, read_only), ACLOP_ERR_IO, "aclop_print: ");
    fclose(read_only);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_read_as_the_oracle_reads_them),
        cmocka_unit_test(a_value_is_set_only_if_it_fits),
        cmocka_unit_test(only_rank_0_needs_no_coordinate),
        cmocka_unit_test(printing_gives_the_fewest_digits),
        cmocka_unit_test(printed_floats_read_back_as_the_same_bits),
        cmocka_unit_test(a_large_tensor_is_abridged),
        cmocka_unit_test(a_missing_or_unwritable_stream_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
