/* The loops have no branches, so that they vectorise; conditions are joined with & and |. */
#include "compare/batch.h"

#include "compare/sum.h"
#include "iterate/cursor.h"
#include "numeric/convert.h"
#include "numeric/dtype.h"
#include "platform/isa.h"

#include <math.h>

static const uint64_t bucket_starts[ACLOP_ULP_BUCKETS] = {0, 1, 2, 4, 16, 256, 65536};

uint64_t aclop_ulp_bucket_start(int bucket) {
    return bucket >= 0 && bucket < ACLOP_ULP_BUCKETS ? bucket_starts[bucket] : ACLOP_INFINITE_ULPS;
}

const void *aclop_side_read(const aclop_side *side, int64_t first, int64_t length,
                            aclop_dtype dtype, void *buffer) {
    const aclop_tensor *tensor = side->tensor;
    if (!side->contiguous) {
        return aclop_read_elements(tensor, first, length, dtype, buffer);
    }
    const int64_t size = aclop_size_of(tensor->dtype);
    const char *elements = (const char *)tensor->data + first * size;
    if (dtype == tensor->dtype) {
        return elements;
    }
    aclop_convert_elements(buffer, dtype, elements, tensor->dtype, length);
    return buffer;
}

bool aclop_batch_read(aclop_batch *batch, const aclop_pair *pair, int64_t first, int64_t length) {
    const aclop_dtype own = pair->actual.tensor->dtype;
    const aclop_dtype dtype = own == ACLOP_BOOL ? ACLOP_U8 : own; /* makes every true byte 1 */
    aclop_batch_inputs *in = &batch->inputs;
    in->first = first;
    in->length = length;
    in->actual_bits = aclop_side_read(&pair->actual, first, length, dtype, batch->buffers[0]);
    in->expected_bits = aclop_side_read(&pair->expected, first, length, dtype, batch->buffers[1]);
    return own == pair->expected.tensor->dtype &&
           memcmp(in->actual_bits, in->expected_bits, (size_t)(length * aclop_size_of(dtype))) == 0;
}

void aclop_batch_widen(aclop_batch *batch, const aclop_pair *pair) {
    aclop_batch_inputs *in = &batch->inputs;
    in->actual_values =
        aclop_side_read(&pair->actual, in->first, in->length, ACLOP_F64, batch->buffers[2]);
    in->expected_values =
        aclop_side_read(&pair->expected, in->first, in->length, ACLOP_F64, batch->buffers[3]);
}

/* Defines measure_ulps_NAME. Each width has its own, since narrow lanes are several times faster.
 * Flipping the sign bit, or for a negative float negating, puts the bits in the values' order. */
#define MEASURE_ULPS(name, Bits)                                                                   \
    ACLOP_INLINE Bits ordinal_##name(Bits bits, Bits sign, Bits float_sign) {                      \
        return (Bits)(bits & float_sign ? 0U - bits : bits ^ sign);                                \
    }                                                                                              \
    ACLOP_INLINE void measure_ulps_##name(aclop_batch *batch, Bits sign, Bits float_sign) {        \
        const aclop_batch_inputs in = batch->inputs;                                               \
        ACLOP_INDEPENDENT                                                                          \
        for (int64_t i = 0; i < in.length; i++) {                                                  \
            const Bits a = ordinal_##name(aclop_load_##name(in.actual_bits, i), sign, float_sign); \
            const Bits e =                                                                         \
                ordinal_##name(aclop_load_##name(in.expected_bits, i), sign, float_sign);          \
            batch->keys[ACLOP_BY_ULPS][i] = (Bits)((a > e ? a : e) - (a > e ? e : a));             \
        }                                                                                          \
    }

MEASURE_ULPS(u8, uint8_t)
MEASURE_ULPS(u16, uint16_t)
MEASURE_ULPS(u32, uint32_t)
MEASURE_ULPS(u64, uint64_t)

ACLOP_INLINE void measure_ulps(aclop_batch *batch, aclop_dtype dtype) {
    const uint64_t sign = aclop_sign_bit(dtype);
    const uint64_t float_sign = aclop_is_float(dtype) ? sign : 0;
    switch (aclop_size_of(dtype)) {
    case 1: measure_ulps_u8(batch, (uint8_t)sign, 0); break;
    case 2: measure_ulps_u16(batch, (uint16_t)sign, (uint16_t)float_sign); break;
    case 4: measure_ulps_u32(batch, (uint32_t)sign, (uint32_t)float_sign); break;
    default: measure_ulps_u64(batch, sign, float_sign); break;
    }
}

/* With `condition ? value : 0`, GCC branches round the reductions and does not vectorise. */
ACLOP_INLINE uint64_t only_if(bool condition, uint64_t value) {
    return value & (0 - (uint64_t)condition);
}

/* One element's keys, and a word that is not 0 if its bits differ. */
typedef struct errors {
    uint64_t absolute, relative, ulps, failure, differs;
} errors;

ACLOP_INLINE errors integer_errors(double e, uint64_t error) {
    const double relative = (double)error / fabs(e);
    return (errors){error, only_if(error != 0, aclop_f64_bits(relative)), error, error, error};
}

