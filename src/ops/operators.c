#include "ops/operators.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/integers.h"
#include "numeric/text.h"

#include <aclop/operators.h>

static aclop_status require_integer(const aclop_call *call, int row) {
    if (call->scalar.kind == ACLOP_SCALAR_INT) {
        return ACLOP_OK;
    }
    aclop_record_cause("%s is the float %s, but must be an integer",
                       aclop_operators[row].scalar_name, aclop_scalar_text(call->scalar).chars);
    return aclop_finish("aclop_call", ACLOP_ERR_TYPE);
}

static aclop_status run_addcmul(const aclop_call *call, aclop_tensor *out,
                                const aclop_options *options) {
    return aclop_addcmul_out(call->inputs[0], call->inputs[1], call->inputs[2], call->scalar, out,
                             options);
}

static aclop_status run_add_relu(const aclop_call *call, aclop_tensor *out,
                                 const aclop_options *options) {
    return aclop_add_relu_out(call->inputs[0], call->inputs[1], call->scalar, out, options);
}

static aclop_status run_round(const aclop_call *call, aclop_tensor *out,
                              const aclop_options *options) {
    ACLOP_TRY(require_integer(call, ACLOP_ROUND));
    return aclop_round_out(call->inputs[0], call->scalar.as.integer, out, options);
}

static aclop_status run_gather(const aclop_call *call, aclop_tensor *out,
                               const aclop_options *options) {
    ACLOP_TRY(require_integer(call, ACLOP_GATHER));
    return aclop_gather_out(call->inputs[0], call->scalar.as.integer, call->inputs[1], out,
                            options);
}

enum {
    FLOATS = 1 << ACLOP_F16 | 1 << ACLOP_BF16 | 1 << ACLOP_F32 | 1 << ACLOP_F64,
    WIDE_INTEGERS = 1 << ACLOP_I32 | 1 << ACLOP_I64,
    NUMBERS = FLOATS | WIDE_INTEGERS | 1 << ACLOP_U8 | 1 << ACLOP_I8 | 1 << ACLOP_I16,
    ALL = NUMBERS | 1 << ACLOP_BOOL | 1 << ACLOP_U16 | 1 << ACLOP_U32 | 1 << ACLOP_U64
};

const aclop_operator aclop_operators[] = {
    [ACLOP_ADDCMUL] = {"addcmul", "Compute self + tensor1 * tensor2 * value", .elementwise = true,
                       .dtypes = NUMBERS, .input_count = 3,
                       .input_names = {"self", "tensor1", "tensor2"}, .scalar_name = "value",
                       .scalar_default = 1, .run = run_addcmul},
    [ACLOP_ADD_RELU] = {"add_relu", "Compute max(self + other * alpha, 0)", .elementwise = true,
                        .dtypes = NUMBERS, .input_count = 2, .input_names = {"self", "other"},
                        .scalar_name = "alpha", .scalar_default = 1, .run = run_add_relu},
    [ACLOP_ROUND] = {"round", "Round to a number of decimals, ties to even", .elementwise = true,
                     .dtypes = FLOATS | WIDE_INTEGERS, .input_count = 1, .input_names = {"self"},
                     .scalar_name = "decimals", .scalar_is_integer = true, .run = run_round},
    [ACLOP_GATHER] = {"gather", "Pick elements of self along one dimension", .dtypes = ALL,
                      .input_count = 2, .input_names = {"self", "index"}, .scalar_name = "dim",
                      .scalar_is_integer = true, .scalar_is_required = true, .run = run_gather},
};

const aclop_operator *aclop_operator_at(int row) {
    return row >= 0 && row < ACLOP_COUNT_OF(aclop_operators) ? &aclop_operators[row] : NULL;
}

const aclop_operator *aclop_operator_named(const char *name) {
    for (int row = 0; name && aclop_operator_at(row); row++) {
        if (aclop_same_word(name, aclop_operators[row].name)) {
            return &aclop_operators[row];
        }
    }
    return NULL;
}

const aclop_operator *aclop_operator_of(const aclop_call *call) {
    for (int row = 0; call && aclop_operator_at(row); row++) {
        if (call->run == aclop_operators[row].run) {
            return &aclop_operators[row];
        }
    }
    return NULL;
}

aclop_call aclop_addcmul_call(const aclop_tensor *self, const aclop_tensor *tensor1,
                              const aclop_tensor *tensor2, aclop_scalar value) {
    return (aclop_call){.run = run_addcmul, .inputs = {self, tensor1, tensor2}, .scalar = value};
}

aclop_call aclop_add_relu_call(const aclop_tensor *self, const aclop_tensor *other,
                               aclop_scalar alpha) {
    return (aclop_call){.run = run_add_relu, .inputs = {self, other}, .scalar = alpha};
}

aclop_call aclop_round_call(const aclop_tensor *self, int64_t decimals) {
    return (aclop_call){.run = run_round, .inputs = {self}, .scalar = aclop_int(decimals)};
}

aclop_call aclop_gather_call(const aclop_tensor *self, int64_t dim, const aclop_tensor *index) {
    return (aclop_call){.run = run_gather, .inputs = {self, index}, .scalar = aclop_int(dim)};
}
