/* What every operator can be told besides its operands. */
#ifndef ACLOP_OPTIONS_H
#define ACLOP_OPTIONS_H

#include <aclop/status.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where each operator rounds. Hardware and frameworks differ in this, and so in the last bits. */
typedef enum aclop_numerics {
    ACLOP_REFERENCE = 0, /* float32 or float64 throughout, rounded to the dtype at the end */
    ACLOP_STEPWISE,      /* every step rounded to the dtype, as in NumPy */
    ACLOP_FUSED,         /* a fused multiply-add */
    ACLOP_TORCH          /* PyTorch 2.13 on an x86 CPU with AVX2 */
} aclop_numerics;

#define ACLOP_RECIPE_COUNT 4

/* A chip to stand in for. It picks the arithmetic, so the recipe must be left at its default. */
typedef enum aclop_device {
    ACLOP_NO_DEVICE = 0,
    ACLOP_ASCEND_910,
    ACLOP_ASCEND_910B, /* also sold as A2 and A3 */
    ACLOP_ASCEND_950
} aclop_device;

#define ACLOP_DEVICE_COUNT 4 /* with ACLOP_NO_DEVICE */

typedef struct aclop_pool aclop_pool;

/* NULL and {0} both mean the defaults. */
typedef struct aclop_options {
    aclop_numerics numerics;
    int threads; /* at most this many; 0 and 1 mean the calling thread only */
    void (*warn)(const char *message, void *context); /* runs on the calling thread */
    void *warn_context;
    aclop_device device;
    bool saturate;    /* rounding to f16 or bf16 makes infinity the largest value, and NaN +0 */
    aclop_pool *pool; /* with one, `threads` is 0 for all of it, or a cap */
} aclop_options;

/* "reference", "stepwise", "fused", "torch" or "unknown". */
ACLOP_API const char *aclop_numerics_name(aclop_numerics numerics);

/* "none", "ascend910", "ascend910b", "ascend950" or "unknown". */
ACLOP_API const char *aclop_device_name(aclop_device device);

/* Takes those names and "910", "910b", "a2", "a3" and "950", in any letter case. Anything else is
 * ACLOP_ERR_PARAM. */
ACLOP_API aclop_status aclop_device_from_name(const char *name, aclop_device *device);

#ifdef __cplusplus
}
#endif

#endif
