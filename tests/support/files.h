/* Helpers for tests that read files and reports. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "support/testing.h"

#include <math.h>
#include <stdio.h>

static inline void assert_contains(const char *text, const char *words) {
    if (!strstr(text, words)) {
        fail_msg("no \"%s\" in:\n%s", words, text);
    }
}

static inline aclop_tensor load_file(const char *source) {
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

static inline void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

typedef struct small_file {
    size_t size;
    char bytes[8192];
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

#endif
