/* What the tests of the verdict share. */
#ifndef TESTS_VERDICTS_H
#define TESTS_VERDICTS_H

#include "support/files.h"

static inline aclop_verdict verdict_of(aclop_call call, const aclop_tensor *actual,
                                       const aclop_options *options) {
    aclop_verdict verdict;
    assert_ok(aclop_check(&call, actual, NULL, &verdict, options));
    return verdict;
}

/* NULL for no known cause. */
static inline void assert_cause(const aclop_verdict *verdict, const char *name, const char *text) {
    assert_false(verdict->passed);
    assert_string_equal(verdict->cause_count > 0 ? verdict->causes[0].name : "none",
                        name ? name : "none");
    assert_contains(verdict->causes[0].text, text);
}

/* The names of the notes, each followed by a space. */
static inline aclop_report_text notes_of(const aclop_verdict *verdict) {
    aclop_report_text names = {""};
    for (int i = 0; i < verdict->note_count; i++) {
        const size_t used = strlen(names.chars);
        snprintf(names.chars + used, sizeof names.chars - used, "%s ", verdict->notes[i].name);
    }
    return names;
}

/* `aclop generate`'s default values, in memory that the scene owns. */
static inline aclop_tensor uniform(scene *memory, aclop_dtype dtype, int64_t rows, int64_t columns,
                                   uint64_t seed) {
    aclop_tensor made;
    assert_ok(aclop_generate(dtype, 2, (int64_t[]){rows, columns}, &(aclop_generator){.seed = seed},
                             &made));
    const int64_t bytes = rows * columns * size_of(dtype);
    void *data = memcpy(scene_allocate(memory, bytes), made.data, (size_t)bytes);
    aclop_tensor_free(&made);
    return aclop_matrix(data, dtype, rows, columns);
}

#endif
