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

ACLOP_INLINE aclop_status choose_job(const aclop_elementwise *op, const aclop_tensor *const *inputs,
                                     aclop_scalar scalar, const aclop_options *options,
                                     aclop_job *job) {
    const aclop_arguments call = {inputs, scalar, aclop_profile_of(options), op->row};
    if (!(op->row->dtypes >> job->dtype & 1)) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s dtype %s, which this operator does not take",
                          op->row->input_count == 1 ? "self has"
                                                    : "self and the other operands promote to",
                          aclop_dtype_name(job->dtype));
    }
    for (int i = 0; call.profile->lacks && i < op->row->input_count; i++) {
        ACLOP_TRY(aclop_check_on_device(call.profile, inputs[i], op->row->input_names[i]));
    }
    ACLOP_TRY(op->choose(&call, job));
    job->constant.saturate = aclop_saturates(options);
    return ACLOP_OK;
}

aclop_status aclop_choose_by_method(const aclop_arguments *call, const aclop_method *method,
                                    const aclop_kernel *const *floats, const aclop_kernel *integers,
                                    aclop_job *job) {
    const aclop_dtype dtype = job->dtype;
    if (method->lacks >> dtype & 1) {
        return ACLOP_FAIL(
            ACLOP_ERR_TYPE,
            "the result has dtype %s, for which %s has no %s kernel and would reject the call",
            aclop_dtype_name(dtype), call->profile->name, call->row->name);
    }
    const aclop_numerics formula =
        dtype == ACLOP_BF16 && method->bf16_as_reference ? ACLOP_REFERENCE : method->formula;
    const aclop_dtype scalar_dtype =
        method->scalar_stays_wide && aclop_is_half(dtype) ? ACLOP_F32 : dtype;
    if (call->profile->scalar_fits_unrounded) {
        ACLOP_TRY(aclop_require_unrounded_fit(call->scalar, call->row->scalar_name, scalar_dtype));
    }
    job->kernel = (aclop_is_float(dtype) ? floats[formula] : integers)[dtype];
    return aclop_scalar_constant(call->scalar, call->row->scalar_name, scalar_dtype,
                                 &job->constant);
}

ACLOP_FORMULA(same_value, float, 1, none, s)
ACLOP_KERNEL(same_f16, ACLOP_F16, 1, .f32 = same_value);
ACLOP_KERNEL(same_bf16, ACLOP_BF16, 1, .f32 = same_value);

ACLOP_OUT_OF_LINE static void walk(const aclop_job *job, const aclop_tensor *const *inputs,
                                   int input_count, const aclop_tensor *out,
                                   const aclop_options *options) {
    const aclop_tensor *tensors[ACLOP_MAX_OPERANDS] = {out};
    for (int i = 0; i < input_count; i++) {
        tensors[i + 1] = inputs[i];
    }
    aclop_drive(job, tensors, input_count + 1, options);

    /* A kernel of a wider dtype leaves a 16-bit result unsaturated. */
    if (job->constant.saturate && job->dtype != out->dtype && aclop_is_half(out->dtype)) {
        const aclop_job saturating = {out->dtype == ACLOP_F16 ? same_f16 : same_bf16, out->dtype,
                                      job->constant};
        aclop_drive(&saturating, (const aclop_tensor *[]){out, out}, 2, options);
    }
}

/* Whether a tensor is a checked, contiguous one over again, at an address that is valid too. */
ACLOP_INLINE bool is_twin(const aclop_tensor *tensor, const aclop_tensor *first, uintptr_t bytes) {

    if (!tensor || tensor->dtype != first->dtype || tensor->rank != first->rank ||
        (uintptr_t)tensor->data - 1 >= UINTPTR_MAX - bytes) {
        return false;
    }
    for (int64_t axis = 0; axis < first->rank; axis++) {
        if (tensor->shape[axis] != first->shape[axis] ||
            tensor->strides[axis] != first->strides[axis]) {
            return false;
        }
    }
    return true;
}

