/* Relu-after-add: max(self + other * alpha, 0). */
#include <aclop/operators.h>

#include "base/error.h"

#include "call/elementwise.h"
#include "iterate/formula.h"
#include "numeric/text.h"
#include "ops/operators.h"

/* NaN passes through and -0 becomes +0. Rounding never changes a sign, so it may come after. */
#define RELU(x) FOR_FLOATS(x, aclop_relu)(x)

ACLOP_FLOAT_KERNELS(reference, 2, RELU(s + a * v));
ACLOP_TWO_STEP_KERNELS(stepwise, reference, 2, a * v, RELU(s + t));
ACLOP_FLOAT_KERNELS(fused, 2, RELU(FMA(a, v, s)));
ACLOP_BY_RECIPE(recipes, reference, stepwise, fused, fused);
ACLOP_INTEGER_KERNELS(wrapping, 2, WRAP(s + a * v) <= 0 ? 0 : WRAP(s + a * v));

static aclop_status choose(const aclop_arguments *call, aclop_job *job) {
    if (!aclop_is_float(job->dtype) && call->scalar.kind == ACLOP_SCALAR_FLOAT) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "alpha is the float %s, but %s operands need an integer",
                          aclop_scalar_text(call->scalar).chars, aclop_dtype_name(job->dtype));
    }
    return aclop_choose_by_method(call, &call->profile->add_relu, recipes, wrapping, job);
}

static const aclop_elementwise add_relu = {&aclop_operators[ACLOP_ADD_RELU], choose};

aclop_status aclop_add_relu(const aclop_tensor *self, const aclop_tensor *other, aclop_scalar alpha,
                            aclop_tensor *result, const aclop_options *options) {
    const aclop_tensor *inputs[] = {self, other};
    return aclop_run_elementwise(__func__, &add_relu, ACLOP_FORM_PLAIN, inputs, alpha, result,
                                 options);
}

aclop_status aclop_add_relu_out(const aclop_tensor *self, const aclop_tensor *other,
                                aclop_scalar alpha, aclop_tensor *out,
                                const aclop_options *options) {
    const aclop_tensor *inputs[] = {self, other};
    return aclop_run_elementwise(__func__, &add_relu, ACLOP_FORM_OUT, inputs, alpha, out, options);
}

aclop_status aclop_add_relu_inplace(aclop_tensor *self, const aclop_tensor *other,
                                    aclop_scalar alpha, const aclop_options *options) {
    const aclop_tensor *inputs[] = {self, other};
    return aclop_run_elementwise(__func__, &add_relu, ACLOP_FORM_INPLACE, inputs, alpha, self,
                                 options);
}
