/* Naming a tensor: paths, dtypes and slices, and what a raw file takes from another tensor. */
#include "io/checks.h"

#include "support/random.h"

static void a_file_named_like_a_suffix_opens_and_leaves_the_last_error(void **state) {
    (void)state;
    const aclop_tensor pair = aclop_vector((int8_t[]){7, 8}, ACLOP_I8, 2);
    write_file("dump", "", 0);
    static const char *const names[] = {"dump:1",   "dump:f16", "dump#2",      "dump[0]",
                                        "a[1].npy", "-:i8",     "a.npy#b.npy", "a.bin:x"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_ok(aclop_save_npy(names[i], &pair));
        assert_refused(aclop_load(NULL, NULL), ACLOP_ERR_PARAM, "");
        char source[32];
        (void)snprintf(source, sizeof source, "%s#0:i8:2[1]", names[i]);
        assert_loads(names[i], "i8 [7, 8]");
        assert_loads(source, "i8 8");
        assert_string_equal(aclop_last_error(), "aclop_load: source is NULL");
    }
}

static void dtypes_are_read_as_people_type_them(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"fp16", "f16"},        {"FP32", "f32"},          {"fp64", "f64"},
        {"float", "f32"},       {"torch.float16", "f16"}, {"torch.bfloat16", "bf16"},
        {"torch.float", "f32"}, {"DT_FLOAT16", "f16"},    {"DT_FLOAT", "f32"},
        {"DT_BF16", "bf16"},    {"ACL_INT32", "i32"},     {"np.uint8", "u8"}};
    write_counting("x.bin", 8);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[32];
        (void)snprintf(source, sizeof source, "x.bin:%s", cases[i][0]);
        aclop_tensor tensor = load_file(source);
        assert_string_equal(aclop_dtype_name(tensor.dtype), cases[i][1]);
        aclop_tensor_free(&tensor);
    }
    assert_not_loaded("x.bin:int", ACLOP_ERR_PARAM, "\"int\" is not a dtype");
    assert_not_loaded("x.bin:torch.", ACLOP_ERR_PARAM, "not a dtype");
    assert_loads("x.bin:u16:2,2", "u16 [[0, 1], [2, 3]]");
    assert_loads("x.bin:u16:[2, 2][1]", "u16 [2, 3]");
}

static void slices_are_pythons(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"[1]", "u16 [3, 4, 5]"},
                                           {"[-1, -3]", "u16 3"},
                                           {"[ : , 1 : ]", "u16 [[1, 2], [4, 5]]"},
                                           {"[::-1, ::-2]", "u16 [[5, 3], [2, 0]]"},
                                           {"[0, -9:9:,]", "u16 [0, 1, 2]"},
                                           {"[0, :18446744073709551615]", "u16 [0, 1, 2]"},
                                           {"[0, ::-9223372036854775808]", "u16 [2]"},
                                           {"[0, 2:1]", "u16 []"},
                                           {"[..., +2]", "u16 [2, 5]"},
                                           {"[1, ..., 2,]", "u16 5"},
                                           {"[1][1:][0]", "u16 4"}};
    write_counting("x.bin", 12);
    char source[64];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        (void)snprintf(source, sizeof source, "x.bin:u16:2x3%s", cases[i][0]);
        assert_loads(source, cases[i][1]);
    }
    static const char *const malformed[] = {"[]",    "[0",    "[0]x",      "[a]",        "[0 1]",
                                            "[1.5]", "[-:1]", "[1:2:3:4]", "[..., ...]", "[,]"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        (void)snprintf(source, sizeof source, "x.bin:u16:2x3%s", malformed[i]);
        assert_not_loaded(source, ACLOP_ERR_PARAM, "is not an index such as");
    }
    assert_not_loaded("x.bin:u16[::0]", ACLOP_ERR_PARAM, "step cannot be 0");
    assert_not_loaded("x.bin:u16[6]", ACLOP_ERR_INDEX, "6 is out of range along axis 0 of [6]");
    assert_not_loaded("x.bin:u16:2x3[0, -4]", ACLOP_ERR_INDEX, "-4 is out of range along axis 1");
    assert_not_loaded("x.bin:u16[:, :]", ACLOP_ERR_INDEX, "too many indices for shape [6]");
}

