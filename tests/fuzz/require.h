/* What the fuzzers of files and arguments share. */
#ifndef TESTS_FUZZ_REQUIRE_H
#define TESTS_FUZZ_REQUIRE_H

#include <aclop/aclop.h>

#include <stdlib.h>
#include <string.h>

static inline void require(bool condition) {
    if (!condition) {
        abort();
    }
}

/* A load either fails with one line and gives nothing, or gives a row-major tensor. */
static inline bool loaded(aclop_status status, const aclop_tensor *tensor) {
    require(status == ACLOP_OK ? aclop_tensor_is_contiguous(tensor)
                               : !tensor->storage && !strchr(aclop_last_error(), '\n'));
    return status == ACLOP_OK;
}

#endif
