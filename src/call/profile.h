/* What a recipe or a device decides about each operator: one row of a table each. */
#ifndef ACLOP_CALL_PROFILE_H
#define ACLOP_CALL_PROFILE_H

#include <aclop/options.h>
#include <aclop/tensor.h>

typedef enum aclop_saturation {
    ACLOP_SATURATES_IF_ASKED,
    ACLOP_SATURATES_ALWAYS,
    ACLOP_SATURATES_NEVER
} aclop_saturation;

/* How Addcmul or Relu-after-add is computed. */
typedef struct aclop_method {
    aclop_numerics formula; /* named after the recipe that uses it */
    bool bf16_as_reference;
    bool scalar_stays_wide; /* it is rounded to the working type, but not to T */
    unsigned lacks;         /* bit d is set if the result may not have dtype d */
} aclop_method;

/* A string says why a call is refused, and is NULL where it is not. */
typedef struct aclop_profile {
    const char *name;
    aclop_saturation saturation;
    unsigned lacks; /* bit d is set if no operand of any operator may have dtype d */
    aclop_method addcmul, add_relu;
    bool scalar_fits_unrounded; /* a scalar must lie in its type's range even before rounding */
    aclop_numerics round;
    const char *round_beyond_f32;      /* floats, where float32 cannot hold 10^|decimals| */
    const char *round_i32, *round_i64; /* to negative decimals */
    const char *negative_index;
} aclop_profile;

extern const aclop_profile aclop_recipes[], aclop_devices[];

/* The row of the device, or else of the recipe. The options have passed aclop_check_options. */
static inline const aclop_profile *aclop_profile_of(const aclop_options *options) {
    return options->device == ACLOP_NO_DEVICE ? &aclop_recipes[options->numerics]
                                              : &aclop_devices[options->device];
}

/* Whether such options saturate f16 and bf16, by request or because the device always does. */
static inline bool aclop_saturates(const aclop_options *options) {
    return options->saturate || aclop_profile_of(options)->saturation == ACLOP_SATURATES_ALWAYS;
}

/* ACLOP_ERR_TYPE if a checked operand has a dtype that the device lacks altogether. */
aclop_status aclop_check_on_device(const aclop_profile *profile, const aclop_tensor *operand,
                                   const char *argument);

#endif
