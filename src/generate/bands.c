#include "generate/bands.h"

#include "numeric/convert.h"
#include "numeric/dtype.h"

#include <math.h>

uint64_t aclop_nearest_bits(aclop_dtype dtype, double value) {
    uint64_t element;
    aclop_convert_elements(&element, dtype, &value, ACLOP_F64, 1);
    return aclop_load_bits(&element, aclop_dtype_size(dtype), 0);
}

aclop_band aclop_floats_between(aclop_dtype dtype, double low, double high, double ceiling) {
    const uint64_t first = aclop_nearest_bits(dtype, fmin(low, ceiling / 8));
    const uint64_t end = aclop_nearest_bits(dtype, fmin(high, ceiling));
    return (aclop_band){.first = first, .span = end - first, .sign = ACLOP_EITHER};
}

aclop_band aclop_integers_between(aclop_dtype dtype, uint64_t low, uint64_t high) {
    const uint64_t first = low < high ? low : high;
    const uint64_t span = high - first + (high - first < UINT64_MAX);
    return (aclop_band){first, span,
                        .sign = aclop_dtypes[dtype].is_signed ? ACLOP_EITHER : ACLOP_PLUS};
}

static uint64_t smallest_normal(aclop_dtype dtype) {
    return UINT64_C(1) << (aclop_dtypes[dtype].digits - 1);
}

aclop_band aclop_subnormals(aclop_dtype dtype) {
    return (aclop_band){1, smallest_normal(dtype) - 1, .sign = ACLOP_EITHER};
}

aclop_band aclop_infinities(aclop_dtype dtype) {
    return (aclop_band){aclop_infinity_bits(dtype), 1, .sign = ACLOP_EITHER};
}

aclop_band aclop_quiet_nan(aclop_dtype dtype) {
    return (aclop_band){.first = aclop_infinity_bits(dtype) | smallest_normal(dtype) / 2,
                        .span = 1};
}

aclop_band aclop_largest_floats(aclop_dtype dtype) {
    return (aclop_band){aclop_infinity_bits(dtype) - 4, 4, .sign = ACLOP_EITHER};
}
