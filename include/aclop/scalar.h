/* A number that remembers whether it was an integer, as a Python scalar does. */
#ifndef ACLOP_SCALAR_H
#define ACLOP_SCALAR_H

#include <aclop/export.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclop_scalar_kind { ACLOP_SCALAR_INT = 0, ACLOP_SCALAR_FLOAT } aclop_scalar_kind;

typedef struct aclop_scalar {
    aclop_scalar_kind kind;
    union {
        int64_t integer;
        double real;
    } as;
} aclop_scalar;

ACLOP_API aclop_scalar aclop_float(double value);
ACLOP_API aclop_scalar aclop_int(int64_t value);

#ifdef __cplusplus
}
#endif

#endif
