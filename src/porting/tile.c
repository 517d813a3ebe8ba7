/* The loops have no branches, so that they vectorise; conditions are joined with & and |. */
#include "porting/tile.h"

#include "core/reader.h"
#include "platform/isa.h"
#include "porting/bits.h"

#include <math.h>

static const uint64_t bucket_starts[ACLOP_ULP_BUCKETS] = {0, 1, 2, 4, 16, 256, 65536};

uint64_t aclop_ulp_bucket_start(int bucket) {
    return bucket >= 0 && bucket < ACLOP_ULP_BUCKETS ? bucket_starts[bucket] : ACLOP_INFINITE_ULPS;
}

bool aclop_tile_read(aclop_tile *tile, const aclop_pair *pair, int64_t first, int64_t length) {
    /* Any byte but 0 is true, and conversion makes each of those 1. */
    const aclop_dtype dtype = pair->actual->dtype == ACLOP_BOOL ? ACLOP_U8 : pair->actual->dtype;
    aclop_tile_inputs *in = &tile->inputs;
    in->first = first;
    in->length = length;
    in->actual_bits = aclop_read_elements(pair->actual, first, length, dtype, tile->buffers[0]);
    in->expected_bits = aclop_read_elements(pair->expected, first, length, dtype, tile->buffers[1]);
    return pair->actual->dtype == pair->expected->dtype &&
           memcmp(in->actual_bits, in->expected_bits, (size_t)length * aclop_dtype_size(dtype)) ==
               0;
}

void aclop_tile_widen(aclop_tile *tile, const aclop_pair *pair) {
    aclop_tile_inputs *in = &tile->inputs;
    in->actual_values =
        aclop_read_elements(pair->actual, in->first, in->length, ACLOP_F64, tile->buffers[2]);
    in->expected_values =
        aclop_read_elements(pair->expected, in->first, in->length, ACLOP_F64, tile->buffers[3]);
}

ACLOP_INLINE uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

ACLOP_INLINE uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

ACLOP_INLINE void measure_integers(aclop_tile *tile, size_t size, uint64_t sign) {
    const aclop_tile_inputs in = tile->inputs;
    int64_t different = 0;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const uint64_t error = distance(aclop_load_bits(in.actual_bits, size, i) ^ sign,
                                        aclop_load_bits(in.expected_bits, size, i) ^ sign);
        const double relative = (double)error / fabs(aclop_load_f64(in.expected_values, i));
        tile->keys[ACLOP_BY_ABSOLUTE][i] = error;
        tile->keys[ACLOP_BY_RELATIVE][i] = error ? aclop_f64_bits(relative) : 0;
        tile->keys[ACLOP_BY_ULPS][i] = error;
        tile->keys[ACLOP_BY_FAILURE][i] = error;
        different += error != 0;
    }
    tile->different = different;
}

ACLOP_INLINE void measure_floats(aclop_tile *tile, size_t size, aclop_limits limits) {
    const aclop_tile_inputs in = tile->inputs;
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    const uint64_t infinity = aclop_f64_bits(INFINITY);
    const uint64_t bits_that_count = limits.same_bits ? UINT64_MAX : 0;
    int64_t different = 0;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const uint64_t a_bits = aclop_load_bits(in.actual_bits, size, i);
        const uint64_t e_bits = aclop_load_bits(in.expected_bits, size, i);
        const double a = aclop_load_f64(in.actual_values, i);
        const double e = aclop_load_f64(in.expected_values, i);
        const double absolute = fabs(a - e);
        const double relative = absolute / (fabs(e) + limits.relative_floor);
        const uint64_t ulps =
            distance(aclop_float_ordinal(a_bits, sign), aclop_float_ordinal(e_bits, sign));
        const bool breaks = (absolute > limits.atol + limits.rtol * fabs(e)) |
                            (relative > limits.relative) | (ulps > limits.ulps) |
                            (((a_bits ^ e_bits) & bits_that_count) != 0);
        const uint64_t absolute_key = aclop_f64_bits(absolute);
        const uint64_t relative_key = absolute_key ? aclop_f64_bits(relative) : 0;

        /* A pair with a NaN or an infinity in it has no error at all, or an infinite one. */
        const bool finite = (fabs(a) <= DBL_MAX) & (fabs(e) <= DBL_MAX);
        const bool matches = (a == e) | ((a != a) & (e != e));
        const uint64_t unmatched = matches ? 0 : UINT64_MAX;
        tile->keys[ACLOP_BY_ABSOLUTE][i] = finite ? absolute_key : unmatched & infinity;
        tile->keys[ACLOP_BY_RELATIVE][i] = finite ? relative_key : unmatched & infinity;
        tile->keys[ACLOP_BY_ULPS][i] = finite ? ulps : unmatched;
        const uint64_t failure_key = breaks ? absolute_key + 1 : 0; /* -0 fails `exact` by 0 */
        tile->keys[ACLOP_BY_FAILURE][i] = finite ? failure_key : unmatched;
        different += (finite ? a_bits ^ e_bits : unmatched) != 0;
    }
    tile->different = different;
}