/* Large enough to be read in many boxes, with gaps that are skipped and gaps that are not. */
static void random_slices_of_a_large_file_are_right(void **state) {
    (void)state;
    enum { A = 7, B = 60, C = 1500 };
    static const int shape[] = {A, B, C};
    static int32_t values[A * B * C];
    for (int i = 0; i < A * B * C; i++) {
        values[i] = i;
    }
    const aclop_tensor flat_values = aclop_vector(values, ACLOP_I32, (int64_t)COUNT_OF(values));
    assert_ok(aclop_save("large.bin", &flat_values));
    random_source random = {.seed = 1};
    for (int trial = 0; trial < 100; trial++) {
        int start[3];
        int stop[3];
        int step[3];
        char source[100] = "large.bin:i32:7x60x1500[";
        for (int axis = 0; axis < 3; axis++) {
            const int low = random_below(&random, 2) * random_below(&random, shape[axis]);
            const int size = 1 + random_below(&random, 2) * random_below(&random, 9);
            const bool backward = random_below(&random, 3) == 0;
            start[axis] = backward ? shape[axis] - 1 : low;
            stop[axis] = backward ? low : shape[axis] - random_below(&random, 2);
            step[axis] = backward ? -size : size;
            (void)sprintf(source + strlen(source), "%d:%d:%d%c", start[axis], stop[axis],
                          step[axis], ",,]"[axis]);
        }
        aclop_tensor tensor = load_file(source);
        const int32_t *got = tensor.data;
        int64_t count = 0;
        bool right = true;
        for (int a = start[0]; (stop[0] - a) * step[0] > 0; a += step[0]) {
            for (int b = start[1]; (stop[1] - b) * step[1] > 0; b += step[1]) {
                for (int c = start[2]; (stop[2] - c) * step[2] > 0; c += step[2]) {
                    right &= got[count++] == (a * B + b) * C + c;
                }
            }
        }
        assert_true(right);
        assert_int_equal(count, aclop_tensor_count(&tensor));
        aclop_tensor_free(&tensor);
    }
    assert_int_equal(remove("large.bin"), 0);
}

/* Checks that the dump has like's shape, with rows `pitch` elements apart from `first` on. */
static void assert_dump(const char *source, aclop_tensor like, int first, int pitch,
                        const char *note) {
    aclop_tensor dump = {0};
    aclop_padding_text padding = {"stale"};
    assert_ok(aclop_load_dump(source, &like, &dump, &padding));
    assert_int_equal(dump.dtype, ACLOP_U16);
    assert_int_equal(dump.rank, like.rank);
    assert_memory_equal(dump.shape, like.shape, (size_t)like.rank * sizeof *like.shape);
    const int64_t row = like.shape[like.rank - 1];
    for (int64_t i = 0; i < aclop_tensor_count(&dump); i++) {
        assert_int_equal(((const uint16_t *)dump.data)[i], first + i / row * pitch + i % row);
    }
    assert_contains(padding.chars, note);
    assert_int_equal(!*padding.chars, !*note);
    aclop_tensor_free(&dump);
}

