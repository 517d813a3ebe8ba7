/* Finding which numerics recipes reproduce a device's output. */
#ifndef ACLOP_DIAGNOSE_H
#define ACLOP_DIAGNOSE_H

#include <aclop/call.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The arrays are indexed by aclop_numerics. */
typedef struct aclop_diagnosis {
    bool exact[ACLOP_RECIPE_COUNT];
    int64_t different[ACLOP_RECIPE_COUNT]; /* elements; -1 if the recipe refuses the operands */
    char recipes[48];                      /* the exact ones, such as "fused, torch", or "none" */
    /* Indexed by aclop_device: whether it reproduces actual, with the caller's `saturate`. */
    bool exact_devices[ACLOP_DEVICE_COUNT];
} aclop_diagnosis;

/* Runs the call under every recipe and device, and compares each result with actual bit for bit.
 * Operands that every recipe refuses are an error. The options' recipe and device are ignored.
 * Another dtype than the result's is ACLOP_ERR_TYPE. */
ACLOP_API aclop_status aclop_diagnose(const aclop_call *call, const aclop_tensor *actual,
                                      aclop_diagnosis *diagnosis, const aclop_options *options);

#ifdef __cplusplus
}
#endif

#endif
