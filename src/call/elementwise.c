#include "call/elementwise.h"

#include "base/error.h"
#include "call/options.h"
#include "iterate/driver.h"
#include "iterate/formula.h"
#include "numeric/scalar.h"
#include "platform/float_env.h"
#include "platform/isa.h"
#include "tensor/broadcast.h"

enum { SMALL_CALL = 2048 }; /* elements; below it, planning a walk costs more than it saves */

static aclop_status agree(const aclop_elementwise *op, const aclop_tensor *const *inputs,
                          aclop_agreement *agreement) {
    aclop_begin_agreement(agreement, inputs[0]);
    ACLOP_TRY(aclop_agree_dtype(agreement, inputs[0], op->row->input_names[0]));
    for (int i = 1; i < op->row->input_count; i++) {
        if (inputs[i]->dtype != inputs[0]->dtype ||
            !aclop_has_shape(inputs[i], inputs[0]->rank, inputs[0]->shape)) {
            ACLOP_TRY(aclop_agree_dtype(agreement, inputs[i], op->row->input_names[i]));
            ACLOP_TRY(aclop_agree_shape(agreement, inputs[i], op->row->input_names[i]));
        }
    }
    return ACLOP_OK;
}

static aclop_status choose_job(const aclop_elementwise *op, const aclop_arguments *call,
                               aclop_job *job) {
    const aclop_dtype dtype = job->dtype;
    if (!(op->row->dtypes >> dtype & 1)) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s dtype %s, which this operator does not take",
                          op->row->input_count == 1 ? "self has"
                                                    : "self and the other operands promote to",
                          aclop_dtype_name(dtype));
    }
    for (int i = 0; call->profile->lacks && i < op->row->input_count; i++) {
        ACLOP_TRY(aclop_check_on_device(call->profile, call->inputs[i], op->row->input_names[i]));
    }
    return op->choose(call, job);
}

aclop_status aclop_choose_by_method(const aclop_arguments *call, aclop_method method,
                                    const aclop_kernel *const *floats, const aclop_kernel *integers,
                                    aclop_job *job) {
    const aclop_dtype dtype = job->dtype;
    if (method.lacks >> dtype & 1) {
        return ACLOP_FAIL(
            ACLOP_ERR_TYPE,
            "the result has dtype %s, for which %s has no %s kernel and would reject the call",
            aclop_dtype_name(dtype), call->profile->name, call->row->name);
    }
    const aclop_numerics formula =
        dtype == ACLOP_BF16 && method.bf16_as_reference ? ACLOP_REFERENCE : method.formula;
    const aclop_dtype scalar_dtype =
        method.scalar_stays_wide && aclop_is_half(dtype) ? ACLOP_F32 : dtype;
    if (call->profile->scalar_fits_unrounded) {
        ACLOP_TRY(aclop_require_unrounded_fit(call->scalar, call->row->scalar_name, scalar_dtype));
    }
    job->kernel = (aclop_is_float(dtype) ? floats[formula] : integers)[dtype];
    return aclop_scalar_constant(call->scalar, call->row->scalar_name, scalar_dtype,
                                 &job->constant);
}

static bool is_one_small_run(const aclop_job *job, const aclop_request *request,
                             const aclop_destination *output) {
    const int64_t count = output->footprint.count;
    bool ready = count >= ACLOP_BLOCK && count < SMALL_CALL && output->footprint.contiguous &&
                 request->dtype == job->dtype;
    for (int i = 0; ready && i < request->input_count; i++) {
        const aclop_footprint *input = &request->footprints[i];
        ready = input->contiguous && input->count == count &&
                request->inputs[i]->dtype == job->dtype &&
                (count % ACLOP_BLOCK == 0 || input->begin != output->footprint.begin);
    }
    return ready;
}

static void compute(const aclop_job *job, const aclop_request *request,
                    const aclop_destination *output, const aclop_options *options) {
    if (is_one_small_run(job, request, output)) {
        aclop_run run = {.out = output->target->data,
                         .count = output->footprint.count,
                         .constant = job->constant};
        for (int i = 0; i < request->input_count; i++) {
            run.inputs[i] = request->inputs[i]->data;
        }
        job->kernel[aclop_isa_in_use()](&run);
        return;
    }
    const aclop_tensor *tensors[ACLOP_MAX_OPERANDS] = {output->target};
    for (int i = 0; i < request->input_count; i++) {
        tensors[i + 1] = request->inputs[i];
    }
    aclop_drive(job, tensors, request->input_count + 1, options);
}

ACLOP_FORMULA(same_value, float, 1, none, s)
ACLOP_KERNEL(same_f16, ACLOP_F16, 1, .f32 = same_value);
ACLOP_KERNEL(same_bf16, ACLOP_BF16, 1, .f32 = same_value);

/* For a 16-bit result that a kernel of a wider dtype computed, and so did not saturate. */
ACLOP_OUT_OF_LINE static void saturate_afterwards(const aclop_tensor *result,
                                                  const aclop_options *options) {
    const aclop_job job = {
        result->dtype == ACLOP_F16 ? same_f16 : same_bf16, result->dtype, {.saturate = true}};
    aclop_drive(&job, (const aclop_tensor *[]){result, result}, 2, options);
}

static aclop_status run(const aclop_elementwise *op, aclop_form form,
                        const aclop_tensor *const *inputs, aclop_scalar scalar, aclop_tensor *out,
                        const aclop_options *options) {
    aclop_footprint footprints[ACLOP_MAX_INPUTS];
    aclop_agreement agreement;
    ACLOP_TRY(aclop_check_options(&options));
    ACLOP_TRY(aclop_check_scalar(scalar, op->row->scalar_name));
    for (int i = 0; i < op->row->input_count; i++) {
        ACLOP_TRY(aclop_check_tensor(inputs[i], op->row->input_names[i], &footprints[i]));
    }
    ACLOP_TRY(agree(op, inputs, &agreement));

    const aclop_request request = {.form = form,
                                   .out = out,
                                   .argument = aclop_destination_argument(form),
                                   .dtype = aclop_agreed_dtype(&agreement),
                                   .rank = agreement.rank,
                                   .shape = agreement.shape,
                                   .input_count = op->row->input_count,
                                   .inputs = inputs,
                                   .footprints = footprints,
                                   .elementwise = true};
    aclop_job job = {.dtype = request.dtype};
    aclop_destination output;
    ACLOP_TRY(choose_job(op, &(aclop_arguments){inputs, scalar, aclop_profile_of(options), op->row},
                         &job));
    job.constant.saturate = aclop_saturates(options);
    ACLOP_TRY(aclop_open_destination(&request, &output));
    if (output.footprint.count > 0) {
        compute(&job, &request, &output, options);
        if (job.constant.saturate && job.dtype != request.dtype && aclop_is_half(request.dtype)) {
            saturate_afterwards(output.target, options);
        }
    }
    aclop_commit_destination(&output);
    return ACLOP_OK;
}

aclop_status aclop_run_elementwise(const char *function, const aclop_elementwise *op,
                                   aclop_form form, const aclop_tensor *const *inputs,
                                   aclop_scalar scalar, aclop_tensor *out,
                                   const aclop_options *options) {
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status = run(op, form, inputs, scalar, out, options);
    aclop_float_env_leave(&saved);
    return aclop_finish(function, status);
}