static void a_dump_is_read_at_exactly_the_padded_sizes(void **state) {
    (void)state;
    const aclop_tensor like = {.dtype = ACLOP_U16, .rank = 3, .shape = {2, 7, 18}}; /* 504 bytes */
    for (int size = 0; size <= 1100; size++) {
        (void)remove("d.bin");
        write_counting("d.bin", size);
        if (size == 504) {
            assert_dump("d.bin", like, 0, 18, "");
            assert_dump("d.bin:u16", like, 0, 18, "");
        } else if (size == 512 || size == 544 || size == 1024) {
            assert_dump("d.bin", like, 0, 18, "bytes of padding after the dump's 504 bytes");
        } else if (size == 14 * 64) {
            assert_dump("d.bin", like, 0, 32, "28 bytes of padding after each row of 36 bytes");
            assert_dump("d.bin:u16:2x7x18", like, 0, 32, "each row");
            assert_not_loaded("d.bin:u16:2x7x18", ACLOP_ERR_SHAPE, "d.bin:u16:2x7x32[..., :18]");
        } else {
            aclop_tensor dump = {0};
            assert_refused(aclop_load_dump("d.bin", &like, &dump, NULL), ACLOP_ERR_SHAPE,
                           "u16 [2, 7, 18] needs 504 bytes");
        }
    }
    static const int ends[] = {64, 96, 512, 544};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        write_counting("d.bin", ends[i]);
        assert_dump("d.bin", aclop_matrix(NULL, ACLOP_U16, 1, 17), 0, 17, "the dump's 34 bytes");
    }
    write_counting("d.bin", 32);
    assert_dump("d.bin", aclop_vector(NULL, ACLOP_U16, 8), 0, 8, "in u32 would have the same size");
    assert_dump("d.bin", aclop_matrix(NULL, ACLOP_U16, 0, 8), 0, 8, "ignored 32 bytes");
}

/* Follows the advice that comes after those words in the refusal. */
static void assert_advice_reads(const char *words, aclop_tensor like, int first, int pitch) {
    aclop_tensor dump = {0};
    assert_refused(aclop_load_dump("d.bin", &like, &dump, NULL), ACLOP_ERR_SHAPE, words);
    char source[64] = "";
    assert_int_equal(sscanf(strstr(aclop_last_error(), words), "%*[^']'%63[^']", source), 1);
    assert_dump(source, like, first, pitch, "");
}

static void a_refusal_spells_the_slice_that_reads_the_dump(void **state) {
    (void)state;
    write_counting("d.bin", 64); /* both two padded rows, and a padded end */
    assert_advice_reads("if each row", aclop_matrix(NULL, ACLOP_U16, 2, 10), 0, 16);
    assert_advice_reads("if its end", aclop_matrix(NULL, ACLOP_U16, 2, 10), 0, 10);
    write_counting("d.bin", 3 * 128);
    assert_advice_reads("if each row", aclop_matrix(NULL, ACLOP_U16, 3, 10), 0, 64);
    write_counting("d.bin", 60 + 8);
    assert_advice_reads("a header", aclop_matrix(NULL, ACLOP_U16, 3, 10), 4, 10);
    write_counting("d.bin", 61);
    assert_advice_reads("if its end", aclop_matrix(NULL, ACLOP_U16, 3, 10), 0, 10);
    write_counting("d.bin", 120);
    assert_not_loaded("d.bin:f16:3x10", ACLOP_ERR_SHAPE, "has 120, as f32 would");
    assert_not_loaded("d.bin:f32:60", ACLOP_ERR_SHAPE, "has 120, as f16 would");
    assert_not_loaded("d.bin:f16:61", ACLOP_ERR_SHAPE, "truncated|d.bin:f16[:60]");
}

static void a_file_with_a_header_takes_nothing_from_the_result(void **state) {
    (void)state;
    const aclop_tensor like = aclop_vector(NULL, ACLOP_F32, 6);
    aclop_tensor dump = {0};
    assert_ok(aclop_load_dump(DATA "bf16.pt", &like, &dump, NULL));
    assert_tensor(&dump, "bf16 [[1, 2, 3], [4, 5, 6]]");
    aclop_tensor_free(&dump);
}

