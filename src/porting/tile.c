/* The loops have no branches, so that they vectorise; conditions are joined with & and |. */
#include "porting/tile.h"

#include "core/convert.h"
#include "core/reader.h"
#include "platform/isa.h"
#include "porting/bits.h"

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

bool aclop_tile_read(aclop_tile *tile, const aclop_pair *pair, int64_t first, int64_t length) {
    const aclop_dtype own = pair->actual.tensor->dtype;
    const aclop_dtype dtype = own == ACLOP_BOOL ? ACLOP_U8 : own; /* makes every true byte 1 */
    aclop_tile_inputs *in = &tile->inputs;
    in->first = first;
    in->length = length;
    in->actual_bits = aclop_side_read(&pair->actual, first, length, dtype, tile->buffers[0]);
    in->expected_bits = aclop_side_read(&pair->expected, first, length, dtype, tile->buffers[1]);
    return own == pair->expected.tensor->dtype &&
           memcmp(in->actual_bits, in->expected_bits, (size_t)(length * aclop_size_of(dtype))) == 0;
}

void aclop_tile_widen(aclop_tile *tile, const aclop_pair *pair) {
    aclop_tile_inputs *in = &tile->inputs;
    in->actual_values =
        aclop_side_read(&pair->actual, in->first, in->length, ACLOP_F64, tile->buffers[2]);
    in->expected_values =
        aclop_side_read(&pair->expected, in->first, in->length, ACLOP_F64, tile->buffers[3]);
}

ACLOP_INLINE uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

ACLOP_INLINE void measure_ulps_of_size(aclop_tile *tile, size_t size, aclop_numbering numbering) {
    const aclop_tile_inputs in = tile->inputs;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const uint64_t a = aclop_ordinal(aclop_load_bits(in.actual_bits, size, i), numbering);
        const uint64_t e = aclop_ordinal(aclop_load_bits(in.expected_bits, size, i), numbering);
        tile->keys[ACLOP_BY_ULPS][i] = a > e ? a - e : e - a;
    }
}

ACLOP_INLINE void measure_ulps(aclop_tile *tile, aclop_dtype dtype) {
    const aclop_numbering numbering = aclop_numbering_of(dtype);
    switch (aclop_size_of(dtype)) {
    case 1: measure_ulps_of_size(tile, 1, numbering); break;
    case 2: measure_ulps_of_size(tile, 2, numbering); break;
    case 4: measure_ulps_of_size(tile, 4, numbering); break;
    default: measure_ulps_of_size(tile, 8, numbering); break;
    }
}

ACLOP_INLINE void measure_integers(aclop_tile *tile) {
    const aclop_tile_inputs in = tile->inputs;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const uint64_t error = tile->keys[ACLOP_BY_ULPS][i];
        const double relative = (double)error / fabs(aclop_load_f64(in.expected_values, i));
        tile->keys[ACLOP_BY_ABSOLUTE][i] = error;
        tile->keys[ACLOP_BY_RELATIVE][i] = error ? aclop_f64_bits(relative) : 0;
        tile->keys[ACLOP_BY_FAILURE][i] = error;
        tile->differs[i] = error;
    }
}

/* Takes every value to be finite. Where one is not, the absolute error is not either. */
ACLOP_INLINE void measure_floats(aclop_tile *tile, aclop_limits limits) {
    const aclop_tile_inputs in = tile->inputs;
    const uint64_t allowed_difference = limits.same_bits ? 0 : UINT64_MAX;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const double a = aclop_load_f64(in.actual_values, i);
        const double e = aclop_load_f64(in.expected_values, i);
        const double absolute = fabs(a - e);
        const double relative = absolute / (fabs(e) + limits.relative_floor);
        const uint64_t ulps = tile->keys[ACLOP_BY_ULPS][i];
        const uint64_t differs = ulps | (aclop_f64_bits(a) ^ aclop_f64_bits(e)) >> 63; /* -0, +0 */
        const bool fails = (absolute > limits.atol + limits.rtol * fabs(e)) |
                           (relative > limits.relative) | (ulps > limits.ulps) |
                           (differs > allowed_difference);
        const uint64_t key = aclop_f64_bits(absolute);
        tile->keys[ACLOP_BY_ABSOLUTE][i] = key;
        tile->keys[ACLOP_BY_RELATIVE][i] = key ? aclop_f64_bits(relative) : 0;
        tile->keys[ACLOP_BY_FAILURE][i] = fails ? key + 1 : 0; /* -0 fails `exact` by 0 */
        tile->differs[i] = differs;
    }
}

