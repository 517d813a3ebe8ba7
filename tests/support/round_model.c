#include "support/elementwise.h"
#include "support/models.h"
#include "support/number.h"

#include <math.h>
#include <stdlib.h>

static aclop_status invoke_round(call_form form, const arguments *given) {
    int64_t decimals = given->scalar.as.integer;
    if (form == INPLACE) {
        return aclop_round_inplace(given->inputs[0], decimals, given->options);
    }
    return (form == OUT ? aclop_round_out : aclop_round)(given->inputs[0], decimals, given->out,
                                                         given->options);
}

static aclop_scalar draw_decimals(random_source *random, aclop_dtype dtype, bool wild) {
    static const int64_t edges[] = {4,  5,  9,   10,  18,  19,  20,       38,
                                    39, 45, 308, 309, 323, 324, INT64_MAX};
    if (!wild || one_in(random, 2)) {
        return aclop_int(random_between(random, -3, is_float(dtype) ? 4 : 1));
    }
    int64_t magnitude =
        one_in(random, 2) ? edges[random_below(random, COUNT_OF(edges))] : random_below(random, 50);
    return aclop_int(one_in(random, 2) ? magnitude : -magnitude - one_in(random, 8));
}

static bool device_gets_it_wrong(const formula_context *context, int64_t d) {
    if (context->device == ACLOP_ASCEND_950) {
        return is_float(context->dtype) ? d > 38 || d < -38 : d < 0 && context->dtype == ACLOP_I64;
    }
    return context->device != ACLOP_NO_DEVICE && !is_float(context->dtype) && d < 0;
}

/* Leaves the decimals in `integer`, and in `real` the power of ten: p, or q from 309 on. */
static status_set prepare_decimals(aclop_scalar decimals, formula_context *context) {
    enum { BEYOND_EVERY_CASE = 400 };
    int64_t d = decimals.as.integer;
    int digits = d > BEYOND_EVERY_CASE || d < -BEYOND_EVERY_CASE ? BEYOND_EVERY_CASE : abs((int)d);
    if (context->device != ACLOP_NO_DEVICE) {
        context->numerics = ACLOP_FUSED; /* which is plain */
    }
    bool in_two_steps = context->numerics == ACLOP_REFERENCE && d > 308;
    char text[16];
    snprintf(text, sizeof text, "1e%d", in_two_steps ? digits - 308 : digits);
    context->real = strtod(text, NULL);
    context->integer = d < 0 ? -digits : digits;
    return device_gets_it_wrong(context, d) ? just(ACLOP_ERR_VALUE) : 0;
}

/* Every step is rounded to the working type and then to `step`. */
static double plain_round(const formula_context *context, aclop_dtype step, double x) {
    aclop_dtype w = working_type(context->dtype);
    double p = rounded(step, rounded(w, context->real));
    bool up = context->integer >= 0;
    double whole = rint(stored_as(context, step, rounded(w, up ? x * p : x / p)));
    return rounded(w, up ? whole / p : whole * p);
}

static double guarded_round(const formula_context *context, double x) {
    int64_t d = context->integer;
    if (!isfinite(x) || d > 323) {
        return x;
    }
    if (d < -308) {
        return copysign(0, x);
    }
    if (d > 308) {
        double scaled = (x * 1e308) * context->real;
        return fabs(scaled) >= 0x1p53 ? x : (rint(scaled) / context->real) / 1e308;
    }
    aclop_dtype w = llabs(d) > 38 ? ACLOP_F64 : working_type(context->dtype);
    double p = rounded(w, context->real);
    double scaled = rounded(w, d >= 0 ? x * p : x / p);
    if (fabs(scaled) >= (w == ACLOP_F64 ? 0x1p53 : 0x1p24)) {
        return x;
    }
    return rounded(w, d >= 0 ? rint(scaled) / p : rint(scaled) * p);
}

static bool integer_round(const formula_context *context, uint64_t bits, uint64_t *result) {
    int64_t x = integer_value(context->dtype, bits);
    uint64_t magnitude = x < 0 ? 0 - (uint64_t)x : (uint64_t)x;
    if (context->integer < -19) {
        *result = 0;
        return true;
    }
    uint64_t unit = 1;
    for (int64_t d = context->integer; d < 0; d++) {
        unit *= 10;
    }
    uint64_t down = magnitude % unit;
    uint64_t up = unit - down;
    bool goes_up = up < down || (up == down && magnitude / unit % 2 == 1);
    magnitude = goes_up ? magnitude + up : magnitude - down;
    *result = wrapped(context->dtype, x < 0 ? 0 - magnitude : magnitude);
    return magnitude <= largest_integer(context->dtype) + (x < 0);
}

static bool round_formula(const formula_context *context, const uint64_t *in, uint64_t *result) {
    aclop_dtype t = context->dtype;
    if (!is_float(t)) {
        return integer_round(context, in[0], result);
    }
    double x = float_value(t, in[0]);
    aclop_dtype step = context->numerics == ACLOP_STEPWISE ? t : working_type(t);
    double wide = context->numerics == ACLOP_REFERENCE ? guarded_round(context, x)
                                                       : plain_round(context, step, x);
    *result = float_bits(t, stored_as(context, t, wide));
    return true;
}

const operator_model round_model = {
    .name = "aclop_round",
    .input_count = 1,
    .input_names = {"self"},
    .dtypes = FLOAT_DTYPES | 1 << ACLOP_I32 | 1 << ACLOP_I64,
    .invoke = invoke_round,
    .draw_scalar = draw_decimals,
    .prepare = prepare_decimals,
    .formula = round_formula,
};
