/* One call of an elementwise operator, from checking its arguments to storing its result. */
#ifndef ACLOP_CALL_ELEMENTWISE_H
#define ACLOP_CALL_ELEMENTWISE_H

#include "call/destination.h"
#include "call/profile.h"
#include "iterate/feed.h"

#include <aclop/options.h>
#include <aclop/scalar.h>

/* A call's arguments, once they have passed the common checks. */
typedef struct aclop_arguments {
    const aclop_tensor *const *inputs;
    aclop_scalar scalar;
    const aclop_profile *profile;
    const aclop_operator *row;
} aclop_arguments;

typedef struct aclop_elementwise {
    const aclop_operator *row;
    /* Sets the job's kernel and constant for its dtype, which is the result's, or refuses the
     * call. It sees only the row's dtypes, and runs in the default float environment. */
    aclop_status (*choose)(const aclop_arguments *call, aclop_job *job);
} aclop_elementwise;

/* Chooses for an operator whose scalar is a factor: `floats` holds its kernels by recipe, and then
 * by dtype, and `integers` by dtype alone. */
aclop_status aclop_choose_by_method(const aclop_arguments *call, const aclop_method *method,
                                    const aclop_kernel *const *floats, const aclop_kernel *integers,
                                    aclop_job *job);

/* `function` is the public one, for messages. In place, `out` is inputs[0]. */
aclop_status aclop_run_elementwise(const char *function, const aclop_elementwise *op,
                                   aclop_form form, const aclop_tensor *const *inputs,
                                   aclop_scalar scalar, aclop_tensor *out,
                                   const aclop_options *options);

#endif
