/* The allocation sweep for files, generation and diagnosis. It runs in a folder of its own. */
#include "faults/wrappers.h"
#include "support/testing.h"

#include <dirent.h>

static const char old_contents[] = "i32 [[1, 3, 5], [2, 4, 6]]";
static const aclop_tensor transposed = {
    (int32_t[]){1, 2, 3, 4, 5, 6}, ACLOP_I32, 2, {2, 3}, .strides = {1, 2}};

/* Stops watching, and returns whether the call succeeded. */
static bool finished(aclop_status status) {
    if (stop_watching().failures > 0 && status != ACLOP_OK) {
        assert_refused(status, ACLOP_ERR_MEMORY, "memory");
        return false;
    }
    assert_ok(status);
    return true;
}

static void check_result(aclop_status status, aclop_tensor *result, const char *literal) {
    if (finished(status)) {
        assert_tensor(result, literal);
        aclop_tensor_free(result);
    }
    assert_memory_equal(result, &(aclop_tensor){0}, sizeof *result);
}

/* Only a bare raw file needs to be told its dtype and shape. */
static void attempt_load(fault planned, const void *source) {
    aclop_tensor result = {0};
    start_watching(planned);
    check_result(aclop_file_format_of(source) == ACLOP_FILE_RAW
                     ? aclop_load_like(source, &transposed, &result)
                     : aclop_load(source, &result),
                 &result, old_contents);
}

static void write_fortran_order_file(const char *path) {
    static const char header[] = "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3)}\n";
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fprintf(file, "\x93NUMPY%c%c%c%c%s\1\2\3\4\5\6", 1, 0, (int)strlen(header), 0, header);
    assert_int_equal(fclose(file), 0);
}

static void attempt_fortran_order_load(fault planned, const void *path) {
    aclop_tensor result = {0};
    start_watching(planned);
    check_result(aclop_load_npy(path, &result), &result, "u8 [[1, 3, 5], [2, 4, 6]]");
}

static void loading_survives_each_failure(void **state) {
    (void)state;
    assert_ok(aclop_save("load.npy", &transposed));
    assert_ok(aclop_save("load.bin", &transposed));
    write_fortran_order_file("fortran.npy");
    assert_true(sweep(MEMORY, attempt_load, "load.npy") > 1);
    assert_true(sweep(MEMORY, attempt_load, "load.bin") > 0);
    assert_true(sweep(MEMORY, attempt_load, "load.bin:i32:2x3") > 1);
    assert_true(sweep(MEMORY, attempt_fortran_order_load, "fortran.npy") > 1);
}

static void attempt_archive_load(fault planned, const void *source) {
    aclop_tensor result = {0};
    start_watching(planned);
    check_result(aclop_load(source, &result), &result, "f32 [2, 5]");
}

static void attempt_pair_load(fault planned, const void *source) {
    aclop_tensor actual = {0};
    aclop_tensor expected = {0};
    start_watching(planned);
    const aclop_status status = aclop_load_pair(source, DATA "f32.npy", &actual, &expected);
    assert_int_equal(expected.storage != NULL, status == ACLOP_OK);
    aclop_tensor_free(&expected);
    check_result(status, &actual, "f32 [[1, 2, 3], [4, 5, 6]]");
}

/* A device is read as a pipe is. */
static void attempt_stream_load(fault planned, const void *source) {
    aclop_tensor result = {0};
    start_watching(planned);
    check_result(aclop_load(source, &result), &result, "u8 []");
}

static void archives_pairs_and_streams_survive_each_failure(void **state) {
    (void)state;
    assert_true(sweep(MEMORY, attempt_archive_load, DATA "several.npz#out[:, 1]") > 5);
    assert_true(sweep(MEMORY, attempt_archive_load, DATA "dtypes.pt#f32[:, 1]") > 7);
    assert_true(sweep(MEMORY, attempt_archive_load, DATA "one.safetensors[:, 1]") > 3);
    assert_true(sweep(MEMORY, attempt_pair_load, DATA "f32.bin") > 4);
    assert_true(sweep(MEMORY, attempt_stream_load, "/dev/null:u8") > 3);
}