ACLOP_INLINE void find_largest(aclop_tile *tile) {
    uint64_t absolute = 0;
    uint64_t relative = 0;
    uint64_t ulps = 0;
    uint64_t failure = 0;
    int64_t failed = 0;
    for (int64_t i = 0; i < tile->inputs.length; i++) {
        absolute = larger(absolute, tile->keys[ACLOP_BY_ABSOLUTE][i]);
        relative = larger(relative, tile->keys[ACLOP_BY_RELATIVE][i]);
        ulps = larger(ulps, tile->keys[ACLOP_BY_ULPS][i]);
        failure = larger(failure, tile->keys[ACLOP_BY_FAILURE][i]);
        failed += tile->keys[ACLOP_BY_FAILURE][i] != 0;
    }
    tile->largest[ACLOP_BY_ABSOLUTE] = absolute;
    tile->largest[ACLOP_BY_RELATIVE] = relative;
    tile->largest[ACLOP_BY_ULPS] = ulps;
    tile->largest[ACLOP_BY_FAILURE] = failure;
    tile->failed = failed;
}

ACLOP_INLINE int64_t count_at_least(const aclop_tile *tile, aclop_ranking ranking, uint64_t key) {
    int64_t count = 0;
    if (tile->largest[ranking] >= key) {
        for (int64_t i = 0; i < tile->inputs.length; i++) {
            count += tile->keys[ranking][i] >= key;
        }
    }
    return count;
}

ACLOP_INLINE double sum_finite_relative(const aclop_tile *tile) {
    double terms[ACLOP_TILE];
    for (int64_t i = 0; i < tile->inputs.length; i++) {
        const double relative = aclop_load_f64(tile->keys[ACLOP_BY_RELATIVE], i);
        terms[i] = relative <= DBL_MAX ? relative : 0;
    }
    return aclop_tile_sum(terms, tile->inputs.length);
}

ACLOP_INLINE void measure(aclop_tile *tile, aclop_dtype dtype, const aclop_limits *limits) {
    const uint64_t sign = aclop_sign_bit(dtype);
    switch (dtype) {
    case ACLOP_F16:
    case ACLOP_BF16: measure_floats(tile, 2, *limits); break;
    case ACLOP_F32: measure_floats(tile, 4, *limits); break;
    case ACLOP_F64: measure_floats(tile, 8, *limits); break;
    case ACLOP_U16:
    case ACLOP_I16: measure_integers(tile, 2, sign); break;
    case ACLOP_U32:
    case ACLOP_I32: measure_integers(tile, 4, sign); break;
    case ACLOP_U64:
    case ACLOP_I64: measure_integers(tile, 8, sign); break;
    default: measure_integers(tile, 1, sign); break;
    }
    find_largest(tile);
    for (int bucket = 1; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        tile->at_least[bucket] = count_at_least(tile, ACLOP_BY_ULPS, bucket_starts[bucket]);
    }
    tile->infinitely_relative = count_at_least(tile, ACLOP_BY_RELATIVE, aclop_f64_bits(INFINITY));
    tile->relative_sum = sum_finite_relative(tile);
}

ACLOP_PER_ISA(measurers, (aclop_tile * tile, aclop_dtype dtype, const aclop_limits *limits),
              measure(tile, dtype, limits));

void aclop_tile_measure(aclop_tile *tile, aclop_dtype dtype, const aclop_limits *limits) {
    measurers[aclop_isa_in_use()](tile, dtype, limits);
}
