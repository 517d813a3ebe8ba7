/* Seeded test inputs that are the same bits on every platform. */
#ifndef ACLOP_GENERATE_H
#define ACLOP_GENERATE_H

#include <aclop/scalar.h>
#include <aclop/tensor.h>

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
} aclop_generator;

/* An owning, row-major tensor. A range that holds no value of the dtype, or that goes beyond the
 * dtype's, is ACLOP_ERR_VALUE. */
ACLOP_API aclop_status aclop_generate(aclop_dtype dtype, int rank, const int64_t *shape,
                                      const aclop_generator *generator, aclop_tensor *result);

/* An i32 or i64 index that every recipe accepts for gathering from self along dim. It has self's
 * shape, but for `length` along dim. */
ACLOP_API aclop_status aclop_generate_index(const aclop_tensor *self, int64_t dim, int64_t length,
                                            aclop_dtype dtype, uint64_t seed, aclop_tensor *result);

#ifdef __cplusplus
}
#endif

#endif
