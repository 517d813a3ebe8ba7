/* Finding which numerics recipes reproduce a device's output. */
#ifndef ACLOP_DIAGNOSE_H
#define ACLOP_DIAGNOSE_H

#include <aclop/options.h>
#include <aclop/scalar.h>
#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An operator and its operands, held so that it can be run under each recipe. It borrows the
 * tensors. To diagnose a chain of operators, supply your own run and context. */
typedef struct aclop_call {
    /* Behaves as an operator's _out form does. */
    aclop_status (*run)(const struct aclop_call *call, aclop_tensor *out,
                        const aclop_options *options);
    const aclop_tensor *inputs[3];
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

#define ACLOP_RECIPE_COUNT 4

/* The arrays are indexed by aclop_numerics. */
typedef struct aclop_diagnosis {
    bool exact[ACLOP_RECIPE_COUNT];
    int64_t different[ACLOP_RECIPE_COUNT]; /* elements; -1 if the recipe refuses the operands */
    char recipes[48];                      /* the exact ones, such as "fused, torch", or "none" */
} aclop_diagnosis;

/* Runs the call under every recipe and compares each result with actual under ACLOP_RULE_EXACT.
 * Operands that every recipe refuses are an error. Of the options, only threads is used. */
ACLOP_API aclop_status aclop_diagnose(const aclop_call *call, const aclop_tensor *actual,
                                      aclop_diagnosis *diagnosis, const aclop_options *options);

#ifdef __cplusplus
}
#endif

#endif
