#include "core/dtype.h"

#include "core/error.h"
#include "platform/ascii.h"

enum { SPELLINGS = 3 };

/* The short name, then NumPy's. Its "float" and "int" are left out: C and PyTorch read them
 * differently. */
static const char *const names[ACLOP_DTYPE_COUNT][SPELLINGS] = {
    [ACLOP_BOOL] = {"bool", "bool_"},           [ACLOP_U8] = {"u8", "uint8", "ubyte"},
    [ACLOP_I8] = {"i8", "int8", "byte"},        [ACLOP_U16] = {"u16", "uint16", "ushort"},
    [ACLOP_I16] = {"i16", "int16", "short"},    [ACLOP_U32] = {"u32", "uint32", "uintc"},
    [ACLOP_I32] = {"i32", "int32", "intc"},     [ACLOP_U64] = {"u64", "uint64", "ulonglong"},
    [ACLOP_I64] = {"i64", "int64", "longlong"}, [ACLOP_F16] = {"f16", "float16", "half"},
    [ACLOP_BF16] = {"bf16", "bfloat16"},        [ACLOP_F32] = {"f32", "float32", "single"},
    [ACLOP_F64] = {"f64", "float64", "double"},
};

size_t aclop_dtype_size(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) ? (size_t)aclop_size_of(dtype) : 0;
}

const char *aclop_dtype_name(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) ? names[dtype][0] : "unknown";
}

bool aclop_dtype_is_float(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) && aclop_is_float(dtype);
}

bool aclop_dtype_is_signed(aclop_dtype dtype) {
    return dtype == ACLOP_I8 || dtype == ACLOP_I16 || dtype == ACLOP_I32 || dtype == ACLOP_I64 ||
           aclop_dtype_is_float(dtype);
}

uint64_t aclop_highest(aclop_dtype dtype) {
    if (dtype == ACLOP_BOOL) {
        return 1;
    }
    return UINT64_MAX >> (64 - 8 * aclop_size_of(dtype) + aclop_dtype_is_signed(dtype));
}

int64_t aclop_lowest(aclop_dtype dtype) {
    return aclop_dtype_is_signed(dtype) ? -(int64_t)aclop_highest(dtype) - 1 : 0;
}

static aclop_status find_dtype(const char *name, aclop_dtype *dtype) {
    ACLOP_TRY(aclop_require(name, "name"));
    ACLOP_TRY(aclop_require(dtype, "dtype"));
    for (int candidate = 0; candidate < ACLOP_DTYPE_COUNT; candidate++) {
        for (int i = 0; i < SPELLINGS && names[candidate][i]; i++) {
            if (aclop_same_word(name, names[candidate][i])) {
                *dtype = (aclop_dtype)candidate;
                return ACLOP_OK;
            }
        }
    }
    return ACLOP_FAIL(ACLOP_ERR_PARAM,
                      "\"%.100s\" is not a dtype; use bool, u8, i8, u16, i16, u32, i32, u64, i64, "
                      "f16, bf16, f32 or f64",
                      name);
}

aclop_status aclop_dtype_from_name(const char *name, aclop_dtype *dtype) {
    return aclop_finish(__func__, find_dtype(name, dtype));
}
