/* Raw dumps, the text that names a tensor, and saving. tests/cli covers links and full disks. */
#include "support/files.h"

static float one_to_six[] = {1, 2, 3, 4, 5, 6};

static void assert_loads_as(const char *source, aclop_tensor wanted) {
    aclop_tensor tensor = load_file(source);
    assert_true(same_elements(&tensor, &wanted));
    aclop_tensor_free(&tensor);
}

static void raw_files_match_numpy(void **state) {
    (void)state;
    const aclop_tensor matrix = aclop_matrix(one_to_six, ACLOP_F32, 2, 3);
    assert_ok(aclop_save("out.RAW", &matrix));
    assert_same_file("out.RAW", DATA "f32.bin");
    assert_loads_as(DATA "f32.bin:f32:2x3", matrix);
    assert_loads_as(DATA "f32.bin:Float32:[2, 3]", matrix);
    assert_loads_as(DATA "f32.bin:f32", flat(&matrix));

    aclop_tensor tensor = {0};
    assert_ok(aclop_load_raw(DATA "f32.bin", ACLOP_F32, 2, matrix.shape, &tensor));
    assert_true(same_elements(&tensor, &matrix));
    aclop_tensor_free(&tensor);
    const aclop_tensor like = aclop_matrix(NULL, ACLOP_F32, 2, 3);
    assert_ok(aclop_load_like(DATA "f32.bin", &like, &tensor));
    assert_true(same_elements(&tensor, &matrix));
    aclop_tensor_free(&tensor);

    const aclop_tensor empty = aclop_vector(NULL, ACLOP_I16, 0);
    assert_ok(aclop_save_raw("empty.bin", &empty));
    assert_loads_as("empty.bin:i16", empty);
}

static void paths_may_hold_anything(void **state) {
    (void)state;
    const aclop_tensor matrix = aclop_matrix(one_to_six, ACLOP_F32, 2, 3);
    static const char *const npy_names[] = {
        "a b.npy",   "12:30:45.npy", "x.bin:f16:2.npy", "%s%n.npy", "\xE5\xBC\xA0\xE9\x87\x8F.npy",
        "no ending", "at 12:30:45"};
    for (size_t i = 0; i < COUNT_OF(npy_names); i++) {
        assert_ok(aclop_save_npy(npy_names[i], &matrix));
        assert_loads_as(npy_names[i], matrix);
    }
    static const char *const raw_names[] = {"run:f16:1.bin", "dump.dat", "at 12:30", "C:\\dump"};
    for (size_t i = 0; i < COUNT_OF(raw_names); i++) {
        char source[64];
        assert_ok(aclop_save_raw(raw_names[i], &matrix));
        (void)snprintf(source, sizeof source, "%s:f32:2x3", raw_names[i]);
        assert_loads_as(source, matrix);
        (void)snprintf(source, sizeof source, "%s:f32", raw_names[i]);
        assert_loads_as(source, flat(&matrix));
    }
    assert_loads_as(DATA "f32.npy:f32:2x3", matrix);
}

