/* The loops have no branches, so that they vectorise; conditions are joined with & and |. */
#include "compare/batch.h"

#include "base/integers.h"
#include "compare/marks.h"
#include "iterate/cursor.h"
#include "numeric/arithmetic.h"
#include "numeric/convert.h"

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

static bool is_marked(const aclop_pair *pair, int64_t first, int64_t length) {
    uint64_t any = 0;
    for (int64_t at = first; pair->marks && at < first + length; at += 64) {
        any |= pair->marks[at / 64];
    }
    return any != 0;
}

bool aclop_batch_read(aclop_batch *batch, const aclop_pair *pair, int64_t first) {
    const aclop_dtype own = pair->actual.tensor->dtype;
    const aclop_dtype dtype = own == ACLOP_BOOL ? ACLOP_U8 : own; /* makes every true byte 1 */
    const int64_t length = aclop_batch_length(first, pair->count);
    aclop_batch_inputs *in = &batch->inputs;
    in->first = first;
    in->length = length;
    in->actual_bits = aclop_side_read(&pair->actual, first, length, dtype, batch->buffers[0]);
    in->expected_bits = aclop_side_read(&pair->expected, first, length, dtype, batch->buffers[1]);
    return own == pair->expected.tensor->dtype && !is_marked(pair, first, length) &&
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

/* One element's keys, and a word that is not 0 if its bits differ. */
typedef struct errors {
    uint64_t absolute, relative, ulps, differs;
} errors;

ACLOP_INLINE errors integer_errors(double e, uint64_t error) {
    const double relative = (double)error / fabs(e);
    return (errors){error, aclop_only_if(error != 0, aclop_f64_bits(relative)), error, error};
}

/* Where a value is not finite, neither is the absolute error, and the rest mean nothing. */
ACLOP_INLINE errors finite_errors(double a, double e, uint64_t ulps, aclop_limits limits) {
    const uint64_t absolute = aclop_f64_bits(fabs(a - e));
    const double relative = fabs(a - e) / (fabs(e) + limits.relative_floor);
    /* The nearest subnormal can be far off in relative terms, and must not fail the mean. */
    const bool counts = (absolute != 0) & ((ulps != 0) | (relative <= limits.mean_relative));
    return (errors){absolute, aclop_only_if(counts, aclop_f64_bits(relative)),
                    ulps | aclop_only_if(fabs(e) >= limits.overflow, UINT64_MAX),
                    ulps | (aclop_f64_bits(a) ^ aclop_f64_bits(e)) >> 63 /* -0 and +0 */};
}

/* A pair with a NaN or an infinity in it has no error at all, or an infinite one. */
ACLOP_INLINE errors float_errors(double a, double e, uint64_t ulps, aclop_limits limits) {
    const errors x = finite_errors(a, e, ulps, limits);
    const bool finite = (fabs(a) <= DBL_MAX) & (fabs(e) <= DBL_MAX);
    const bool matches = (ulps == 0) | ((a != a) & (e != e));
    const uint64_t keep = aclop_only_if(finite, UINT64_MAX);
    const uint64_t unmatched = aclop_only_if(!matches, ~keep);
    const uint64_t infinite = unmatched & aclop_f64_bits(INFINITY);
    return (errors){(x.absolute & keep) | infinite, (x.relative & keep) | infinite,
                    (x.ulps & keep) | unmatched, (x.differs & keep) | unmatched};
}

enum values { INTEGERS, FINITE_FLOATS, ANY_FLOATS };

/* It is all one loop so that the rest of the work hides behind the division. */
ACLOP_INLINE void measure_errors(aclop_batch *batch, enum values values, aclop_limits limits) {
    const aclop_batch_inputs in = batch->inputs;
    uint64_t absolute = 0;
    uint64_t relative = 0;
    uint64_t ulps = 0;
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
        absolute = aclop_larger(absolute, x.absolute);
        relative = aclop_larger(relative, x.relative);
        ulps = aclop_larger(ulps, x.ulps);
        different += x.differs != 0;
    }
    batch->largest[ACLOP_BY_ABSOLUTE] = absolute;
    batch->largest[ACLOP_BY_RELATIVE] = relative;
    batch->largest[ACLOP_BY_ULPS] = ulps;
    batch->different = different;
}

