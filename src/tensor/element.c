/* One value at a time: an element of a tensor, or a 16-bit float on its own. */
#include <aclop/element.h>

#include "base/error.h"
#include "numeric/arithmetic.h"
#include "numeric/convert.h"
#include "numeric/scalar.h"
#include "numeric/text.h"
#include "platform/float_env.h"
#include "tensor/layout.h"

static aclop_status locate(const aclop_tensor *tensor, const int64_t *coordinate, void **element) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(tensor, "tensor", &footprint));
    for (int axis = 0; axis < tensor->rank; axis++) {
        ACLOP_TRY(aclop_require(coordinate, "coordinate"));
        if (coordinate[axis] < 0 || coordinate[axis] >= tensor->shape[axis]) {
            return ACLOP_FAIL(ACLOP_ERR_INDEX, "coordinate %s is outside shape %s",
                              aclop_list_text(tensor->rank, coordinate).chars,
                              aclop_shape_text(tensor).chars);
        }
    }
    *element = aclop_address_of(tensor, coordinate);
    return ACLOP_OK;
}

static aclop_status get_float(const aclop_tensor *tensor, const int64_t *coordinate,
                              double *value) {
    void *element = NULL;
    double converted = 0; /* value may point into the tensor */
    ACLOP_TRY(aclop_require(value, "value"));
    ACLOP_TRY(locate(tensor, coordinate, &element));
    aclop_convert_one(&converted, ACLOP_F64, element, tensor->dtype);
    *value = converted;
    return ACLOP_OK;
}

static aclop_status get_int(const aclop_tensor *tensor, const int64_t *coordinate, int64_t *value) {
    void *element = NULL;
    ACLOP_TRY(aclop_require(value, "value"));
    ACLOP_TRY(locate(tensor, coordinate, &element));
    if (aclop_is_float(tensor->dtype)) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "tensor has dtype %s; read it with aclop_get_float",
                          aclop_dtype_name(tensor->dtype));
    }
    const int64_t loaded = aclop_load_integer(tensor->dtype, element, 0);
    if (tensor->dtype == ACLOP_U64 && loaded < 0) {
        return ACLOP_FAIL(ACLOP_ERR_VALUE, "tensor holds %s at %s, which does not fit i64",
                          aclop_element_text(ACLOP_U64, element).chars,
                          aclop_list_text(tensor->rank, coordinate).chars);
    }
    *value = loaded;
    return ACLOP_OK;
}

static aclop_status set(aclop_tensor *tensor, const int64_t *coordinate, aclop_scalar value) {
    void *element = NULL;
    ACLOP_TRY(aclop_check_scalar(value, "value"));
    ACLOP_TRY(locate(tensor, coordinate, &element));
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status = aclop_store_scalar(value, "value", tensor->dtype, element);
    aclop_float_env_leave(&saved);
    return status;
}

aclop_status aclop_get_float(const aclop_tensor *tensor, const int64_t *coordinate, double *value) {
    return aclop_finish(__func__, get_float(tensor, coordinate, value));
}

aclop_status aclop_get_int(const aclop_tensor *tensor, const int64_t *coordinate, int64_t *value) {
    return aclop_finish(__func__, get_int(tensor, coordinate, value));
}

aclop_status aclop_set(aclop_tensor *tensor, const int64_t *coordinate, aclop_scalar value) {
    return aclop_finish(__func__, set(tensor, coordinate, value));
}

static uint16_t narrow(float value, aclop_dtype dtype) {
    uint16_t bits = 0;
    aclop_convert_one(&bits, dtype, &value, ACLOP_F32);
    return bits;
}

static float widen(uint16_t bits, aclop_dtype dtype) {
    float value = 0;
    aclop_convert_one(&value, ACLOP_F32, &bits, dtype);
    return value;
}

uint16_t aclop_f16_from_float(float value) {
    return narrow(value, ACLOP_F16);
}

float aclop_f16_to_float(uint16_t bits) {
    return widen(bits, ACLOP_F16);
}

uint16_t aclop_bf16_from_float(float value) {
    return narrow(value, ACLOP_BF16);
}

float aclop_bf16_to_float(uint16_t bits) {
    return widen(bits, ACLOP_BF16);
}
