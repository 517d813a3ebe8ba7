/* .npz, .safetensors and .pt files: ones that their own writers made, and damaged ones. */
#include "io/checks.h"

#include "support/random.h"

#define SIX " [[1, 2, 3], [4, 5, 6]]"

static void numpy_archives_are_read(void **state) {
    (void)state;
    assert_loads(DATA "archive.npz", "i64" SIX);
    assert_loads(DATA "archive.npz#x", "i64" SIX);
    assert_loads(DATA "several.npz#out", "f32" SIX);
    assert_loads(DATA "several.npz#fortran", "f64" SIX);
    assert_loads(DATA "zip64.npz#second", "f32" SIX);
    assert_loads(DATA "several.npy#0", "f32" SIX);
    assert_loads(DATA "several.npy#1[:, 1]", "f64 [2, 5]");
    assert_loads(DATA "several.npy#2", "i64" SIX);
    assert_loads(DATA "f32.npy#0", "f32" SIX);
}

static void the_longest_name_that_fits_is_meant(void **state) {
    (void)state;
    assert_loads(DATA "several.npz#out:0", "f16" SIX);
    assert_loads(DATA "several.npz#out:0:f16:2x3[1]", "f16 [4, 5, 6]");
    assert_loads(DATA "several.npz#out[0]", "i8" SIX);
    assert_loads(DATA "several.npz#out[1]", "f32 [4, 5, 6]");
    assert_loads(DATA "several.npz#out:f32[0]", "f32 [1, 2, 3]");
    assert_loads(DATA "several.npz#a/b#c", "u8" SIX);
    assert_not_loaded(DATA "several.npz", ACLOP_ERR_PARAM, "6 tensors|#NAME: out, fortran, text,");
    assert_not_loaded(DATA "several.npz#ou", ACLOP_ERR_PARAM, "named 'ou', only out, fortran");
    assert_not_loaded(DATA "several.npz#outs:f32", ACLOP_ERR_PARAM, "named 'outs', only out");
    assert_not_loaded(DATA "several.npy", ACLOP_ERR_PARAM, "#NAME: 0, 1, 2");
    assert_not_loaded(DATA "bf16.pt#x", ACLOP_ERR_PARAM, "leave out #NAME");
}

static void every_dtype_is_read(void **state) {
    (void)state;
    for (int i = 0; i < 2 * (ACLOP_F64 + 1); i++) {
        const char *dtype = aclop_dtype_name((aclop_dtype)(i / 2));
        char source[sizeof DATA + 32];
        (void)snprintf(source, sizeof source, DATA "%s.npy", dtype);
        aclop_tensor wanted = load_file(source);
        (void)snprintf(source, sizeof source, DATA "dtypes.%s#%s", i % 2 ? "pt" : "safetensors",
                       dtype);
        aclop_tensor tensor = load_file(source);
        assert_true(same_elements(&tensor, &wanted));
        aclop_tensor_free(&tensor);
        aclop_tensor_free(&wanted);
    }
    assert_not_loaded(DATA "dtypes.pt#f8", ACLOP_ERR_TYPE, "torch.float8_e4m3fn");
    assert_not_loaded(DATA "dtypes.pt#c64", ACLOP_ERR_TYPE, "torch.ComplexFloatStorage");
    assert_not_loaded(DATA "dtypes.safetensors#f8", ACLOP_ERR_TYPE, "F8_E4M3");
    assert_not_loaded(DATA "several.npz#text", ACLOP_ERR_TYPE, "string arrays");
}