/* Where a value is not finite, neither is the absolute error, and the rest mean nothing. */
ACLOP_INLINE errors finite_errors(double a, double e, uint64_t ulps, aclop_limits limits) {
    const double absolute = fabs(a - e);
    const double relative = absolute / (fabs(e) + limits.relative_floor);
    const uint64_t differs = ulps | (aclop_f64_bits(a) ^ aclop_f64_bits(e)) >> 63; /* -0 and +0 */
    const bool fails = (absolute > limits.atol + limits.rtol * fabs(e)) |
                       (relative > limits.relative) | (ulps > limits.ulps) |
                       (differs > limits.difference);
    const uint64_t key = aclop_f64_bits(absolute);
    /* The failure's key is one more, because -0 fails `exact` with an error of 0. */
    return (errors){key, only_if(key != 0, aclop_f64_bits(relative)), ulps, only_if(fails, key + 1),
                    differs};
}

/* A pair with a NaN or an infinity in it has no error at all, or an infinite one. */
ACLOP_INLINE errors float_errors(double a, double e, uint64_t ulps, aclop_limits limits) {
    const errors x = finite_errors(a, e, ulps, limits);
    const bool finite = (fabs(a) <= DBL_MAX) & (fabs(e) <= DBL_MAX);
    const bool matches = (a == e) | ((a != a) & (e != e));
    const uint64_t keep = only_if(finite, UINT64_MAX);
    const uint64_t unmatched = only_if(!matches, ~keep);
    const uint64_t infinite = unmatched & aclop_f64_bits(INFINITY);
    return (errors){(x.absolute & keep) | infinite, (x.relative & keep) | infinite,
                    (x.ulps & keep) | unmatched, (x.failure & keep) | unmatched,
                    (x.differs & keep) | unmatched};
}

ACLOP_INLINE uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

enum values { INTEGERS, FINITE_FLOATS, ANY_FLOATS };

/* It is all one loop so that the rest of the work hides behind the division. */
ACLOP_INLINE void measure_errors(aclop_batch *batch, enum values values, aclop_limits limits) {
    const aclop_batch_inputs in = batch->inputs;
    uint64_t absolute = 0;
    uint64_t relative = 0;
    uint64_t ulps = 0;
    uint64_t failure = 0;
    int64_t failed = 0;
    int64_t different = 0;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const double a = aclop_load_f64(in.actual_values, i);
        const double e = aclop_load_f64(in.expected_values, i);
        const uint64_t steps = batch->keys[ACLOP_BY_ULPS][i];
        const errors x = values == INTEGERS        ? integer_errors(e, steps)
                         : values == FINITE_FLOATS ? finite_errors(a, e, steps, limits)
                                                   : float_errors(a, e, steps, limits);
        batch->keys[ACLOP_BY_ABSOLUTE][i] = x.absolute;
        batch->keys[ACLOP_BY_RELATIVE][i] = x.relative;
        batch->keys[ACLOP_BY_ULPS][i] = x.ulps;
        batch->keys[ACLOP_BY_FAILURE][i] = x.failure;
        absolute = larger(absolute, x.absolute);
        relative = larger(relative, x.relative);
        ulps = larger(ulps, x.ulps);
        failure = larger(failure, x.failure);
        failed += x.failure != 0;
        different += x.differs != 0;
    }
    batch->largest[ACLOP_BY_ABSOLUTE] = absolute;
    batch->largest[ACLOP_BY_RELATIVE] = relative;
    batch->largest[ACLOP_BY_ULPS] = ulps;
    batch->largest[ACLOP_BY_FAILURE] = failure;
    batch->failed = failed;
    batch->different = different;
}

ACLOP_INLINE int64_t count_at_least(const aclop_batch *batch, aclop_ranking ranking, uint64_t key) {
    int64_t count = 0;
    if (batch->largest[ranking] >= key) {
        for (int64_t i = 0; i < batch->inputs.length; i++) {
            count += batch->keys[ranking][i] >= key;
        }
    }
    return count;
}

ACLOP_INLINE double sum_finite_relative(const aclop_batch *batch) {
    const uint64_t *keys = batch->keys[ACLOP_BY_RELATIVE];
    if (batch->inputs.length == ACLOP_BATCH && batch->infinitely_relative == 0) {
        return aclop_batch_sum(keys);
    }
    double cleaned[ACLOP_BATCH];
    (void)aclop_batch_clean(keys, batch->inputs.length, 1, cleaned);
    return aclop_batch_sum(cleaned);
}

ACLOP_INLINE void measure(aclop_batch *batch, aclop_dtype dtype, const aclop_limits *limits) {
    const uint64_t infinity = aclop_f64_bits(INFINITY);
    measure_ulps(batch, dtype);
    if (aclop_is_float(dtype)) {
        measure_errors(batch, FINITE_FLOATS, *limits);
        if (batch->largest[ACLOP_BY_ABSOLUTE] >= infinity) {
            measure_errors(batch, ANY_FLOATS, *limits);
        }
    } else {
        measure_errors(batch, INTEGERS, *limits);
    }
    for (int bucket = 1; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        batch->at_least[bucket] = count_at_least(batch, ACLOP_BY_ULPS, bucket_starts[bucket]);
    }
    batch->infinitely_relative = count_at_least(batch, ACLOP_BY_RELATIVE, infinity);
    batch->relative_sum = sum_finite_relative(batch);
}

ACLOP_PER_ISA(measurers, (aclop_batch * batch, aclop_dtype dtype, const aclop_limits *limits),
              measure(batch, dtype, limits));

void aclop_batch_measure(aclop_batch *batch, aclop_dtype dtype, const aclop_limits *limits) {
    measurers[aclop_isa_in_use()](batch, dtype, limits);
}
