#include "numeric/dtype.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/integers.h"

enum { ALIASES = 4 };

/* NumPy's, PyTorch's and the vendor's names. "float" is f32, as in C and PyTorch. "int" and "long"
 * are left out: C, NumPy and PyTorch read them differently. */
static const char *const aliases[ACLOP_DTYPE_COUNT][ALIASES] = {
    [ACLOP_BOOL] = {"bool_"},
    [ACLOP_U8] = {"uint8", "ubyte"},
    [ACLOP_I8] = {"int8", "byte"},
    [ACLOP_U16] = {"uint16", "ushort"},
    [ACLOP_I16] = {"int16", "short"},
    [ACLOP_U32] = {"uint32", "uintc"},
    [ACLOP_I32] = {"int32", "intc"},
    [ACLOP_U64] = {"uint64", "ulonglong"},
    [ACLOP_I64] = {"int64", "longlong"},
    [ACLOP_F16] = {"float16", "half", "fp16"},
    [ACLOP_BF16] = {"bfloat16"},
    [ACLOP_F32] = {"float32", "single", "fp32", "float"},
    [ACLOP_F64] = {"float64", "double", "fp64"},
};

size_t aclop_dtype_size(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) ? (size_t)aclop_size_of(dtype) : 0;
}

const char *aclop_dtype_name(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) ? aclop_dtypes[dtype].name : "unknown";
}

bool aclop_dtype_is_float(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) && aclop_is_float(dtype);
}

bool aclop_dtype_is_signed(aclop_dtype dtype) {
    return aclop_is_dtype(dtype) && aclop_dtypes[dtype].is_signed;
}

/* As in "torch.float16" and "DT_FLOAT16". */
static const char *without_prefix(const char *name) {
    static const char *const prefixes[] = {"torch.", "np.", "numpy.", "dt_", "acl_"};
    for (int i = 0; i < ACLOP_COUNT_OF(prefixes); i++) {
        const char *rest = aclop_after_prefix(name, prefixes[i]);
        if (rest) {
            return rest;
        }
    }
    return name;
}

static bool is_named(int dtype, const char *name) {
    bool named = aclop_same_word(name, aclop_dtypes[dtype].name);
    for (int i = 0; i < ALIASES && aliases[dtype][i]; i++) {
        named |= aclop_same_word(name, aliases[dtype][i]);
    }
    return named;
}

static aclop_status find_dtype(const char *name, aclop_dtype *dtype) {
    ACLOP_TRY(aclop_require(name, "name"));
    ACLOP_TRY(aclop_require(dtype, "dtype"));
    for (int candidate = 0; candidate < ACLOP_DTYPE_COUNT; candidate++) {
        if (is_named(candidate, without_prefix(name))) {
            *dtype = (aclop_dtype)candidate;
            return ACLOP_OK;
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
