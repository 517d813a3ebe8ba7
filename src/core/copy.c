#include "core/copy.h"

#include "core/broadcast.h"
#include "core/convert.h"
#include "core/driver.h"
#include "core/error.h"
#include "core/formula.h"
#include "core/output.h"
#include "platform/float_env.h"

/* The driver does the moving and converting, so a copy's kernel only passes bits on. */
ACLOP_INTEGER_FORMULA(same_bits, s)
ACLOP_KERNEL(copy_1_byte, ACLOP_U8, 1, .integer = same_bits);
ACLOP_KERNEL(copy_2_bytes, ACLOP_U16, 1, .integer = same_bits);
ACLOP_KERNEL(copy_4_bytes, ACLOP_U32, 1, .integer = same_bits);
ACLOP_KERNEL(copy_8_bytes, ACLOP_U64, 1, .integer = same_bits);

void aclop_copy_elements(const aclop_tensor *source, const aclop_tensor *destination) {
    static const aclop_kernel by_size[] = {
        [1] = copy_1_byte, [2] = copy_2_bytes, [4] = copy_4_bytes, [8] = copy_8_bytes};
    const int64_t count = aclop_count_of(destination);
    if (count == 0) {
        return;
    }
    if (!aclop_is_large(count, aclop_size_of(source->dtype) + aclop_size_of(destination->dtype)) &&
        count == aclop_count_of(source) && source->data != destination->data &&
        aclop_tensor_is_contiguous(source) && aclop_tensor_is_contiguous(destination)) {
        aclop_convert_elements(destination->data, destination->dtype, source->data, source->dtype,
                               count);
    } else {
        const aclop_job job = {.kernel = by_size[aclop_size_of(destination->dtype)],
                               .dtype = destination->dtype};
        aclop_drive(&job, (const aclop_tensor *[]){destination, source}, 2, 1);
    }
}

static aclop_status copy_as_requested(aclop_request request, const aclop_tensor *source,
                                      const aclop_footprint *footprint) {
    request.input_count = 1;
    request.inputs = &source;
    request.footprints = footprint;
    request.elementwise = true;
    aclop_output output;
    ACLOP_TRY(aclop_open_output(&request, &output));
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    aclop_copy_elements(source, output.target);
    aclop_float_env_leave(&saved);
    aclop_commit_output(&output);
    return ACLOP_OK;
}

/* A NULL dtype keeps the source's. */
static aclop_status convert(const aclop_tensor *source, const aclop_dtype *dtype,
                            aclop_tensor *result) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(source, "source", &footprint));
    const aclop_request request = {.form = ACLOP_FORM_PLAIN,
                                   .out = result,
                                   .argument = "result",
                                   .dtype = dtype ? *dtype : source->dtype,
                                   .rank = source->rank,
                                   .shape = source->shape};
    ACLOP_TRY(copy_as_requested(request, source, &footprint));
    memcpy(result->names, source->names, sizeof result->names);
    return ACLOP_OK;
}

static aclop_status copy(const aclop_tensor *source, aclop_tensor *destination) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(destination, "destination", &footprint));
    ACLOP_TRY(aclop_check_tensor(source, "source", &footprint));
    ACLOP_TRY(aclop_check_broadcasts_to(source, "source", destination));
    const aclop_request request = {.form = ACLOP_FORM_INPLACE,
                                   .out = destination,
                                   .argument = "destination",
                                   .dtype = destination->dtype,
                                   .rank = destination->rank,
                                   .shape = destination->shape};
    return copy_as_requested(request, source, &footprint);
}

aclop_status aclop_clone(const aclop_tensor *source, aclop_tensor *result) {
    return aclop_finish(__func__, convert(source, NULL, result));
}

aclop_status aclop_convert(const aclop_tensor *source, aclop_dtype dtype, aclop_tensor *result) {
    return aclop_finish(__func__, convert(source, &dtype, result));
}

aclop_status aclop_copy(const aclop_tensor *source, aclop_tensor *destination) {
    return aclop_finish(__func__, copy(source, destination));
}
