/* The public calls that copy and convert tensors. */
#include "base/error.h"
#include "call/destination.h"
#include "iterate/copy.h"
#include "platform/float_env.h"
#include "tensor/broadcast.h"

static aclop_status copy_as_requested(aclop_request request, const aclop_tensor *source,
                                      const aclop_footprint *footprint) {
    request.input_count = 1;
    request.inputs = &source;
    request.footprints = footprint;
    request.elementwise = true;
    aclop_destination output;
    ACLOP_TRY(aclop_open_destination(&request, &output));
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    aclop_copy_elements(source, output.target);
    aclop_float_env_leave(&saved);
    aclop_commit_destination(&output);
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