static void either_of_a_pair_takes_what_it_lacks(void **state) {
    (void)state;
    write_counting("a.bin", 12);
    write_counting("long.bin", 16);
    aclop_tensor golden = load_file("a.bin:u16:2x3");
    assert_ok(aclop_save("g.npy", &golden));
    aclop_tensor_free(&golden);
    static const char matrix[] = "u16 [[0, 1, 2], [3, 4, 5]]";
    static const char *const cases[][3] = {{"a.bin", "g.npy", matrix},
                                           {"a.bin:u16", "g.npy", matrix},
                                           {"a.bin:u16", "a.bin", "u16 [0, 1, 2, 3, 4, 5]"},
                                           {"a.bin:u16:2x3", "a.bin", matrix},
                                           {"long.bin[:6]", "g.npy", matrix},
                                           {"long.bin[:6]", "a.bin:u16", "u16 [0, 1, 2, 3, 4, 5]"},
                                           {"a.bin[1]", "g.npy[1]", "u16 [3, 4, 5]"},
                                           {"a.bin[3:]", "g.npy[1]", "u16 [3, 4, 5]"},
                                           {"a.bin[:, 1]", "g.npy[..., 1]", "u16 [1, 4]"}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *const *row = cases[i / 2];
        aclop_tensor sides[2];
        assert_ok(aclop_load_pair(row[i % 2], row[1 - i % 2], &sides[0], &sides[1]));
        for (int side = 0; side < 2; side++) {
            assert_tensor(&sides[side], row[2]);
            aclop_tensor_free(&sides[side]);
        }
    }
    aclop_tensor actual = {.rank = 77};
    aclop_tensor expected = {.rank = 77};
    assert_refused(aclop_load_pair("a.bin", "a.bin", &actual, &expected), ACLOP_ERR_PARAM,
                   "aclop_load_pair: a.bin: a raw file needs its dtype");
    assert_refused(aclop_load_pair("g.npy", "long.bin", &actual, &expected), ACLOP_ERR_SHAPE,
                   "long.bin: u16 [2, 3] needs 12 bytes");
    assert_refused(aclop_load_pair("g.npy", "none", &actual, &expected), ACLOP_ERR_IO, "none");
    assert_refused(aclop_load_pair("g.npy", NULL, &actual, &expected), ACLOP_ERR_PARAM, "NULL");
    assert_true(actual.rank == 77 && expected.rank == 77);
}

/* Sparse, so that it takes no disk. Where long has 32 bits its size could pass for 12. */
static void a_file_beyond_4_gib_is_not_taken_for_a_short_one(void **state) {
    (void)state;
    FILE *file = fopen("vast.bin", "wb");
    assert_non_null(file);
    bool made = true;
    for (int i = 0; i < 4; i++) {
        made &= fseek(file, 1L << 30, SEEK_CUR) == 0;
    }
    made &= fwrite("0123456789AB", 1, 12, file) == 12;
    made &= fclose(file) == 0;
    if (made) {
        assert_not_loaded("vast.bin:f32:3", ACLOP_ERR_SHAPE, "needs 12 bytes");
    }
    if (made && sizeof(long) == 8) {
        assert_loads("vast.bin:u8[4294967306:]", "u8 [65, 66]");
    }
    assert_int_equal(remove("vast.bin"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_named_like_a_suffix_opens_and_leaves_the_last_error),
        cmocka_unit_test(dtypes_are_read_as_people_type_them),
        cmocka_unit_test(slices_are_pythons),
        cmocka_unit_test(random_slices_of_a_large_file_are_right),
        cmocka_unit_test(a_dump_is_read_at_exactly_the_padded_sizes),
        cmocka_unit_test(a_refusal_spells_the_slice_that_reads_the_dump),
        cmocka_unit_test(a_file_with_a_header_takes_nothing_from_the_result),
        cmocka_unit_test(either_of_a_pair_takes_what_it_lacks),
        cmocka_unit_test(a_file_beyond_4_gib_is_not_taken_for_a_short_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
