#include "support/elementwise.h"
#include "support/models.h"
#include "support/number.h"

static aclop_status invoke_add_relu(call_form form, const arguments *given) {
    aclop_tensor *const *in = given->inputs;
    if (form == INPLACE) {
        return aclop_add_relu_inplace(in[0], in[1], given->scalar, given->options);
    }
    return (form == OUT ? aclop_add_relu_out : aclop_add_relu)(in[0], in[1], given->scalar,
                                                               given->out, given->options);
}

static status_set prepare_alpha(aclop_scalar alpha, formula_context *context) {
    if (alpha.kind == ACLOP_SCALAR_FLOAT && !is_float(context->dtype)) {
        return just(ACLOP_ERR_TYPE);
    }
    if (context->device != ACLOP_ASCEND_950) {
        return prepare_factor(alpha, context->dtype, context);
    }
    context->numerics = ACLOP_FUSED;
    return prepare_factor(alpha, working_type(context->dtype), context) |
           (context->dtype == ACLOP_F64 ? just(ACLOP_ERR_TYPE) : 0);
}

static double float_sum(const formula_context *context, double s, double o) {
    aclop_dtype t = context->dtype;
    aclop_dtype w = working_type(t);
    switch (context->numerics) {
    case ACLOP_REFERENCE: return rounded(w, s + rounded(w, o * context->real));
    case ACLOP_STEPWISE:
        return rounded(w, s + stored_as(context, t, rounded(w, o * context->real)));
    default: return fused(w, o, context->real, s);
    }
}

static bool add_relu_formula(const formula_context *context, const uint64_t *in, uint64_t *result) {
    aclop_dtype t = context->dtype;
    if (is_float(t)) {
        double sum = float_sum(context, float_value(t, in[0]), float_value(t, in[1]));
        *result = sum <= 0 ? 0 : float_bits(t, stored_as(context, t, sum));
    } else {
        uint64_t sum = wrapped(t, in[0] + in[1] * (uint64_t)context->integer);
        *result = integer_value(t, sum) < 0 ? 0 : sum;
    }
    return true;
}

const operator_model add_relu_model = {
    .name = "aclop_add_relu",
    .input_count = 2,
    .input_names = {"self", "other"},
    .dtypes = ARITHMETIC_DTYPES,
    .invoke = invoke_add_relu,
    .draw_scalar = draw_factor,
    .prepare = prepare_alpha,
    .formula = add_relu_formula,
};