static void tensors_parameters_and_views_are_read(void **state) {
    (void)state;
    assert_loads(DATA "bf16.pt", "bf16" SIX);
    assert_loads(DATA "parameter.pt", "f32" SIX);
    assert_loads(DATA "state_dict.pt#weight", "f32" SIX);
    assert_loads(DATA "state_dict.pt#bias", "f32 [1, 2]");
    assert_loads(DATA "views.pt#7", "f32" SIX);
    assert_loads(DATA "views.pt#tagged", "f32" SIX);
    assert_loads(DATA "views.pt#tagged_parameter", "f32" SIX);
    assert_loads(DATA "views.pt#permuted",
                 "i16 [[[1, 5, 9], [13, 17, 21]], [[2, 6, 10], [14, 18, 22]]]");
    assert_loads(DATA "views.pt#stepped", "i16 [[13, 15], [21, 23]]");
    assert_loads(DATA "views.pt#expanded", "i16 [[4, 5], [4, 5], [4, 5]]");
    assert_loads(DATA "views.pt#windows", "i16 [[12, 13, 14], [13, 14, 15]]");
    assert_loads(DATA "views.pt#scalar", "i16 23");
    assert_loads(DATA "views.pt#vast[-2:]", "i16 [1, 1]");
    aclop_tensor empty = load_file(DATA "views.pt#empty");
    assert_memory_equal(empty.shape, ((int64_t[]){2, 0, 4}), 3 * sizeof(int64_t));
    aclop_tensor_free(&empty);
}

static void what_cannot_be_read_says_how_to_save_it(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {DATA "compressed.npz", "compressed|numpy.savez,"},
        {DATA "legacy.pt", "before 1.6|torch.save("},
        {DATA "module.pt", "torch.nn.modules.linear.Linear|state_dict()"},
        {DATA "sparse.pt", "_rebuild_sparse_tensor|dense"},
        {DATA "nested.pt#grad", "'model' is a dict|flat dict"},
        {DATA "step.pt#grad", "'step' is an integer"},
        {DATA "list.pt", "is a list"},
        {DATA "views.pt#negated", "negated view|clone()"},
        {DATA "views.pt#rank9", "rank 9"},
        {DATA "views.pt#vast", "1 GiB|slice"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_not_loaded(cases[i][0], ACLOP_ERR_IO, cases[i][1]);
    }
    write_file("x.gz", "\x1F\x8B\x08\0", 4);
    assert_not_loaded("x.gz:u8", ACLOP_ERR_IO, "zcat");
    write_file("x.pt", "version https://git-lfs", 23);
    assert_not_loaded("x.pt", ACLOP_ERR_IO, "Git LFS");
    write_file("x.pt", "1234", 4);
    assert_not_loaded("x.pt:f32", ACLOP_ERR_IO, "not a zip archive");
}

static void copy_file(const char *from, const char *to) {
    const small_file contents = read_file(from);
    write_file(to, contents.bytes, contents.size);
}

static void contents_decide_the_format(void **state) {
    (void)state;
    static const char *const files[] = {DATA "f32.npy", DATA "one.safetensors",
                                        DATA "parameter.pt"};
    aclop_tensor tensor = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        copy_file(files[i], "x.bin");
        copy_file(files[i], "x.npz");
        assert_loads("x.bin", "f32" SIX);
        assert_loads("x.npz:f32", "f32" SIX);
        assert_refused(aclop_load_raw("x.bin", ACLOP_U8, 1, NULL, &tensor), ACLOP_ERR_IO,
                       "not a raw dump but a");
    }
    copy_file(DATA "legacy.pt", "x.bin");
    assert_not_loaded("x.bin:u8", ACLOP_ERR_IO, "before 1.6");

    /* Indices that only happen to start as those formats do. */
    write_file("x.bin", "\5\0\0\0\0\0\0\0{\"\0\0\0\0\0\0", 16);
    assert_loads("x.bin:i64", "i64 [5, 8827]");
    write_file("x.bin", "PK\3\4\0\1\0\0", 8);
    assert_loads("x.bin:i32", "i32 [67324752, 256]");
    write_file("x.bin", "\x1F\x8B\x08\0", 4);
    assert_loads("x.bin:i32", "i32 [559903]");
}

