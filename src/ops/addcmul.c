/* Addcmul: self + tensor1 * tensor2 * value. */
#include <aclop/operators.h>

#include "call/elementwise.h"
#include "iterate/formula.h"
#include "ops/operators.h"

ACLOP_FLOAT_KERNELS(reference, 3, s + (a * b) * v);
ACLOP_THREE_STEP_KERNELS(stepwise, reference, 3, a * b, t * v, s + t);
ACLOP_FLOAT_KERNELS(fused, 3, FMA(a * b, v, s));
ACLOP_FLOAT_KERNELS(torch, 3, FMA(v * a, b, s));
ACLOP_BY_RECIPE(recipes, reference, stepwise, fused, torch);
ACLOP_INTEGER_KERNELS(wrapping, 3, s + a * b * v);

static aclop_status choose(const aclop_arguments *call, aclop_job *job) {
    return aclop_choose_by_method(call, &call->profile->addcmul, recipes, wrapping, job);
}

static const aclop_elementwise addcmul = {&aclop_operators[ACLOP_ADDCMUL], choose};

aclop_status aclop_addcmul(const aclop_tensor *self, const aclop_tensor *tensor1,
                           const aclop_tensor *tensor2, aclop_scalar value, aclop_tensor *result,
                           const aclop_options *options) {
    const aclop_tensor *inputs[] = {self, tensor1, tensor2};
    return aclop_run_elementwise(__func__, &addcmul, ACLOP_FORM_PLAIN, inputs, value, result,
                                 options);
}

aclop_status aclop_addcmul_out(const aclop_tensor *self, const aclop_tensor *tensor1,
                               const aclop_tensor *tensor2, aclop_scalar value, aclop_tensor *out,
                               const aclop_options *options) {
    const aclop_tensor *inputs[] = {self, tensor1, tensor2};
    return aclop_run_elementwise(__func__, &addcmul, ACLOP_FORM_OUT, inputs, value, out, options);
}

aclop_status aclop_addcmul_inplace(aclop_tensor *self, const aclop_tensor *tensor1,
                                   const aclop_tensor *tensor2, aclop_scalar value,
                                   const aclop_options *options) {
    const aclop_tensor *inputs[] = {self, tensor1, tensor2};
    return aclop_run_elementwise(__func__, &addcmul, ACLOP_FORM_INPLACE, inputs, value, self,
                                 options);
}