static void wrong_sources_are_refused(void **state) {
    (void)state;
    const small_file npy = read_file(DATA "f32.npy");
    write_file("npy.bin", npy.bytes, npy.size);
    write_file("odd.bin", "12345", 5);
    static const struct {
        const char *source;
        aclop_status status;
        const char *cause;
    } cases[] = {{"odd.bin:f16:2x3", ACLOP_ERR_SHAPE,
                  "odd.bin: f16 [2, 3] needs 12 bytes, but the file has 5"},
                 {"odd.bin:f16:2", ACLOP_ERR_SHAPE, "needs 4 bytes, but the file has 5"},
                 {"odd.bin:f16", ACLOP_ERR_SHAPE, "has 5 bytes, not a multiple of f16's 2"},
                 {"odd.bin:f16:1000000000000000", ACLOP_ERR_SHAPE, "needs 2000000000000000 bytes"},
                 {"odd.bin:f16:4294967296x4294967296", ACLOP_ERR_PARAM, "[4294967296, 4294967296]"},
                 {"odd.bin", ACLOP_ERR_PARAM, "needs its dtype"},
                 {"odd.bin:f17", ACLOP_ERR_PARAM, "aclop_load: odd.bin: \"f17\" is not a dtype"},
                 {"odd.bin:2x3:f16", ACLOP_ERR_PARAM, "\"2x3\" is not a dtype"},
                 {"odd.bin:f16:", ACLOP_ERR_PARAM, "'' is not a shape"},
                 {"odd.bin#x", ACLOP_ERR_PARAM, "raw file, so leave out #NAME"},
                 {"npy.bin:u8", ACLOP_ERR_TYPE, "holds f32, not u8"},
                 {"npy.bin:f32:38", ACLOP_ERR_SHAPE, "is [2, 3], not [38]"},
                 {"none.bin:f16:2x3[0]", ACLOP_ERR_IO, "none.bin: cannot open"},
                 {"none.pt#x.bin", ACLOP_ERR_IO, "cannot open"},
                 {"odd.bin:1.npy", ACLOP_ERR_IO, "odd.bin:1.npy: cannot open"},
                 {DATA "f16.npy:bf16", ACLOP_ERR_TYPE, "holds f16, not bf16"},
                 {DATA "f16.npy:f16:3x2", ACLOP_ERR_SHAPE, "is [2, 3], not [3, 2]"},
                 {"", ACLOP_ERR_IO, "'': cannot open"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        aclop_tensor untouched = {.rank = 77};
        assert_refused(aclop_load(cases[i].source, &untouched), cases[i].status, cases[i].cause);
        assert_int_equal(untouched.rank, 77);
    }
}

static void a_long_path_leaves_room_for_the_cause(void **state) {
    (void)state;
    char path[3000] = "";
    for (size_t i = 0; i + 8 < sizeof path; i += 7) {
        memcpy(path + i, "\xE5\xBC\xA0\xE9\x87\x8F/", 8);
    }
    aclop_tensor tensor;
    assert_refused(aclop_load(path, &tensor), ACLOP_ERR_IO, "/: cannot open");
    assert_contains(aclop_last_error(), "aclop_load: ...\xE9");
}

static void shapes_are_read_as_people_type_them(void **state) {
    (void)state;
    int rank = 0;
    int64_t shape[ACLOP_MAX_RANK];
    static const char *const good[] = {"0x10",    "0X10", " 0 x 10 ", "(0, 10)",
                                       "[0,10,]", "0,10", "0, 10,"};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_ok(aclop_shape_from_text(good[i], &rank, shape));
        assert_true(rank == 2 && shape[0] == 0 && shape[1] == 10);
    }
    static const char *const bad[] = {
        "",    "x",     "2x",    "-2",    "1,024", "1e3", "(2,3",
        "2 3", "(2,3]", "2x3,4", "2,3x4", "2,,3",  ",",   "1x1x1x1x1x1x1x1x1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(aclop_shape_from_text(bad[i], &rank, shape), ACLOP_ERR_PARAM, "not a shape");
        assert_int_equal(rank, 2);
    }
    assert_ok(aclop_shape_from_text("scalar", &rank, shape));
    assert_int_equal(rank, 0);
}

static void views_are_saved_in_row_major_order(void **state) {
    (void)state;
    enum { ROWS = 300, COLUMNS = 1001 };
    static int32_t stored[COLUMNS][ROWS];
    static int32_t wanted[ROWS][COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        wanted[i / COLUMNS][i % COLUMNS] = stored[i % COLUMNS][i / COLUMNS] = i;
    }
    aclop_tensor view = aclop_matrix(stored, ACLOP_I32, COLUMNS, ROWS);
    assert_ok(aclop_transpose(&view, 0, 1, &view));
    assert_ok(aclop_save("view.npy", &view));
    assert_loads_as("view.npy", aclop_matrix(wanted, ACLOP_I32, ROWS, COLUMNS));
}

