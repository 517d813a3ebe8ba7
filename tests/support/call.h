/* One call of an operator: predicted by the oracle, made, and then checked byte for byte. */
#ifndef TESTS_CALL_H
#define TESTS_CALL_H

#include <aclop/aclop.h>

#include "support/scene.h"

enum { MAX_INPUTS = 3 };

typedef enum call_form { PLAIN, OUT, INPLACE } call_form;

/* Bit s stands for status s. A call with several faults may report any of them. */
typedef unsigned status_set;

typedef struct operator_model operator_model;
struct plan;

typedef struct call {
    const operator_model *model;
    call_form form;
    aclop_tensor inputs[MAX_INPUTS];
    aclop_scalar scalar; /* value, alpha, decimals or dim */
    aclop_tensor out;
    aclop_options options;
    scene memory;
} call;

/* The pointers that the library is given, so that a test can put NULL in their place. */
typedef struct arguments {
    aclop_tensor *inputs[MAX_INPUTS];
    aclop_scalar scalar;
    aclop_tensor *out;
    const aclop_options *options;
} arguments;

/* What is the same for all elements of an elementwise call. */
typedef struct formula_context {
    aclop_dtype dtype;
    aclop_numerics numerics;
    aclop_device device;
    bool saturate;
    double real;     /* the scalar, for a float dtype */
    int64_t integer; /* the scalar, for an integer dtype */
} formula_context;

/* What the tests know of an operator. */
struct operator_model {
    const char *name;
    int input_count;
    const char *input_names[MAX_INPUTS];
    unsigned dtypes; /* bit d is set if the result may have dtype d */
    aclop_status (*invoke)(call_form form, const arguments *given);
    aclop_scalar (*draw_scalar)(random_source *random, aclop_dtype dtype, bool wild);

    /* An elementwise operator has these two. The formula returns false for ACLOP_ERR_VALUE. */
    status_set (*prepare)(aclop_scalar scalar, formula_context *context);
    bool (*formula)(const formula_context *context, const uint64_t *inputs, uint64_t *result);

    /* Any other has these three, and no _inplace form. */
    status_set (*describe)(const call *made, aclop_tensor *result);
    status_set (*compute)(const call *made, const aclop_tensor *result);
    void (*stage_inputs)(call *made, const struct plan *wanted, random_source *random);
};

typedef struct prediction {
    status_set allowed;
    aclop_tensor result;                  /* has data if ACLOP_OK is allowed */
    aclop_tensor inputs[MAX_INPUTS], out; /* the descriptors before the call */
} prediction;

status_set just(aclop_status status);

/* False for options that are ACLOP_ERR_PARAM. */
bool are_valid_options(const aclop_options *options);

/* ACLOP_ERR_TYPE if the device has no such dtype at all. */
status_set device_faults(const aclop_options *options, aclop_dtype dtype);

/* Any fault rules out ACLOP_OK. */
status_set with_faults(status_set allowed, status_set faults);

/* Gives the result's dtype and shape, as far as the faults that it returns permit. */
status_set describe_result(const call *made, aclop_tensor *result);

/* The statuses that a written tensor's strides allow: ACLOP_OK, ACLOP_ERR_OVERLAP or either. */
status_set writable_statuses(const aclop_tensor *tensor);

/* The tensor that receives the result. */
const aclop_tensor *written(const call *made);

arguments arguments_of(call *made);
aclop_status invoke(call *made);

/* Must precede the call. */
prediction predict(call *made);

/* Checks the status, the message, the descriptors and the scene, and prints what is wrong. Then it
 * frees the call and the prediction. */
bool conclude(call *made, const prediction *expected, aclop_status status);

/* Frees the scene and whatever `out` owns. */
void call_free(call *made);

/* Predicts, invokes and concludes. Adds 1 to *successes, if given, for ACLOP_OK. */
bool check_call(call *made, int *successes);

#endif