static void write_safetensors(const char *header, uint64_t claimed, size_t data_size) {
    FILE *file = fopen("made.safetensors", "wb");
    assert_non_null(file);
    for (int i = 0; i < 8; i++) {
        (void)putc((int)((claimed ? claimed : strlen(header)) >> 8 * i & 255), file);
    }
    (void)fprintf(file, "%s%.*s", header, (int)data_size, "\1\2\3\4");
    assert_int_equal(fclose(file), 0);
}

#define ENTRY(shape, offsets) "{\"dtype\":\"U8\",\"shape\":" shape ",\"data_offsets\":" offsets "}"
#define TWO_BYTES ENTRY("[2]", "[0,2]")

static void safetensors_headers_are_json(void **state) {
    (void)state;
    write_safetensors("{ \"__metadata__\" : null,\n\"\\u5F20\\u00e9\\ud83d\\ude00\\\"\\/\" : "
                      "{\"shape\": [ ], \"data_offsets\": [2, 3], \"dtype\": \"I8\"},"
                      "\"a\\nb\":" TWO_BYTES "}  ",
                      0, 3);
    assert_loads("made.safetensors#\xE5\xBC\xA0\xC3\xA9\xF0\x9F\x98\x80\"/", "i8 3");
    assert_loads("made.safetensors#a\nb", "u8 [1, 2]");
    assert_not_loaded("made.safetensors", ACLOP_ERR_PARAM, ", a?b");

    static const char *const cases[][2] = {
        {"{\"x\":" ENTRY("[2]", "[1,3]") "}", "truncated: 'x' needs 3 bytes"},
        {"{\"x\":" ENTRY("[1]", "[0,1]") "}", "take 1 bytes, but 2 follow"},
        {"{\"x\":" ENTRY("[3]", "[0,2]") "}", "needs 3 bytes, but its data_offsets give it 2"},
        {"{\"x\":" ENTRY("[2]", "[2,0]") "}", "two data_offsets in order"},
        {"{\"x\":" ENTRY("[2]", "[0,1,2]") "}", "two data_offsets"},
        {"{\"x\":" ENTRY("[-2]", "[0,2]") "}", "a whole number"},
        {"{\"x\":" ENTRY("[[2]]", "[0,2]") "}", "a whole number"},
        {"{\"x\":" ENTRY("[4294967296,4294967296]", "[0,2]") "}", "overflows"},
        {"{\"x\":" ENTRY("[1,1,1,1,1,1,1,1,2]", "[0,2]") "}", "rank 9"},
        {"{\"x\":" TWO_BYTES ",\"y\":" TWO_BYTES "}", "take 4 bytes"},
        {"{\"x\":" TWO_BYTES ",\"x\":" ENTRY("[0]", "[2,2]") "}", "2 tensors named 'x'"},
        {"{\"x\":" TWO_BYTES "}x", "only spaces"},
        {"{\"x\":" TWO_BYTES ",}", "a string"},
        {"{\"x\":{\"dtype\":\"U8\",\"dtype\":\"U8\"}}", "once each"},
        {"{\"x\\ud83d\":" TWO_BYTES "}", "a valid escape"},
        {"{\"__metadata__\":{\"a\":{}}}", "a string"},
        {"{\"x", "the end of a string"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_safetensors(cases[i][0], 0, 2);
        assert_not_loaded("made.safetensors#x", ACLOP_ERR_IO, cases[i][1]);
    }
    write_safetensors("{}", 0, 0);
    assert_not_loaded("made.safetensors", ACLOP_ERR_IO, "holds no tensor");
    write_safetensors("{\"x\":" TWO_BYTES "}", 100000001, 2);
    assert_not_loaded("made.safetensors", ACLOP_ERR_IO, "the limit is 100 MB");
    write_safetensors("{\"x\":" TWO_BYTES "}", UINT64_MAX, 2);
    assert_not_loaded("made.safetensors", ACLOP_ERR_IO, "the limit is 100 MB");
}

#define BYTES(text) text, sizeof(text) - 1

/* Writes the file as "patched", with the first `old` replaced by as many other bytes. */
static void patch(const char *path, const char *old, size_t size, const char *other) {
    small_file file = read_file(path);
    size_t at = 0;
    while (at + size <= file.size && memcmp(file.bytes + at, old, size) != 0) {
        at++;
    }
    assert_true(at + size <= file.size);
    memcpy(file.bytes + at, other, size);
    write_file("patched", file.bytes, file.size);
}

static void damaged_archives_are_refused(void **state) {
    (void)state;
    static const struct {
        const char *old;
        size_t size;
        const char *other, *cause;
    } cases[] = {/* The offset, shape and strides are 0, (2, 3) and (3, 1). */
                 {BYTES("QK\0K\2K\3"), "QK\1K\2K\3", "offset 1 leaves its storage of 6"},
                 {BYTES("QK\0K\2K\3"), "QK\0K\3K\3", "shape [3, 3]|leaves its storage"},
                 {BYTES("K\3K\1\x86"), "K\4K\1\x86", "strides [4, 1]|leaves its storage"},
                 {BYTES("K\3K\1\x86"), "NNK\1\x87", "strides are malformed"},
                 {BYTES("X\1\0\0\0"
                        "0"),
                  "X\1\0\0\0"
                  "1",
                  "data/1, is missing"},
                 {BYTES("torch._utils\n_rebuild_tensor_v2"), "os\nsystem\n_rebuild_tensor_v2___",
                  "names os.system"},
                 {BYTES("torch._utils\n_rebuild_tensor_v2"), "torch\nsomething_else_in_torch__",
                  "a call of something_else_in_torch__"},
                 {BYTES("\x80\2c"), "\x80\2\x81", "opcode 0x81"},
                 {BYTES("\x80\2c"), "h\5c", "memo key is unknown"},
                 {BYTES("\x80\2c"), "NRc", "too few values"},
                 {BYTES("\x80\2c"), "Ntc", "a mark is missing"},
                 {BYTES("\x80\2c"), "NNc", "one value"},
                 {BYTES("little"), "middle", "byte order"},
                 {BYTES("PK\1\2"), "PK\1\3", "its directory"},
                 {BYTES("PK\6\6"), "PK\6\5", "64-bit end record"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        patch(DATA "bf16.pt", cases[i].old, cases[i].size, cases[i].other);
        assert_not_loaded("patched", ACLOP_ERR_IO, cases[i].cause);
    }
    patch(DATA "state_dict.pt", BYTES("little"), "big\0\0\0");
    aclop_tensor swapped = load_file("patched#bias");
    assert_int_equal(*(const uint32_t *)swapped.data, 0x803F);
    aclop_tensor_free(&swapped);

    patch(DATA "archive.npz", BYTES("\5\0\0\0\0\0\0\0\6"), "\7\0\0\0\0\0\0\0\6");
    assert_not_loaded("patched", ACLOP_ERR_IO, "does not match its checksum");
    patch(DATA "several.npz", BYTES("\x40\x14"), "\x40\x15");
    assert_not_loaded("patched#fortran", ACLOP_ERR_IO, "does not match its checksum");
    patch(DATA "zip64.npz", BYTES("\2\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"),
          "\x41\x42\x0F\0\0\0\0\0\x41\x42\x0F\0\0\0\0\0");
    assert_not_loaded("patched", ACLOP_ERR_IO, "1000001 entries; the limit is 1000000");
}

static void put_number(FILE *file, size_t value, int size) {
    for (int i = 0; i < size; i++) {
        (void)putc(i < 4 ? (int)(value >> 8 * i & 255) : 0, file);
    }
}

/* An archive of nothing but a pickle, which is one byte over and over. */
static void write_pickle_of(int opcode, size_t size) {
    FILE *file = fopen("made.pt", "wb");
    assert_non_null(file);
    for (int in_directory = 0; in_directory < 2; in_directory++) {
        (void)fputs(in_directory ? "PK\1\2" : "PK\3\4", file);
        put_number(file, 0, in_directory ? 16 : 14);
        put_number(file, size, 4);
        put_number(file, size, 4);
        put_number(file, strlen("a/data.pkl"), in_directory ? 18 : 4);
        (void)fputs("a/data.pkl", file);
        for (size_t i = 0; i < size && !in_directory; i++) {
            (void)putc(opcode, file);
        }
    }
    (void)fputs("PK\5\6", file);
    put_number(file, 0, 4);
    put_number(file, 0x10001, 4);
    put_number(file, 56, 4);
    put_number(file, 40 + size, 6);
    assert_int_equal(fclose(file), 0);
}

static void pickles_nest_only_so_deep(void **state) {
    (void)state;
    write_pickle_of('(', 100000);
    assert_not_loaded("made.pt", ACLOP_ERR_IO, "truncated");
    write_pickle_of('(', 100001);
    assert_not_loaded("made.pt", ACLOP_ERR_IO, "nests deeper than 100000");
}

static void a_long_list_of_names_is_cut_short(void **state) {
    (void)state;
    const small_file one = read_file(DATA "f32.npy");
    FILE *file = fopen("many.npy", "wb");
    assert_non_null(file);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(fwrite(one.bytes, 1, one.size, file), one.size);
    }
    assert_int_equal(fclose(file), 0);
    assert_not_loaded("many.npy", ACLOP_ERR_PARAM, "1000 tensors|0, 1, 2,|141 and 858 more");
    assert_loads("many.npy#999", "f32" SIX);
}

static const char *const samples[][2] = {{DATA "zip64.npz", "cut.npz#second"},
                                         {DATA "one.safetensors", "cut.safetensors#fc.weight"},
                                         {DATA "state_dict.pt", "cut.pt#weight"}};

static void write_sample(size_t sample, const small_file *file, size_t size) {
    char path[32] = "";
    (void)strncat(path, samples[sample][1], strcspn(samples[sample][1], "#"));
    (void)remove(path); /* some file systems write a file to the disk when it is overwritten */
    write_file(path, file->bytes, size);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const small_file good = read_file(samples[i][0]);
        for (size_t size = 0; size < good.size; size++) {
            write_sample(i, &good, size);
            assert_not_loaded(samples[i][1], ACLOP_ERR_IO, size ? "cut.|truncated" : "empty");
        }
    }
}