/* Whether a kernel can take all the tensors as they are, in one run. `first` is inputs[0]'s. */
ACLOP_INLINE bool is_one_small_run(const aclop_tensor *const *inputs, int input_count,
                                   const aclop_tensor *out, const aclop_footprint *first) {
    const uintptr_t bytes = first->end - first->begin;
    if (first->count < ACLOP_BLOCK || first->count >= SMALL_CALL || !first->contiguous ||
        !is_twin(out, inputs[0], bytes)) {
        return false;
    }
    for (int i = 0; i < input_count; i++) {
        if (i > 0 && !is_twin(inputs[i], inputs[0], bytes)) {
            return false;
        }
        const uintptr_t distance = (uintptr_t)inputs[i]->data - (uintptr_t)out->data;
        if ((distance < bytes || 0 - distance < bytes) &&
            (distance != 0 || first->count % ACLOP_BLOCK != 0)) {
            return false;
        }
    }
    return true;
}

/* one_run is the element count of a call that is one small run, and otherwise 0. */
ACLOP_INLINE void compute(const aclop_job *job, const aclop_tensor *const *inputs, int input_count,
                          const aclop_tensor *out, int64_t one_run, const aclop_options *options) {
    if (one_run == 0 || job->dtype != out->dtype) {
        walk(job, inputs, input_count, out, options);
        return;
    }
    const aclop_run run = {.out = out->data,
                           .inputs = {inputs[0]->data, input_count > 1 ? inputs[1]->data : NULL,
                                      input_count > 2 ? inputs[2]->data : NULL},
                           .count = one_run,
                           .constant = job->constant};
    job->kernel[aclop_isa_in_use()](&run);
}

/* `footprints` holds that of inputs[0], and has room for the rest. */
ACLOP_OUT_OF_LINE static aclop_status run_in_full(const aclop_elementwise *op, aclop_form form,
                                                  const aclop_tensor *const *inputs,
                                                  aclop_footprint *footprints, aclop_scalar scalar,
                                                  aclop_tensor *out, const aclop_options *options) {
    const int count = op->row->input_count;
    aclop_agreement agreement;
    for (int i = 1; i < count; i++) {
        ACLOP_TRY(aclop_check_tensor(inputs[i], op->row->input_names[i], &footprints[i]));
    }
    ACLOP_TRY(agree(op, inputs, &agreement));

    const aclop_request request = {.form = form,
                                   .out = out,
                                   .argument = aclop_destination_argument(form),
                                   .dtype = aclop_agreed_dtype(&agreement),
                                   .rank = agreement.rank,
                                   .shape = agreement.shape,
                                   .input_count = count,
                                   .inputs = inputs,
                                   .footprints = footprints,
                                   .elementwise = true};
    aclop_job job = {.dtype = request.dtype};
    aclop_destination output;
    ACLOP_TRY(choose_job(op, inputs, scalar, options, &job));
    ACLOP_TRY(aclop_open_destination(&request, &output));
    if (output.footprint.count > 0) {
        const bool one_run = is_one_small_run(inputs, count, output.target, footprints);
        compute(&job, inputs, count, output.target, one_run ? output.footprint.count : 0, options);
    }
    aclop_commit_destination(&output);
    return ACLOP_OK;
}

/* Checks are most of a small call's work, and tensors that are all alike need only one. */
static aclop_status run(const aclop_elementwise *op, aclop_form form,
                        const aclop_tensor *const *inputs, aclop_scalar scalar, aclop_tensor *out,
                        const aclop_options *options) {
    const aclop_operator *row = op->row;
    aclop_footprint footprints[ACLOP_MAX_INPUTS];
    ACLOP_TRY(aclop_check_options(&options));
    ACLOP_TRY(aclop_check_scalar(scalar, row->scalar_name));
    ACLOP_TRY(aclop_check_tensor(inputs[0], row->input_names[0], footprints));
    aclop_job job = {.dtype = inputs[0]->dtype};
    if (form == ACLOP_FORM_PLAIN || !(row->dtypes >> job.dtype & 1) ||
        !is_one_small_run(inputs, row->input_count, out, footprints)) {
        return run_in_full(op, form, inputs, footprints, scalar, out, options);
    }
    ACLOP_TRY(choose_job(op, inputs, scalar, options, &job));
    compute(&job, inputs, row->input_count, out, footprints->count, options);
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
