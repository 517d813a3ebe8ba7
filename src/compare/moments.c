#include "compare/moments.h"

#include "compare/sum.h"
#include "platform/isa.h"

#include <math.h>

/* Powers of two that the values are multiplied by. */
typedef struct scales {
    double actual, expected;
} scales;

ACLOP_INLINE aclop_moments sum_batch(const void *actual, const void *expected) {
    const double squares = aclop_batch_dot(expected, expected);
    if (actual == expected) {
        return (aclop_moments){squares, squares, squares};
    }
    return (aclop_moments){aclop_batch_dot(actual, actual), squares,
                           aclop_batch_dot(actual, expected)};
}

void aclop_moments_join(aclop_moments *moments, aclop_moments later) {
    moments->actual_squares += later.actual_squares;
    moments->expected_squares += later.expected_squares;
    moments->products += later.products;
}

/* Most batches need no cleaning, and finite sums prove it. */
ACLOP_INLINE aclop_moments moments_of(const aclop_batch_inputs *in, scales by) {
    if (in->length == ACLOP_BATCH && by.actual == 1 && by.expected == 1) {
        const aclop_moments sums = sum_batch(in->actual_values, in->expected_values);
        if (sums.actual_squares + sums.expected_squares <= DBL_MAX) {
            return sums;
        }
    }
    double cleaned[2][ACLOP_BATCH];
    aclop_batch_clean(in->actual_values, in->length, by.actual, cleaned[0]);
    aclop_batch_clean(in->expected_values, in->length, by.expected, cleaned[1]);
    return sum_batch(cleaned[0], cleaned[1]);
}

ACLOP_PER_ISA(adders, (aclop_moments * sums, const aclop_batch_inputs *in, scales by),
              aclop_moments_join(sums, moments_of(in, by)));

void aclop_moments_add(aclop_moments *moments, const aclop_batch_inputs *inputs) {
    adders[aclop_isa_in_use()](moments, inputs, (scales){1, 1});
}

/* The factor that brings a tensor's squares well inside double's range. Only f64 can leave it. */
static double scale_for(double squares, const aclop_tensor *tensor) {
    if (tensor->dtype != ACLOP_F64) {
        return 1;
    }
    return squares > 0x1p800 ? 0x1p-600 : squares < 0x1p-800 ? 0x1p600 : 1;
}

static aclop_moments in_range(aclop_moments moments, const aclop_pair *pair, aclop_batch *batch) {
    const scales by = {scale_for(moments.actual_squares, pair->actual.tensor),
                       scale_for(moments.expected_squares, pair->expected.tensor)};
    if (by.actual == 1 && by.expected == 1) {
        return moments;
    }
    aclop_moments scaled = {0};
    for (int64_t first = 0; first < pair->count; first += ACLOP_BATCH) {
        (void)aclop_batch_read(batch, pair, first);
        aclop_batch_widen(batch, pair);
        adders[aclop_isa_in_use()](&scaled, &batch->inputs, by);
    }
    return scaled;
}

double aclop_cosine(aclop_moments moments, const aclop_pair *pair, aclop_batch *batch) {
    moments = in_range(moments, pair, batch);
    if (moments.actual_squares == 0 || moments.expected_squares == 0) {
        return moments.actual_squares == moments.expected_squares ? 1 : 0;
    }
    /* Dividing in this order overflows nowhere, and gives exactly 1 when the sums are equal. */
    const double norm_ratio = sqrt(moments.actual_squares) / sqrt(moments.expected_squares);
    return fmax(-1, fmin(1, moments.products / moments.actual_squares * norm_ratio));
}
