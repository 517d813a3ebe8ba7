/* Addcmul, Relu-after-add, Round and GatherElements.
 *
 * The plain form allocates *result, which the caller frees. The _out form writes into a tensor
 * of the result's dtype: {0} is allocated, and an owning tensor of another shape is resized.
 * The _inplace form writes self. An output may overlap the inputs. */
#ifndef ACLOP_OPERATORS_H
#define ACLOP_OPERATORS_H

#include <aclop/options.h>
#include <aclop/scalar.h>
#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* self + tensor1 * tensor2 * value */
ACLOP_API aclop_status aclop_addcmul(const aclop_tensor *self, const aclop_tensor *tensor1,
                                     const aclop_tensor *tensor2, aclop_scalar value,
                                     aclop_tensor *result, const aclop_options *options);
ACLOP_API aclop_status aclop_addcmul_out(const aclop_tensor *self, const aclop_tensor *tensor1,
                                         const aclop_tensor *tensor2, aclop_scalar value,
                                         aclop_tensor *out, const aclop_options *options);
ACLOP_API aclop_status aclop_addcmul_inplace(aclop_tensor *self, const aclop_tensor *tensor1,
                                             const aclop_tensor *tensor2, aclop_scalar value,
                                             const aclop_options *options);

/* max(self + other * alpha, 0) */
ACLOP_API aclop_status aclop_add_relu(const aclop_tensor *self, const aclop_tensor *other,
                                      aclop_scalar alpha, aclop_tensor *result,
                                      const aclop_options *options);
ACLOP_API aclop_status aclop_add_relu_out(const aclop_tensor *self, const aclop_tensor *other,
                                          aclop_scalar alpha, aclop_tensor *out,
                                          const aclop_options *options);
ACLOP_API aclop_status aclop_add_relu_inplace(aclop_tensor *self, const aclop_tensor *other,
                                              aclop_scalar alpha, const aclop_options *options);

/* self to the nearest multiple of 10^-decimals, ties to even */
ACLOP_API aclop_status aclop_round(const aclop_tensor *self, int64_t decimals, aclop_tensor *result,
                                   const aclop_options *options);
ACLOP_API aclop_status aclop_round_out(const aclop_tensor *self, int64_t decimals,
                                       aclop_tensor *out, const aclop_options *options);
ACLOP_API aclop_status aclop_round_inplace(aclop_tensor *self, int64_t decimals,
                                           const aclop_options *options);

/* result[i][j][k] = self[i][index[i][j][k]][k], for dim 1 */
ACLOP_API aclop_status aclop_gather(const aclop_tensor *self, int64_t dim,
                                    const aclop_tensor *index, aclop_tensor *result,
                                    const aclop_options *options);
ACLOP_API aclop_status aclop_gather_out(const aclop_tensor *self, int64_t dim,
                                        const aclop_tensor *index, aclop_tensor *out,
                                        const aclop_options *options);

/* The same, with dim looked up in self->names. */
ACLOP_API aclop_status aclop_gather_named(const aclop_tensor *self, const char *dim,
                                          const aclop_tensor *index, aclop_tensor *result,
                                          const aclop_options *options);
ACLOP_API aclop_status aclop_gather_named_out(const aclop_tensor *self, const char *dim,
                                              const aclop_tensor *index, aclop_tensor *out,
                                              const aclop_options *options);

#ifdef __cplusplus
}
#endif

#endif
