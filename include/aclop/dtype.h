/* Element types. */
#ifndef ACLOP_DTYPE_H
#define ACLOP_DTYPE_H

#include <aclop/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclop_dtype {
    ACLOP_BOOL, /* one byte; anything but 0 is true */
    ACLOP_U8,
    ACLOP_I8,
    ACLOP_U16,
    ACLOP_I16,
    ACLOP_U32,
    ACLOP_I32,
    ACLOP_U64,
    ACLOP_I64,
    ACLOP_F16,
    ACLOP_BF16,
    ACLOP_F32,
    ACLOP_F64
} aclop_dtype;

/* Bytes in one element, or 0 if dtype is not one of the above. */
ACLOP_API size_t aclop_dtype_size(aclop_dtype dtype);

/* The short name, such as "bf16", or "unknown". */
ACLOP_API const char *aclop_dtype_name(aclop_dtype dtype);

ACLOP_API bool aclop_dtype_is_float(aclop_dtype dtype);

/* True for i8, i16, i32, i64 and the float types. */
ACLOP_API bool aclop_dtype_is_signed(aclop_dtype dtype);

/* Takes the short names and NumPy's ("float16", "half", "bfloat16"), in any letter case.
 * Anything else is ACLOP_ERR_PARAM. */
ACLOP_API aclop_status aclop_dtype_from_name(const char *name, aclop_dtype *dtype);

/* One value to and from the bits of a 16-bit float. Narrowing rounds once, ties to even.
 * Any NaN becomes the positive quiet NaN. */
ACLOP_API uint16_t aclop_f16_from_float(float value);
ACLOP_API float aclop_f16_to_float(uint16_t bits);
ACLOP_API uint16_t aclop_bf16_from_float(float value);
ACLOP_API float aclop_bf16_to_float(uint16_t bits);

#ifdef __cplusplus
}
#endif

#endif
