#include "check/kernel/poison.h"

#include "numeric/dtype.h"
#include "tensor/layout.h"

uint64_t aclop_poison_bits(aclop_dtype dtype) {
    const uint64_t bits =
        aclop_is_float(dtype) ? UINT64_C(0xFFFDEADDEADDEADD) : UINT64_C(0xA5A5A5A5A5A5A5A5);
    return bits >> (64 - 8 * aclop_size_of(dtype));
}

/* A finite number, and for bool, false. */
static uint64_t other_poison(aclop_dtype dtype) {
    return dtype == ACLOP_BOOL ? 0
                               : UINT64_C(0xDADADADADADADADA) >> (64 - 8 * aclop_size_of(dtype));
}

void aclop_poison(const aclop_tensor *out, uint8_t *exceptions) {
    const aclop_dtype dtype = out->dtype;
    const size_t size = aclop_dtype_size(dtype);
    const uint64_t usual = aclop_poison_bits(dtype);
    const uint64_t other = other_poison(dtype);
    /* The usual poison stands for any NaN, and for any true bool. */
    const uint64_t magnitude = aclop_is_float(dtype) ? aclop_sign_bit(dtype) - 1 : UINT64_MAX;
    const uint64_t last_unlike = aclop_is_float(dtype) ? aclop_infinity_bits(dtype)
                                 : dtype == ACLOP_BOOL ? 0
                                                       : UINT64_MAX;
    const int64_t count = aclop_count_of(out);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t right = aclop_load_bits(out->data, size, i);
        exceptions[i] = (uint8_t)((right == usual) | ((right & magnitude) > last_unlike));
        aclop_store_integer(dtype, out->data, i, exceptions[i] ? other : usual);
    }
}

int64_t aclop_count_poison(const aclop_tensor *out, const uint8_t *exceptions) {
    const size_t size = aclop_dtype_size(out->dtype);
    const uint64_t poison[] = {aclop_poison_bits(out->dtype), other_poison(out->dtype)};
    const int64_t count = aclop_count_of(out);
    int64_t usual = 0;
    int64_t left = 0;
    for (int64_t i = 0; i < count; i++) {
        const bool is_left = aclop_load_bits(out->data, size, i) == poison[exceptions[i]];
        left += is_left;
        usual += is_left & !exceptions[i];
    }
    /* A false that should be true may as well have been written. */
    return out->dtype == ACLOP_BOOL && usual == 0 ? 0 : left;
}
