/* The table of operators, and a call of one that is held so that it can be run and checked. */
#ifndef ACLOP_CALL_H
#define ACLOP_CALL_H

#include <aclop/options.h>
#include <aclop/scalar.h>
#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ACLOP_MAX_INPUTS 3

/* An operator and its operands, which it borrows. For a chain of operators, supply your own run
 * and context. */
typedef struct aclop_call {
    /* Behaves as an operator's _out form does. */
    aclop_status (*run)(const struct aclop_call *call, aclop_tensor *out,
                        const aclop_options *options);
    const aclop_tensor *inputs[ACLOP_MAX_INPUTS];
    aclop_scalar scalar; /* value, alpha, decimals or dim */
    void *context;
} aclop_call;

ACLOP_API aclop_call aclop_addcmul_call(const aclop_tensor *self, const aclop_tensor *tensor1,
                                        const aclop_tensor *tensor2, aclop_scalar value);
ACLOP_API aclop_call aclop_add_relu_call(const aclop_tensor *self, const aclop_tensor *other,
                                         aclop_scalar alpha);
ACLOP_API aclop_call aclop_round_call(const aclop_tensor *self, int64_t decimals);
ACLOP_API aclop_call aclop_gather_call(const aclop_tensor *self, int64_t dim,
                                       const aclop_tensor *index);

typedef struct aclop_operator {
    const char *name;    /* such as "add_relu" */
    const char *summary; /* what it computes, as a line of help */
    const char *input_names[ACLOP_MAX_INPUTS];
    int input_count;
    unsigned dtypes;        /* bit d is set if the result may have dtype d */
    bool elementwise;       /* the inputs broadcast and promote; otherwise self sets the dtype */
    bool scalar_is_integer; /* a float is then ACLOP_ERR_TYPE */
    bool scalar_is_required;
    const char *scalar_name;
    int64_t scalar_default; /* unless it is required */
    aclop_status (*run)(const aclop_call *call, aclop_tensor *out, const aclop_options *options);
} aclop_operator;

/* The rows of the table, from 0. NULL past the last. */
ACLOP_API const aclop_operator *aclop_operator_at(int row);

/* The row with that name, in any letter case and with '-' for '_'. NULL if there is none. */
ACLOP_API const aclop_operator *aclop_operator_named(const char *name);

/* The row that a call runs. NULL for a caller's own run function. */
ACLOP_API const aclop_operator *aclop_operator_of(const aclop_call *call);

#ifdef __cplusplus
}
#endif

#endif
