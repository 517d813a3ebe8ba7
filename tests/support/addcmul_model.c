#include "support/elementwise.h"
#include "support/models.h"
#include "support/number.h"

static aclop_status invoke_addcmul(call_form form, const arguments *given) {
    aclop_tensor *const *in = given->inputs;
    if (form == INPLACE) {
        return aclop_addcmul_inplace(in[0], in[1], in[2], given->scalar, given->options);
    }
    return (form == OUT ? aclop_addcmul_out : aclop_addcmul)(in[0], in[1], in[2], given->scalar,
                                                             given->out, given->options);
}

static status_set prepare_value(aclop_scalar value, formula_context *context) {
    aclop_dtype t = context->dtype;
    bool on_950 = context->device == ACLOP_ASCEND_950;
    if (on_950) {
        context->numerics = ACLOP_FUSED;
    } else if (context->device != ACLOP_NO_DEVICE && t != ACLOP_BF16) {
        context->numerics = ACLOP_STEPWISE;
    }
    bool stays_wide = is_float(t) && (on_950 || context->numerics == ACLOP_TORCH);
    return prepare_factor(value, stays_wide ? working_type(t) : t, context) |
           (on_950 && t == ACLOP_I16 ? just(ACLOP_ERR_TYPE) : 0);
}

static double float_addcmul(const formula_context *context, double s, double a, double b) {
    aclop_dtype t = context->dtype;
    aclop_dtype w = working_type(t);
    double v = context->real;
    double product = rounded(w, a * b);
    switch (context->numerics) {
    case ACLOP_REFERENCE: return rounded(w, s + rounded(w, product * v));
    case ACLOP_STEPWISE:
        return rounded(w,
                       s + stored_as(context, t, rounded(w, stored_as(context, t, product) * v)));
    case ACLOP_FUSED: return fused(w, product, v, s);
    default: return fused(w, rounded(w, v * a), b, s);
    }
}

static bool addcmul_formula(const formula_context *context, const uint64_t *in, uint64_t *result) {
    aclop_dtype t = context->dtype;
    if (is_float(t)) {
        double sum = float_addcmul(context, float_value(t, in[0]), float_value(t, in[1]),
                                   float_value(t, in[2]));
        *result = float_bits(t, stored_as(context, t, sum));
    } else {
        *result = wrapped(t, in[0] + in[1] * in[2] * (uint64_t)context->integer);
    }
    return true;
}

const operator_model addcmul_model = {
    .name = "aclop_addcmul",
    .input_count = 3,
    .input_names = {"self", "tensor1", "tensor2"},
    .dtypes = ARITHMETIC_DTYPES,
    .invoke = invoke_addcmul,
    .draw_scalar = draw_factor,
    .prepare = prepare_value,
    .formula = addcmul_formula,
};