/* Under a sanitizer this also shows that nothing is read out of bounds. */
static void random_damage_is_refused_or_harmless(void **state) {
    (void)state;
    random_source random = {.seed = 1};
    for (size_t trial = 0; trial < 3000; trial++) {
        const size_t sample = trial % COUNT_OF(samples);
        small_file file = read_file(samples[sample][0]);
        file.bytes[random_bits(&random) % file.size] = (char)random_bits(&random);
        write_sample(sample, &file, file.size);
        aclop_tensor tensor = {0};
        if (aclop_load(samples[sample][1], &tensor) != ACLOP_OK) {
            assert_contains(aclop_last_error(), "aclop_load: cut.");
            assert_null(strchr(aclop_last_error(), '\n'));
        } else if (sample == 0) { /* the only one with a checksum */
            assert_tensor(&tensor, "f32" SIX);
        }
        aclop_tensor_free(&tensor);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numpy_archives_are_read),
                                       cmocka_unit_test(the_longest_name_that_fits_is_meant),
                                       cmocka_unit_test(every_dtype_is_read),
                                       cmocka_unit_test(tensors_parameters_and_views_are_read),
                                       cmocka_unit_test(what_cannot_be_read_says_how_to_save_it),
                                       cmocka_unit_test(contents_decide_the_format),
                                       cmocka_unit_test(safetensors_headers_are_json),
                                       cmocka_unit_test(damaged_archives_are_refused),
                                       cmocka_unit_test(pickles_nest_only_so_deep),
                                       cmocka_unit_test(a_long_list_of_names_is_cut_short),
                                       cmocka_unit_test(every_truncation_is_refused),
                                       cmocka_unit_test(random_damage_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
