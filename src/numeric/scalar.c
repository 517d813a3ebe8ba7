#include "numeric/scalar.h"

#include "base/error.h"
#include "numeric/arithmetic.h"
#include "numeric/convert.h"
#include "numeric/text.h"

aclop_scalar aclop_float(double value) {
    return (aclop_scalar){ACLOP_SCALAR_FLOAT, {.real = value}};
}

aclop_scalar aclop_int(int64_t value) {
    return (aclop_scalar){ACLOP_SCALAR_INT, {.integer = value}};
}

aclop_status aclop_check_scalar(aclop_scalar scalar, const char *argument) {
    if (scalar.kind != ACLOP_SCALAR_INT && scalar.kind != ACLOP_SCALAR_FLOAT) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "%s has kind %d; make it with aclop_int or aclop_float",
                          argument, (int)scalar.kind);
    }
    return ACLOP_OK;
}

static aclop_status require_fit(bool fits, aclop_scalar scalar, const char *argument,
                                aclop_dtype dtype) {
    if (!fits) {
        return ACLOP_FAIL(ACLOP_ERR_VALUE, "%s is %s, which does not fit %s", argument,
                          aclop_scalar_text(scalar).chars, aclop_dtype_name(dtype));
    }
    return ACLOP_OK;
}

static bool is_finite(aclop_scalar scalar) {
    return scalar.kind == ACLOP_SCALAR_INT || fabs(scalar.as.real) <= DBL_MAX;
}

static bool truncates_within(aclop_scalar scalar, int64_t lowest, uint64_t highest) {
    if (scalar.kind == ACLOP_SCALAR_INT) {
        return scalar.as.integer < 0 ? scalar.as.integer >= lowest
                                     : (uint64_t)scalar.as.integer <= highest;
    }
    /* highest + 1 is a power of two, so the sum is right even where highest had to be rounded. */
    const double whole = trunc(scalar.as.real);
    return whole >= (double)lowest && whole < (double)highest + 1;
}

aclop_status aclop_scalar_constant(aclop_scalar scalar, const char *argument, aclop_dtype dtype,
                                   aclop_constant *constant) {
    const bool is_integer = scalar.kind == ACLOP_SCALAR_INT;
    if (dtype == ACLOP_F64) {
        constant->f64 = is_integer ? (double)scalar.as.integer : scalar.as.real;
        return ACLOP_OK;
    }
    if (aclop_is_float(dtype)) {
        const float working = is_integer ? (float)scalar.as.integer : (float)scalar.as.real;
        constant->f32 = aclop_canonical_f32(aclop_round_to_f32(dtype, working));
        return require_fit(isfinite(constant->f32) || !is_finite(scalar), scalar, argument, dtype);
    }
    const int64_t lowest = dtype == ACLOP_U8 ? -UINT8_MAX : aclop_lowest(dtype);
    ACLOP_TRY(require_fit(truncates_within(scalar, lowest, aclop_highest(dtype)), scalar, argument,
                          dtype));
    constant->integer = (uint64_t)(is_integer ? scalar.as.integer : (int64_t)scalar.as.real);
    return ACLOP_OK;
}

aclop_status aclop_require_unrounded_fit(aclop_scalar scalar, const char *argument,
                                         aclop_dtype dtype) {
    const bool is_integer = scalar.kind == ACLOP_SCALAR_INT;
    const double value = is_integer ? (double)scalar.as.integer : scalar.as.real;
    const bool fits = aclop_is_float(dtype)
                          ? fabs(value) <= aclop_largest_float(dtype) || !is_finite(scalar)
                          : is_integer || (value >= (double)aclop_lowest(dtype) &&
                                           value <= (double)aclop_highest(dtype));
    return require_fit(fits, scalar, argument, dtype);
}

aclop_status aclop_store_scalar(aclop_scalar scalar, const char *argument, aclop_dtype dtype,
                                void *element) {
    char converted[sizeof(double)];
    double stored = 0;
    aclop_convert_elements(converted, dtype, &scalar.as,
                           scalar.kind == ACLOP_SCALAR_INT ? ACLOP_I64 : ACLOP_F64, 1);
    aclop_convert_elements(&stored, ACLOP_F64, converted, dtype, 1);
    const bool fits = aclop_is_float(dtype)
                          ? fabs(stored) <= DBL_MAX || !is_finite(scalar)
                          : dtype == ACLOP_BOOL ||
                                truncates_within(scalar, aclop_lowest(dtype), aclop_highest(dtype));
    ACLOP_TRY(require_fit(fits, scalar, argument, dtype));
    memcpy(element, converted, aclop_dtype_size(dtype));
    return ACLOP_OK;
}