/* torch.isclose rounds every step to the tensors' dtype, which lets a little more pass. */
ACLOP_INLINE bool beyond_tolerance(double error, double size, aclop_limits limits,
                                   aclop_dtype working) {
    if (working == ACLOP_F64) {
        return error > limits.atol + limits.rtol * size;
    }
    const float scaled = aclop_round_to_f32(working, (float)limits.rtol * (float)size);
    const float allowed = aclop_round_to_f32(working, (float)limits.atol) + scaled;
    const float rounded = aclop_round_to_f32(working, (float)error);
    return (rounded > aclop_round_to_f32(working, allowed)) | (rounded > FLT_MAX);
}

/* The nearest value to the expected one breaks no limit, since no kernel could do better. */
ACLOP_INLINE bool fails(const aclop_batch *batch, int64_t i, bool floats, aclop_limits limits,
                        aclop_dtype working) {
    const uint64_t key = batch->keys[ACLOP_BY_ABSOLUTE][i];
    const uint64_t ulps = batch->keys[ACLOP_BY_ULPS][i];
    const double a = aclop_load_f64(batch->inputs.actual_values, i);
    const double e = aclop_load_f64(batch->inputs.expected_values, i);
    const double error = floats ? aclop_f64_of_bits(key) : (double)key;
    const bool unmatched = (ulps == UINT64_MAX) & (error > DBL_MAX);
    const bool intolerable = beyond_tolerance(error, fabs(e), limits, working);
    const bool beyond = intolerable | (ulps > limits.ulps) |
                        (aclop_load_f64(batch->keys[ACLOP_BY_RELATIVE], i) > limits.relative);
    const uint64_t signs = (aclop_f64_bits(a) ^ aclop_f64_bits(e)) & limits.sign_of_zero;
    return unmatched | ((ulps != 0) & beyond) | ((a == 0) & (signs != 0));
}

ACLOP_INLINE void mark_in(aclop_batch *batch, bool floats, aclop_limits limits,
                          aclop_dtype working) {
    for (int64_t base = 0; base < batch->inputs.length; base += 64) {
        const int64_t length = aclop_min(64, batch->inputs.length - base);
        uint64_t word = 0;
        for (int64_t bit = 0; bit < length; bit++) {
            word |= aclop_only_if(fails(batch, base + bit, floats, limits, working),
                                  aclop_mark_at[bit]);
        }
        batch->marks[base / 64] = word;
    }
}

ACLOP_INLINE void mark(aclop_batch *batch, const aclop_pair *pair, bool floats) {
    const aclop_limits limits = pair->limits;
    memset(batch->marks, 0, sizeof batch->marks);
    if (pair->marks) {
        memcpy(batch->marks, pair->marks + batch->inputs.first / 64,
               (size_t)(batch->inputs.length + 63) / 64 * sizeof *pair->marks);
    } else if (!floats) {
        mark_in(batch, false, limits, ACLOP_F64);
    } else if (limits.working == ACLOP_F16) {
        mark_in(batch, true, limits, ACLOP_F16);
    } else if (limits.working == ACLOP_BF16) {
        mark_in(batch, true, limits, ACLOP_BF16);
    } else if (limits.working == ACLOP_F32) {
        mark_in(batch, true, limits, ACLOP_F32);
    } else {
        mark_in(batch, true, limits, ACLOP_F64);
    }
}

ACLOP_INLINE void measure(aclop_batch *batch, const aclop_pair *pair) {
    const aclop_dtype dtype = pair->actual.tensor->dtype;
    measure_ulps(batch, dtype);
    if (aclop_is_float(dtype)) {
        measure_errors(batch, FINITE_FLOATS, pair->limits);
        if (batch->largest[ACLOP_BY_ABSOLUTE] >= aclop_f64_bits(INFINITY)) {
            measure_ulps(batch, dtype);
            measure_errors(batch, ANY_FLOATS, pair->limits);
        }
    } else {
        measure_errors(batch, INTEGERS, pair->limits);
    }
    mark(batch, pair, aclop_is_float(dtype));
}

ACLOP_PER_ISA(measurers, (aclop_batch * batch, const aclop_pair *pair), measure(batch, pair));

void aclop_batch_measure(aclop_batch *batch, const aclop_pair *pair) {
    aclop_batch_widen(batch, pair);
    measurers[aclop_isa_in_use()](batch, pair);
}
