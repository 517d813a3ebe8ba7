/* .npy files, against ones that NumPy wrote. */
#include "support/files.h"

static void assert_counts_up(const char *source, aclop_dtype dtype, int rank,
                             const int64_t *shape) {
    aclop_tensor tensor = load_file(source);
    assert_int_equal(tensor.dtype, dtype);
    assert_int_equal(tensor.rank, rank);
    assert_memory_equal(tensor.shape, shape, (size_t)rank * sizeof *shape);
    assert_true(aclop_tensor_is_contiguous(&tensor));
    for (int64_t i = 0; i < aclop_tensor_count(&tensor); i++) {
        assert_true(value_at(&tensor, i) == (dtype == ACLOP_BOOL ? 1 : (double)(i + 1)));
    }
    aclop_tensor_free(&tensor);
}

static void assert_rewritten_identically(const char *path) {
    aclop_tensor tensor = {0};
    assert_ok(aclop_load_npy(path, &tensor));
    assert_ok(aclop_save_npy("copy.npy", &tensor));
    assert_same_file("copy.npy", path);
    aclop_tensor_free(&tensor);
}

/* Writes a version 2 file, whose header is `padding` spaces longer than it need be. */
static void write_npy(const char *header, size_t padding, const void *elements, size_t size) {
    const size_t length = strlen(header) + padding;
    FILE *file = fopen("made.npy", "wb");
    assert_non_null(file);
    (void)fprintf(file, "\x93NUMPY\2%c%c%c%c%c%s%*s", 0, (int)(length & 255),
                  (int)(length >> 8 & 255), (int)(length >> 16), 0, header, (int)padding, "");
    assert_int_equal(fwrite(elements, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static const int64_t two_by_three[] = {2, 3};

static void every_dtype_is_read_and_written_as_numpy_does(void **state) {
    (void)state;
    for (aclop_dtype dtype = ACLOP_BOOL; dtype <= ACLOP_F64; dtype++) {
        char path[sizeof DATA + 16];
        (void)snprintf(path, sizeof path, DATA "%s.npy", aclop_dtype_name(dtype));
        assert_counts_up(path, dtype, 2, two_by_three);
        assert_rewritten_identically(path);
    }
    assert_rewritten_identically(DATA "scalar.npy");
    assert_rewritten_identically(DATA "vector.npy");
    assert_rewritten_identically(DATA "empty.npy");
    assert_rewritten_identically(DATA "empty_long_header.npy");
}

static void every_layout_is_read(void **state) {
    (void)state;
    assert_counts_up(DATA "i16_big.npy", ACLOP_I16, 2, two_by_three);
    assert_counts_up(DATA "bf16_big.npy", ACLOP_BF16, 2, two_by_three);
    assert_counts_up(DATA "f32_big.npy", ACLOP_F32, 2, two_by_three);
    assert_counts_up(DATA "u64_big.npy", ACLOP_U64, 2, two_by_three);
    assert_counts_up(DATA "bf16_void.npy", ACLOP_BF16, 2, two_by_three);
    assert_counts_up(DATA "bf16_as_u16.npy:bf16", ACLOP_BF16, 2, two_by_three);
    assert_counts_up(DATA "version2.npy", ACLOP_F32, 2, two_by_three);
    assert_counts_up(DATA "version3.npy", ACLOP_F32, 2, two_by_three);
    assert_counts_up(DATA "python2.npy", ACLOP_F32, 2, two_by_three);
    assert_counts_up(DATA "reordered.npy", ACLOP_F32, 2, two_by_three);
    assert_counts_up(DATA "fortran.npy", ACLOP_F32, 2, two_by_three);
    assert_counts_up(DATA "fortran_big_3d.npy", ACLOP_F64, 3, (int64_t[]){2, 3, 4});
    assert_counts_up(DATA "scalar.npy", ACLOP_F64, 0, two_by_three);
    assert_counts_up(DATA "empty.npy", ACLOP_I32, 3, (int64_t[]){2, 0, 3});

    write_npy("{'descr': '<V2', 'fortran_order': True, 'shape': ()}", 0, "\x80\x3F", 2);
    assert_counts_up("made.npy", ACLOP_BF16, 0, two_by_three);
    write_npy("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3)}", 0, "\1\4\2\5\3\6", 6);
    assert_counts_up("made.npy", ACLOP_U8, 2, two_by_three);
    write_npy("{'descr': '|u1', 'fortran_order': True, 'shape': (0, 3)}", 0, "", 0);
    assert_counts_up("made.npy", ACLOP_U8, 2, (int64_t[]){0, 3});
}

/* The dtypes are those that NumPy 2.4 gives on 64-bit Linux. */
static void every_spelling_of_a_type_is_read_as_numpy_does(void **state) {
    (void)state;
    static const struct {
        const char *descr;
        aclop_dtype dtype;
    } cases[] = {
        {"float32", ACLOP_F32}, {"<f", ACLOP_F32},   {"<e", ACLOP_F16},  {"<d", ACLOP_F64},
        {"?", ACLOP_BOOL},      {"b", ACLOP_I8},     {"B", ACLOP_U8},    {"=h", ACLOP_I16},
        {"float", ACLOP_F64},   {"i8", ACLOP_I64},   {"<i", ACLOP_I32},  {"<Q", ACLOP_U64},
        {"half", ACLOP_F16},    {"uint8", ACLOP_U8}, {"int", ACLOP_I64}, {"bool", ACLOP_BOOL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char header[80];
        (void)snprintf(header, sizeof header,
                       "{'descr': '%s', 'fortran_order': False, 'shape': ()}", cases[i].descr);
        write_npy(header, 0, (char[8]){0}, aclop_dtype_size(cases[i].dtype));
        aclop_tensor tensor = load_file("made.npy");
        assert_int_equal(tensor.dtype, cases[i].dtype);
        aclop_tensor_free(&tensor);
    }
}

/* Large enough to be read in several slabs, cut along each of the three axes in turn. */
static void large_big_endian_fortran_files_are_transposed(void **state) {
    (void)state;
    static const int shapes[][3] = {{30, 40, 450}, {700, 770, 2}, {530000, 1, 2}};
    static unsigned char bytes[700 * 770 * 2][8];
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const int *n = shapes[s];
        const int count = n[0] * n[1] * n[2];
        for (int at = 0; at < count; at++) {
            const int row_major = (at % n[0] * n[1] + at / n[0] % n[1]) * n[2] + at / n[0] / n[1];
            for (int byte = 0; byte < 3; byte++) {
                bytes[at][7 - byte] = (unsigned char)(row_major >> 8 * byte);
            }
        }
        char header[100];
        (void)snprintf(header, sizeof header,
                       "{'descr': '>i8', 'fortran_order': True, 'shape': (%d, %d, %d)}", n[0], n[1],
                       n[2]);
        write_npy(header, 0, bytes, (size_t)count * 8);
        aclop_tensor tensor = load_file("made.npy");
        int right = 0;
        for (int i = 0; i < count; i++) {
            right += ((const int64_t *)tensor.data)[i] == i;
        }
        assert_int_equal(right, count);
        aclop_tensor_free(&tensor);
    }
    assert_int_equal(remove("made.npy"), 0);
}

static void assert_file_refused(const char *path, aclop_status status, const char *cause) {
    aclop_tensor untouched = {.rank = 77};
    assert_refused(aclop_load_npy(path, &untouched), status, cause);
    assert_contains(aclop_last_error(), "aclop_load_npy: ");
    assert_contains(aclop_last_error(), path);
    assert_int_equal(untouched.rank, 77);
}

static void headers_are_capped_at_one_mebibyte(void **state) {
    (void)state;
    const char *header = "{'descr': '|u1', 'fortran_order': False, 'shape': ()}";
    write_npy(header, (1U << 20) - strlen(header), "\1", 1);
    assert_counts_up("made.npy", ACLOP_U8, 0, two_by_three);
    write_npy(header, (1U << 20) - strlen(header) + 1, "\1", 1);
    assert_file_refused("made.npy", ACLOP_ERR_IO, "1048577 bytes; the limit is 1 MiB");
}

static void other_kinds_of_file_are_refused_by_name(void **state) {
    (void)state;
    assert_file_refused(DATA "object.npy", ACLOP_ERR_TYPE, "object arrays");
    assert_file_refused(DATA "structured.npy", ACLOP_ERR_TYPE, "structured arrays");
    assert_file_refused(DATA "complex.npy", ACLOP_ERR_TYPE, "complex arrays");
    assert_file_refused(DATA "string.npy", ACLOP_ERR_TYPE, "string arrays");
    assert_file_refused(DATA "datetime.npy", ACLOP_ERR_TYPE, "datetime arrays");
    assert_file_refused(DATA "rank9.npy", ACLOP_ERR_IO, "more than 8 dimensions");
    assert_file_refused(DATA "archive.npz", ACLOP_ERR_IO, "zip archive");
    assert_file_refused(DATA "f32.bin", ACLOP_ERR_IO, "not a .npy file");
    assert_file_refused("missing.npy", ACLOP_ERR_IO, "cannot open");
    assert_file_refused(DATA, ACLOP_ERR_IO, "cannot ");
}

static void every_other_length_and_version_is_refused(void **state) {
    (void)state;
    small_file good = read_file(DATA "f32.npy");
    for (size_t size = 0; size < good.size; size++) {
        write_file("cut.npy", good.bytes, size);
        assert_file_refused("cut.npy", ACLOP_ERR_IO, size < 6 ? "not a .npy file" : "truncated");
    }
    write_file("long.npy", good.bytes, good.size + 1);
    assert_file_refused("long.npy", ACLOP_ERR_IO, "f32 [2, 3] needs 24 bytes, but 25 follow");
    good.bytes[6] = 4;
    write_file("future.npy", good.bytes, good.size);
    assert_file_refused("future.npy", ACLOP_ERR_IO, "version 4.0");
}

#define WITH_SHAPE(shape) "{'descr': '<f4', 'fortran_order': False, 'shape': " shape "}"

static void malformed_headers_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "expected '{'"},
        {"{", "a quoted key"},
        {"{'descr", "a quoted key"},
        {"{'descr' '<f4'}", "a quoted key"},
        {"{'descr': 4}", "for descr"},
        {"{'descr': '<f4\x1b[2J'}", "for descr"},
        {"{'descr': '<f4' 'shape': ()}", "',' or '}'"},
        {"{'descr': '<f4', 'descr': '<f4'}", "repeated key 'descr'"},
        {"{'descr': '<f4', 'strides': ()}", "key 'strides'"},
        {"{'descr': '<f4', 'shape': ()}", "no 'fortran_order'"},
        {"{'fortran_order': 1}", "True or False"},
        {WITH_SHAPE("1"), "a tuple"},
        {WITH_SHAPE("(-1,)"), "extent 0"},
        {WITH_SHAPE("(01,)"), "extent 0"},
        {WITH_SHAPE("(1.0,)"), "lacks ','"},
        {WITH_SHAPE("(1, 9223372036854775808)"), "extent 1"},
        {WITH_SHAPE("(18446744073709551617,)"), "extent 0"},
        {WITH_SHAPE("(4294967296, 4294967296)"), "[4294967296, 4294967296]"},
        {WITH_SHAPE("(1000000000000000,)"), "needs 4000000000000000 bytes, but 4 follow"},
        {WITH_SHAPE("()") "x", "only spaces"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_npy(cases[i][0], 0, "1234", 4);
        assert_file_refused("made.npy", ACLOP_ERR_IO, cases[i][1]);
    }
    static const char *const types[] = {"{'descr': '<f16'}", "{'descr': '<V1'}", "{'descr': ''}",
                                        "{'descr': '<>f4'}"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        write_npy(types[i], 0, "", 0);
        assert_file_refused("made.npy", ACLOP_ERR_TYPE, "not supported (descr '");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dtype_is_read_and_written_as_numpy_does),
        cmocka_unit_test(every_layout_is_read),
        cmocka_unit_test(every_spelling_of_a_type_is_read_as_numpy_does),
        cmocka_unit_test(large_big_endian_fortran_files_are_transposed),
        cmocka_unit_test(headers_are_capped_at_one_mebibyte),
        cmocka_unit_test(other_kinds_of_file_are_refused_by_name),
        cmocka_unit_test(every_other_length_and_version_is_refused),
        cmocka_unit_test(malformed_headers_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