static size_t peak_bytes_of(const char *source) {
    aclop_tensor result = {0};
    start_watching((fault){0});
    const aclop_status status = aclop_load(source, &result);
    const size_t peak = stop_watching().peak_bytes;
    assert_ok(status);
    aclop_tensor_free(&result);
    return peak;
}

static void a_slice_takes_memory_for_itself_alone(void **state) {
    (void)state;
    const aclop_tensor large = {(float[]){1}, ACLOP_F32, 2, {2000, 1000}, .strides = {0, 0}};
    assert_ok(aclop_save("large.npy", &large));
    assert_in_range(peak_bytes_of("large.npy"), 8000000, 8010000);
    assert_in_range(peak_bytes_of("large.npy[5]"), 4000, 14000);
    assert_in_range(peak_bytes_of("large.npy[:, 5]"), 8000, 300000);
    assert_int_equal(remove("large.npy"), 0);
}

static int count_files(void) {
    DIR *folder = opendir(".");
    assert_non_null(folder);
    int count = 0;
    while (folder && readdir(folder)) {
        count++;
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

static void attempt_save(fault planned, const void *path) {
    assert_ok(aclop_save(path, &transposed));
    int files = count_files();
    aclop_tensor repeated = transposed;
    repeated.strides[0] = 0;
    start_watching(planned);
    bool saved = finished(aclop_save(path, &repeated));
    aclop_tensor contents;
    assert_ok(aclop_load_like(path, &transposed, &contents));
    assert_tensor(&contents, saved ? "i32 [[1, 3, 5], [1, 3, 5]]" : old_contents);
    assert_int_equal(count_files(), files);
    aclop_tensor_free(&contents);
}

static void a_failed_save_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    assert_true(sweep(MEMORY, attempt_save, "save.npy") > 1);
    assert_true(sweep(MEMORY, attempt_save, "save.bin") > 1);
}

/* Each range holds only one value. */
static void attempt_generate(fault planned, const void *of_indices) {
    aclop_tensor result = {0};
    aclop_tensor self = aclop_vector((float[]){0}, ACLOP_F32, 1);
    aclop_generator generator = {.low = aclop_int(0), .high = aclop_int(1)};
    start_watching(planned);
    check_result(*(const bool *)of_indices
                     ? aclop_generate_index(&self, 0, 2, ACLOP_I32, 1, &result)
                     : aclop_generate(ACLOP_I32, 1, (int64_t[]){2}, &generator, &result),
                 &result, "i32 [0, 0]");
}

static void generating_survives_each_failure(void **state) {
    (void)state;
    assert_true(sweep(MEMORY, attempt_generate, &(bool){false}) > 0);
    assert_true(sweep(MEMORY, attempt_generate, &(bool){true}) > 0);
}

/* A recipe that runs out of memory must not be reported as one that does not match. */
static void attempt_diagnosis(fault planned, const void *unused) {
    (void)unused;
    aclop_call rounding = aclop_round_call(&transposed, 0);
    aclop_diagnosis diagnosis = {.recipes = "untouched"};
    start_watching(planned);
    bool diagnosed = finished(aclop_diagnose(&rounding, &transposed, &diagnosis, NULL));
    assert_string_equal(diagnosis.recipes,
                        diagnosed ? "reference, stepwise, fused, torch" : "untouched");
}

static void attempt_comparison(fault planned, const void *tensor) {
    aclop_comparison comparison = {0};
    start_watching(planned);
    bool compared = finished(aclop_compare(tensor, tensor, NULL, &comparison));
    assert_int_equal(comparison.passed, compared);
}

static void diagnosis_and_comparison_survive_each_failure(void **state) {
    (void)state;
    static float zeros[100 * 100];
    assert_true(sweep(MEMORY, attempt_diagnosis, NULL) > 0);
    sweep(MEMORY, attempt_comparison,
          &(aclop_tensor){zeros, ACLOP_F32, 2, {100, 100}, .strides = {1, 100}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_survives_each_failure),
        cmocka_unit_test(archives_pairs_and_streams_survive_each_failure),
        cmocka_unit_test(a_slice_takes_memory_for_itself_alone),
        cmocka_unit_test(a_failed_save_leaves_the_old_file_and_no_other),
        cmocka_unit_test(generating_survives_each_failure),
        cmocka_unit_test(diagnosis_and_comparison_survive_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
