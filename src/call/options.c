#include "call/options.h"

#include "base/error.h"
#include "call/profile.h"

static aclop_status check_device(const aclop_options *options) {
    if ((unsigned)options->device >= ACLOP_DEVICE_COUNT) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "options.device is %d, which is not a device",
                          (int)options->device);
    }
    const aclop_profile *device = aclop_profile_of(options);
    if (options->numerics != ACLOP_REFERENCE) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "the device %s picks its own arithmetic, so the recipe cannot be %s too",
                          device->name, aclop_numerics_name(options->numerics));
    }
    if (options->saturate && device->saturation == ACLOP_SATURATES_NEVER) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s cannot saturate: it would give infinity and NaN",
                          device->name);
    }
    return ACLOP_OK;
}

aclop_status aclop_check_options(const aclop_options **options) {
    static const aclop_options defaults = {0};
    if (!*options) {
        *options = &defaults;
    } else if ((unsigned)(*options)->numerics >= ACLOP_RECIPE_COUNT) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "options.numerics is %d, which is not a recipe",
                          (int)(*options)->numerics);
    } else if ((*options)->threads < 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "options.threads is %d, but cannot be negative",
                          (*options)->threads);
    }
    return (*options)->device == ACLOP_NO_DEVICE ? ACLOP_OK : check_device(*options);
}

void aclop_warn(const aclop_options *options, const char *message) {
    if (options->warn) {
        options->warn(message, options->warn_context);
    }
}