/* A pair with a NaN or an infinity in it has no error at all, or an infinite one. */
ACLOP_INLINE void correct_non_finite(aclop_tile *tile) {
    const aclop_tile_inputs in = tile->inputs;
    ACLOP_INDEPENDENT
    for (int64_t i = 0; i < in.length; i++) {
        const double a = aclop_load_f64(in.actual_values, i);
        const double e = aclop_load_f64(in.expected_values, i);
        const bool finite = (fabs(a) <= DBL_MAX) & (fabs(e) <= DBL_MAX);
        const bool matches = (a == e) | ((a != a) & (e != e));
        const uint64_t keep = finite ? UINT64_MAX : 0;
        const uint64_t ulps = matches ? 0 : ~keep;
        const uint64_t error = ulps & aclop_f64_bits(INFINITY);
        tile->keys[ACLOP_BY_ABSOLUTE][i] = (tile->keys[ACLOP_BY_ABSOLUTE][i] & keep) | error;
        tile->keys[ACLOP_BY_RELATIVE][i] = (tile->keys[ACLOP_BY_RELATIVE][i] & keep) | error;
        tile->keys[ACLOP_BY_ULPS][i] = (tile->keys[ACLOP_BY_ULPS][i] & keep) | ulps;
        tile->keys[ACLOP_BY_FAILURE][i] = (tile->keys[ACLOP_BY_FAILURE][i] & keep) | ulps;
        tile->differs[i] = (tile->differs[i] & keep) | ulps;
    }
}

ACLOP_INLINE void summarise(aclop_tile *tile) {
    uint64_t absolute = 0;
    uint64_t relative = 0;
    uint64_t ulps = 0;
    uint64_t failure = 0;
    int64_t failed = 0;
    int64_t different = 0;
    for (int64_t i = 0; i < tile->inputs.length; i++) {
        absolute = larger(absolute, tile->keys[ACLOP_BY_ABSOLUTE][i]);
        relative = larger(relative, tile->keys[ACLOP_BY_RELATIVE][i]);
        ulps = larger(ulps, tile->keys[ACLOP_BY_ULPS][i]);
        failure = larger(failure, tile->keys[ACLOP_BY_FAILURE][i]);
        failed += tile->keys[ACLOP_BY_FAILURE][i] != 0;
        different += tile->differs[i] != 0;
    }
    tile->largest[ACLOP_BY_ABSOLUTE] = absolute;
    tile->largest[ACLOP_BY_RELATIVE] = relative;
    tile->largest[ACLOP_BY_ULPS] = ulps;
    tile->largest[ACLOP_BY_FAILURE] = failure;
    tile->failed = failed;
    tile->different = different;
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
    const uint64_t infinity = aclop_f64_bits(INFINITY);
    measure_ulps(tile, dtype);
    if (aclop_is_float(dtype)) {
        measure_floats(tile, *limits);
    } else {
        measure_integers(tile);
    }
    summarise(tile);
    if (aclop_is_float(dtype) && tile->largest[ACLOP_BY_ABSOLUTE] >= infinity) {
        correct_non_finite(tile);
        summarise(tile);
    }
    for (int bucket = 1; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        tile->at_least[bucket] = count_at_least(tile, ACLOP_BY_ULPS, bucket_starts[bucket]);
    }
    tile->infinitely_relative = count_at_least(tile, ACLOP_BY_RELATIVE, infinity);
    tile->relative_sum = sum_finite_relative(tile);
}

ACLOP_PER_ISA(measurers, (aclop_tile * tile, aclop_dtype dtype, const aclop_limits *limits),
              measure(tile, dtype, limits));

void aclop_tile_measure(aclop_tile *tile, aclop_dtype dtype, const aclop_limits *limits) {
    measurers[aclop_isa_in_use()](tile, dtype, limits);
}
