#include "call/options.h"

#include "base/error.h"

#include <stdbool.h>

static bool is_numerics(aclop_numerics numerics) {
    return (unsigned)numerics <= ACLOP_TORCH;
}

const char *aclop_numerics_name(aclop_numerics numerics) {
    static const char *const names[] = {"reference", "stepwise", "fused", "torch"};
    return is_numerics(numerics) ? names[numerics] : "unknown";
}

aclop_status aclop_check_options(const aclop_options **options) {
    static const aclop_options defaults = {0};
    if (!*options) {
        *options = &defaults;
    } else if (!is_numerics((*options)->numerics)) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "options.numerics is %d, which is not a recipe",
                          (int)(*options)->numerics);
    } else if ((*options)->threads < 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "options.threads is %d, but cannot be negative",
                          (*options)->threads);
    }
    return ACLOP_OK;
}

void aclop_warn(const aclop_options *options, const char *message) {
    if (options->warn) {
        options->warn(message, options->warn_context);
    }
}