static void saving_replaces_only_its_own_file(void **state) {
    (void)state;
    const aclop_tensor matrix = aclop_matrix(one_to_six, ACLOP_F32, 2, 3);
    const char *old = "longer than the twenty-four bytes that replace it";
    write_file("old.bin", old, strlen(old));
    write_file("aclop-0.tmp", "left behind", 11);
    assert_ok(aclop_save("old.bin", &matrix));
    assert_same_file("old.bin", DATA "f32.bin");
    assert_string_equal(read_file("aclop-0.tmp").bytes, "left behind");

    write_file("old.bin", "", 0);
    assert_ok(aclop_save("old.bin", &matrix));
    const aclop_tensor broken = aclop_vector(NULL, ACLOP_F32, 3);
    assert_refused(aclop_save("old.bin", &broken), ACLOP_ERR_PARAM, "aclop_save: tensor");
    assert_same_file("old.bin", DATA "f32.bin");

    assert_refused(aclop_save("none/x.npy", &matrix), ACLOP_ERR_IO, "none/x.npy: cannot create");
    assert_refused(aclop_save_npy(".", &matrix), ACLOP_ERR_IO, ".: cannot");
}

static void any_other_ending_is_raw_unless_it_would_mislead(void **state) {
    (void)state;
    const aclop_tensor matrix = aclop_matrix(one_to_six, ACLOP_F32, 2, 3);
    static const char *const raw[] = {"out.dat", "out", "out.npy.1", "out:1"};
    for (size_t i = 0; i < COUNT_OF(raw); i++) {
        assert_ok(aclop_save(raw[i], &matrix));
        assert_same_file(raw[i], DATA "f32.bin");
    }
    static const char *const refused[][2] = {
        {"out.npz", "only read"},         {"out.PT", "only read"},
        {"out.safetensors", "only read"}, {"out.bin:f16", "takes no ':f16'"},
        {"out.npz#x", "takes no '#x'"},   {"-", "/dev/stdout"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_refused(aclop_save(refused[i][0], &matrix), ACLOP_ERR_PARAM, refused[i][1]);
        assert_null(fopen(refused[i][0], "rb"));
    }
}

static void null_and_bad_arguments_are_refused(void **state) {
    (void)state;
    aclop_tensor tensor = aclop_vector(one_to_six, ACLOP_F32, 6);
    const char *raw = DATA "f32.bin";
    assert_refused(aclop_load(NULL, &tensor), ACLOP_ERR_PARAM, "source is NULL");
    assert_refused(aclop_load(raw, NULL), ACLOP_ERR_PARAM, "result is NULL");
    assert_refused(aclop_load_like(raw, NULL, &tensor), ACLOP_ERR_PARAM, "like is NULL");
    assert_refused(aclop_load_npy(NULL, &tensor), ACLOP_ERR_PARAM, "path is NULL");
    assert_refused(aclop_load_raw(raw, ACLOP_F32, 2, NULL, &tensor), ACLOP_ERR_PARAM, "shape");
    assert_refused(aclop_load_raw(raw, (aclop_dtype)99, 1, NULL, &tensor), ACLOP_ERR_PARAM, "99");
    assert_refused(aclop_save(NULL, &tensor), ACLOP_ERR_PARAM, "path is NULL");
    assert_refused(aclop_save("x.npy", NULL), ACLOP_ERR_PARAM, "tensor is NULL");
    assert_int_equal(aclop_file_format_of(NULL), ACLOP_FILE_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(raw_files_match_numpy),
        cmocka_unit_test(paths_may_hold_anything),
        cmocka_unit_test(wrong_sources_are_refused),
        cmocka_unit_test(a_long_path_leaves_room_for_the_cause),
        cmocka_unit_test(shapes_are_read_as_people_type_them),
        cmocka_unit_test(views_are_saved_in_row_major_order),
        cmocka_unit_test(saving_replaces_only_its_own_file),
        cmocka_unit_test(any_other_ending_is_raw_unless_it_would_mislead),
        cmocka_unit_test(null_and_bad_arguments_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
