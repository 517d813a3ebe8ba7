/* Assertions about loading that the tests in this folder share. */
#ifndef TESTS_IO_CHECKS_H
#define TESTS_IO_CHECKS_H

#include "support/files.h"

static inline void assert_loads(const char *source, const char *literal) {
    aclop_tensor tensor = load_file(source);
    assert_tensor(&tensor, literal);
    assert_true(aclop_tensor_is_contiguous(&tensor));
    aclop_tensor_free(&tensor);
}

static inline void assert_not_loaded(const char *source, aclop_status status, const char *cause) {
    aclop_tensor untouched = {.rank = 77};
    assert_refused(aclop_load(source, &untouched), status, cause);
    assert_null(strchr(aclop_last_error(), '\n'));
    assert_int_equal(untouched.rank, 77);
}

/* A raw file whose element i, of two bytes, is i. */
static inline void write_counting(const char *path, int bytes) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (int i = 0; i < bytes; i++) {
        (void)putc(i / 2 >> 8 * (i % 2) & 255, file);
    }
    assert_int_equal(fclose(file), 0);
}

#endif
