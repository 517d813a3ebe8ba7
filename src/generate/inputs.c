#include "generate/inputs.h"

#include "base/error.h"
#include "call/options.h"
#include "generate/palette.h"
#include "generate/random.h"
#include "numeric/dtype.h"
#include "platform/float_env.h"
#include "tensor/layout.h"
#include "tensor/storage.h"

/* Runs the operator on single zeros, since it knows best which dtypes and scalars it takes. */
static aclop_status try_operator(const aclop_operator *op, const aclop_input_request *request,
                                 aclop_options options) {
    uint64_t zero = 0;
    uint64_t result;
    const int64_t ones[ACLOP_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    aclop_tensor operand;
    ACLOP_TRY(aclop_tensor_wrap(&zero, request->dtype, request->rank, ones, NULL, &operand));
    aclop_tensor index = operand;
    aclop_tensor out = operand;
    index.dtype = request->index_dtype == ACLOP_BOOL ? ACLOP_I64 : request->index_dtype;
    out.data = &result;
    options.warn = NULL;
    const aclop_call call = {.run = op->run,
                             .inputs = {&operand, op->elementwise ? &operand : &index, &operand},
                             .scalar = request->scalar};
    return op->run(&call, &out, &options);
}

aclop_status aclop_check_request(const aclop_input_request *request, const aclop_options *options) {
    aclop_tensor self;
    int64_t count;
    ACLOP_TRY(aclop_require(request->op, "op"));
    const aclop_operator *op = aclop_operator_named(request->op);
    if (!op) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "op is \"%.40s\", not addcmul, add_relu, round or gather", request->op);
    }
    ACLOP_TRY(aclop_describe(request->dtype, request->rank, request->shape, &self, &count));
    if (!(op->dtypes >> request->dtype & 1)) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "dtype is %s, which %s does not take",
                          aclop_dtype_name(request->dtype), op->name);
    }
    return try_operator(op, request, *options);
}

static bool repeats_an_earlier(const aclop_tensor *inputs, int operand, int64_t count) {
    const aclop_tensor *latest = &inputs[operand];
    bool repeats = false;
    for (int i = 0; i < operand && count > 0; i++) {
        repeats |=
            inputs[i].dtype == latest->dtype &&
            !memcmp(inputs[i].data, latest->data, (size_t)(count * aclop_size_of(latest->dtype)));
    }
    return repeats;
}

/* A tiny operand may repeat another by chance, and is then drawn again. That may be hopeless, as
 * when the scalar leaves room for one value only. */
static aclop_status generate_operand(const aclop_input_request *request, int operand,
                                     aclop_tensor *inputs, const aclop_options *options) {
    enum { MOST_DRAWS = 64, MOST_ELEMENTS_TO_REDRAW = 64 };
    aclop_palette palette;
    aclop_tensor *tensor = &inputs[operand];
    aclop_mix_palette(request, options, operand, &palette);
    ACLOP_TRY(aclop_tensor_allocate(palette.dtype, request->rank, request->shape, tensor));
    const int64_t count = aclop_count_of(tensor);
    int draws = count <= MOST_ELEMENTS_TO_REDRAW ? MOST_DRAWS : 1;
    do {
        aclop_fill(tensor->data, tensor->dtype, 0, count, aclop_sequence_of(&palette), options);
        palette.state = aclop_random(palette.state, 0);
    } while (--draws > 0 && repeats_an_earlier(inputs, operand, count));
    return ACLOP_OK;
}

static aclop_status generate_inputs(const aclop_input_request *request, aclop_tensor *inputs,
                                    const aclop_options *options) {
    aclop_tensor made[ACLOP_MAX_INPUTS] = {{0}};
    ACLOP_TRY(aclop_require(request, "request"));
    ACLOP_TRY(aclop_require(inputs, "inputs"));
    ACLOP_TRY(aclop_check_options(&options));
    ACLOP_TRY(aclop_check_request(request, options));
    for (int i = 0; i < aclop_operator_named(request->op)->input_count; i++) {
        const aclop_status status = generate_operand(request, i, made, options);
        if (status != ACLOP_OK) {
            while (i > 0) {
                aclop_tensor_free(&made[--i]);
            }
            return status;
        }
    }
    memcpy(inputs, made, sizeof made);
    return ACLOP_OK;
}

aclop_status aclop_generate_inputs(const aclop_input_request *request,
                                   aclop_tensor inputs[ACLOP_MAX_INPUTS],
                                   const aclop_options *options) {
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status = generate_inputs(request, inputs, options);
    aclop_float_env_leave(&saved);
    return aclop_finish(__func__, status);
}
