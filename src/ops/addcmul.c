/* Addcmul: self + tensor1 * tensor2 * value. */
#include <aclop/operators.h>

#include "call/elementwise.h"
#include "iterate/formula.h"
#include "numeric/scalar.h"
#include "ops/operators.h"

ACLOP_FLOAT_KERNELS(reference, 3, s + (a * b) * v);
ACLOP_FLOAT_KERNELS(stepwise, 3, s + T(T(a * b) * v));
ACLOP_FLOAT_KERNELS(fused, 3, FMA(a * b, v, s));
ACLOP_FLOAT_KERNELS(torch, 3, FMA(v * a, b, s));
ACLOP_BY_RECIPE(recipes, reference, stepwise, fused, torch);
ACLOP_INTEGER_KERNELS(wrapping, 3, s + a * b * v);

static aclop_status choose(const aclop_arguments *call, aclop_job *job) {
    const bool is_half = job->dtype == ACLOP_F16 || job->dtype == ACLOP_BF16;
    const aclop_dtype value_dtype =
        is_half && call->numerics == ACLOP_TORCH ? ACLOP_F32 : job->dtype;
    job->kernel = (aclop_is_float(job->dtype) ? recipes[call->numerics] : wrapping)[job->dtype];
    return aclop_scalar_constant(call->scalar, "value", value_dtype, &job->constant);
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
