/* docs/devices.md gives the evidence for each fact about a device. */
#include "call/profile.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/integers.h"

const aclop_profile aclop_recipes[] = {
    [ACLOP_REFERENCE] = {.name = "reference"},
    [ACLOP_STEPWISE] = {.name = "stepwise",
                        .addcmul = {.formula = ACLOP_STEPWISE},
                        .add_relu = {.formula = ACLOP_STEPWISE},
                        .round = ACLOP_STEPWISE},
    [ACLOP_FUSED] = {.name = "fused",
                     .addcmul = {.formula = ACLOP_FUSED},
                     .add_relu = {.formula = ACLOP_FUSED},
                     .round = ACLOP_FUSED},
    [ACLOP_TORCH] = {.name = "torch",
                     .addcmul = {.formula = ACLOP_TORCH, .scalar_stays_wide = true},
                     .add_relu = {.formula = ACLOP_FUSED},
                     .scalar_fits_unrounded = true,
                     .round = ACLOP_FUSED,
                     .negative_index = "the torch recipe takes no negative index"},
};

const aclop_profile aclop_devices[] = {
    [ACLOP_NO_DEVICE] = {.name = "none"},
    [ACLOP_ASCEND_910] =
        {
            .name = "ascend910",
            .saturation = ACLOP_SATURATES_ALWAYS,
            .lacks = 1 << ACLOP_BF16,
            .addcmul = {.formula = ACLOP_STEPWISE},
            .add_relu = {.formula = ACLOP_REFERENCE},
            .round = ACLOP_FUSED,
            .round_i32 = "would return i32 unchanged",
            .round_i64 = "has no way to round i64, and would return even i32 unchanged",
        },
    [ACLOP_ASCEND_910B] =
        {
            .name = "ascend910b",
            .addcmul = {.formula = ACLOP_STEPWISE, .bf16_as_reference = true},
            .add_relu = {.formula = ACLOP_REFERENCE},
            .round = ACLOP_FUSED,
            .round_i32 = "would return i32 unchanged",
            .round_i64 = "has no way to round i64, and would return even i32 unchanged",
        },
    [ACLOP_ASCEND_950] =
        {
            .name = "ascend950",
            .saturation = ACLOP_SATURATES_NEVER,
            .addcmul = {.formula = ACLOP_FUSED, .scalar_stays_wide = true, .lacks = 1 << ACLOP_I16},
            .add_relu = {.formula = ACLOP_FUSED,
                         .scalar_stays_wide = true,
                         .lacks = 1 << ACLOP_F64},
            .round = ACLOP_FUSED,
            .round_beyond_f32 = "would give NaN, as it does beyond 38 decimals either way",
            .round_i64 = "would truncate i64 instead of rounding it",
            .negative_index = "ascend950 would read out of bounds instead of wrapping it",
        },
};

_Static_assert(ACLOP_COUNT_OF(aclop_recipes) == ACLOP_RECIPE_COUNT, "each recipe has a row");
_Static_assert(ACLOP_COUNT_OF(aclop_devices) == ACLOP_DEVICE_COUNT, "each device has a row");

static const struct {
    const char *name;
    aclop_device device;
} short_names[] = {{"910", ACLOP_ASCEND_910},
                   {"910b", ACLOP_ASCEND_910B},
                   {"a2", ACLOP_ASCEND_910B},
                   {"a3", ACLOP_ASCEND_910B},
                   {"950", ACLOP_ASCEND_950}};

const char *aclop_numerics_name(aclop_numerics numerics) {
    return (unsigned)numerics < ACLOP_RECIPE_COUNT ? aclop_recipes[numerics].name : "unknown";
}

const char *aclop_device_name(aclop_device device) {
    return (unsigned)device < ACLOP_DEVICE_COUNT ? aclop_devices[device].name : "unknown";
}

static aclop_status find_device(const char *name, aclop_device *device) {
    ACLOP_TRY(aclop_require(name, "name"));
    ACLOP_TRY(aclop_require(device, "device"));
    for (int row = 0; row < ACLOP_DEVICE_COUNT; row++) {
        if (aclop_same_word(name, aclop_devices[row].name)) {
            *device = (aclop_device)row;
            return ACLOP_OK;
        }
    }
    for (int row = 0; row < ACLOP_COUNT_OF(short_names); row++) {
        if (aclop_same_word(name, short_names[row].name)) {
            *device = short_names[row].device;
            return ACLOP_OK;
        }
    }
    return ACLOP_FAIL(ACLOP_ERR_PARAM,
                      "\"%.100s\" is not a device; use ascend910, ascend910b (also a2 or a3) or "
                      "ascend950",
                      name);
}

aclop_status aclop_device_from_name(const char *name, aclop_device *device) {
    return aclop_finish(__func__, find_device(name, device));
}

aclop_status aclop_check_on_device(const aclop_profile *profile, const aclop_tensor *operand,
                                   const char *argument) {
    if (profile->lacks >> operand->dtype & 1) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s has dtype %s, which %s lacks and would reject",
                          argument, aclop_dtype_name(operand->dtype), profile->name);
    }
    return ACLOP_OK;
}
