/* Seeded test inputs that are the same bits on every platform. */
#ifndef ACLOP_GENERATE_H
#define ACLOP_GENERATE_H

#include <aclop/call.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL and {0} both mean the defaults. */
typedef struct aclop_generator {
    uint64_t seed;
    /* Values are uniform in [low, high). Both 0: [-1, 1) for floats, [-100, 100) for signed
     * integers, [0, 100) for unsigned ones and [0, 2) for bool. */
    aclop_scalar low, high;
    /* Replaces one element in eight, or more in a small tensor, whatever the range: with ties,
     * signed zeros, subnormals, the largest finite values, infinities and NaN, or for integers
     * with the limits, 0, 1, -1 and decimal ties. */
    bool edges;
    const aclop_options *options; /* for its threads and pool, which change no value; or NULL */
} aclop_generator;

/* An owning, row-major tensor. A range that holds no value of the dtype, or that goes beyond the
 * dtype's, is ACLOP_ERR_VALUE. */
ACLOP_API aclop_status aclop_generate(aclop_dtype dtype, int rank, const int64_t *shape,
                                      const aclop_generator *generator, aclop_tensor *result);

/* An i32 or i64 index that every recipe accepts for gathering from self along dim. It has self's
 * shape, but for `length` along dim. */
ACLOP_API aclop_status aclop_generate_index(const aclop_tensor *self, int64_t dim, int64_t length,
                                            aclop_dtype dtype, uint64_t seed, aclop_tensor *result);

/* The call that aclop_generate_inputs is to make operands for. */
typedef struct aclop_input_request {
    const char *op;    /* "addcmul", "add_relu", "round" or "gather" */
    aclop_dtype dtype; /* of every operand but gather's index */
    int rank;
    const int64_t *shape; /* of every operand */
    aclop_scalar scalar;  /* value, alpha, decimals or dim */
    uint64_t seed;
    /* Adds NaN, infinities, results that overflow, and negative indices if the options allow them.
     * Without it, the operands and their results are finite. */
    bool edges;
    aclop_dtype index_dtype; /* ACLOP_I32 or ACLOP_I64; 0 means ACLOP_I64 */
} aclop_input_request;

/* Operands that reveal a kernel's faults: ties, subnormals, integers that float32 cannot hold and
 * so on. No two are alike, and no step before the last overflows the dtype, so every correct kernel
 * passes on them. inputs[i] becomes an owning, row-major tensor, or {0} past the operator's last
 * operand. A call that the operator would refuse under these options is refused in its words. */
ACLOP_API aclop_status aclop_generate_inputs(const aclop_input_request *request,
                                             aclop_tensor inputs[ACLOP_MAX_INPUTS],
                                             const aclop_options *options);

#ifdef __cplusplus
}
#endif

#endif
