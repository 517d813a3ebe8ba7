/* What the tests in this folder share. Each runs in a scratch folder of its own. */
#ifndef ACLOP_TESTS_PORTING_HELPERS_H
#define ACLOP_TESTS_PORTING_HELPERS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <aclop/aclop.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define assert_ok(call) check_status(call, ACLOP_OK, "", __LINE__)
#define assert_refused(call, status, words) check_status(call, status, words, __LINE__)

static inline void check_status(aclop_status got, aclop_status wanted, const char *words,
                                int line) {
    if (got != wanted || !strstr(aclop_last_error(), words)) {
        fail_msg("line %d: wanted %s with \"%s\", got %s with \"%s\"", line,
                 aclop_status_name(wanted), words, aclop_status_name(got), aclop_last_error());
    }
}

static inline void assert_contains(const char *text, const char *words) {
    if (!strstr(text, words)) {
        fail_msg("no \"%s\" in:\n%s", words, text);
    }
}

static inline aclop_tensor load(const char *source) {
    aclop_tensor tensor = {0};
    assert_ok(aclop_load(source, &tensor));
    return tensor;
}

static inline aclop_tensor flat(const aclop_tensor *dense) {
    return aclop_vector(dense->data, dense->dtype, aclop_tensor_count(dense));
}

static inline double value_at(const aclop_tensor *dense, int64_t position) {
    const aclop_tensor vector = flat(dense);
    double value = 0;
    assert_ok(aclop_get_float(&vector, &position, &value));
    return value;
}

static inline void assert_same_tensor(const aclop_tensor *a, const aclop_tensor *b) {
    assert_true(aclop_tensor_is_contiguous(a) && aclop_tensor_is_contiguous(b));
    assert_int_equal(a->dtype, b->dtype);
    assert_int_equal(a->rank, b->rank);
    assert_memory_equal(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape);
    assert_memory_equal(a->data, b->data,
                        (size_t)aclop_tensor_count(a) * aclop_dtype_size(a->dtype));
}

static inline void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

typedef struct small_file {
    size_t size;
    char bytes[1024];
} small_file;

static inline small_file read_file(const char *path) {
    small_file contents = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    contents.size = fread(contents.bytes, 1, sizeof contents.bytes, file);
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
    return contents;
}

static inline void assert_same_file(const char *path, const char *model) {
    const small_file got = read_file(path);
    const small_file wanted = read_file(model);
    assert_int_equal(got.size, wanted.size);
    assert_memory_equal(got.bytes, wanted.bytes, wanted.size);
}

static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

#endif
