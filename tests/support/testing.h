/* CMocka, and the assertions that many tests share. Nothing else in this folder needs CMocka. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <aclop/aclop.h>

#include "support/literal.h"
#include "support/number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_ok(status) check_status(status, ACLOP_OK, "", __FILE__, __LINE__)

/* `mentions` lists what the message must contain, separated by '|'. */
#define assert_refused(status, expected, mentions)                                                 \
    check_status(status, expected, mentions, __FILE__, __LINE__)

#define assert_tensor(tensor, literal) assert_true(equals_literal(tensor, literal))

static inline bool contains_all(const char *message, const char *mentions) {
    while (*mentions) {
        char phrase[64];
        size_t length = strcspn(mentions, "|");
        snprintf(phrase, sizeof phrase, "%.*s", (int)length, mentions);
        if (!strstr(message, phrase)) {
            print_error("\"%s\" does not mention \"%s\"\n", message, phrase);
            return false;
        }
        mentions += length + (mentions[length] == '|');
    }
    return true;
}

static inline void check_status(aclop_status status, aclop_status expected, const char *mentions,
                                const char *file, int line) {
    if (status != expected) {
        print_error("%s, not %s; the last error is \"%s\"\n", aclop_status_name(status),
                    aclop_status_name(expected), aclop_last_error());
    }
    if (status != expected || !contains_all(aclop_last_error(), mentions)) {
        _fail(file, line);
    }
}

static inline bool equals_literal(const aclop_tensor *tensor, const char *literal) {
    scene memory = {0};
    aclop_tensor expected = parse_tensor(&memory, literal);
    bool equal = same_elements(tensor, &expected);
    scene_free(&memory);
    return equal;
}

/* A `warn` callback and its context. */
typedef struct warnings {
    int count;
    char last[512];
} warnings;

static inline void record_warning(const char *message, void *context) {
    warnings *seen = context;
    seen->count++;
    snprintf(seen->last, sizeof seen->last, "%s", message);
}

#endif
