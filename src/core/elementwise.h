/* One call of an elementwise operator, from checking its arguments to storing its result. */
#ifndef ACLOP_CORE_ELEMENTWISE_H
#define ACLOP_CORE_ELEMENTWISE_H

#include "core/feed.h"
#include "core/output.h"

#include <aclop/options.h>
#include <aclop/scalar.h>

/* A call's arguments, once they have passed the common checks. */
typedef struct aclop_arguments {
    const aclop_tensor *const *inputs;
    aclop_scalar scalar;
    aclop_numerics numerics;
} aclop_arguments;

typedef struct aclop_elementwise {
    int arity;
    const char *input_names[ACLOP_MAX_INPUTS];
    const char *scalar_name;
    /* Sets the job's kernel and constant for its dtype, which is the result's, or refuses the
     * call. A NULL kernel refuses the dtype. It runs in the default float environment. */
    aclop_status (*choose)(const aclop_arguments *call, aclop_job *job);
} aclop_elementwise;

/* `function` is the public one, for messages. In place, `out` is inputs[0]. */
aclop_status aclop_run_elementwise(const char *function, const aclop_elementwise *op,
                                   aclop_form form, const aclop_tensor *const *inputs,
                                   aclop_scalar scalar, aclop_tensor *out,
                                   const aclop_options *options);

#endif
