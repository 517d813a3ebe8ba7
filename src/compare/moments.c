#include "compare/moments.h"

#include "compare/sum.h"
#include "platform/isa.h"

#include <math.h>

typedef struct batch_sums {
    double actual_squares, expected_squares, products;
} batch_sums;

ACLOP_INLINE batch_sums sum_batch(const void *actual, const void *expected) {
    const double squares = aclop_batch_dot(expected, expected);
    if (actual == expected) {
        return (batch_sums){squares, squares, squares};
    }
    return (batch_sums){aclop_batch_dot(actual, actual), squares,
                        aclop_batch_dot(actual, expected)};
}

/* Most batches need no cleaning, and finite sums prove it. */
ACLOP_INLINE void add(aclop_moments *moments, const void *actual, const void *expected,
                      int64_t length) {
    const bool plain =
        length == ACLOP_BATCH && moments->actual_scale == 1 && moments->expected_scale == 1;
    batch_sums sums = plain ? sum_batch(actual, expected) : (batch_sums){0};
    int64_t finite = length;
    if (!plain || !(sums.actual_squares + sums.expected_squares <= DBL_MAX)) {
        double cleaned[2][ACLOP_BATCH];
        (void)aclop_batch_clean(actual, length, moments->actual_scale, cleaned[0]);
        finite = aclop_batch_clean(expected, length, moments->expected_scale, cleaned[1]);
        sums = sum_batch(cleaned[0], cleaned[1]);
    }
    moments->actual_squares += sums.actual_squares;
    moments->expected_squares += sums.expected_squares;
    moments->products += sums.products;
    moments->finite_expected += finite;
}

ACLOP_PER_ISA(adders, (aclop_moments * sums, const void *a, const void *e, int64_t length),
              add(sums, a, e, length));

void aclop_moments_add(aclop_moments *moments, const void *actual, const void *expected,
                       int64_t length) {
    adders[aclop_isa_in_use()](moments, actual, expected, length);
}

void aclop_moments_add_range(aclop_moments *moments, const aclop_pair *pair, int64_t first,
                             int64_t end) {
    _Alignas(64) double buffers[2][ACLOP_BATCH];
    for (; first < end; first += ACLOP_BATCH) {
        const int64_t length = aclop_batch_length(first, end);
        const void *e = aclop_side_read(&pair->expected, first, length, ACLOP_F64, buffers[0]);
        const void *a = pair->actual.tensor == pair->expected.tensor
                            ? e
                            : aclop_side_read(&pair->actual, first, length, ACLOP_F64, buffers[1]);
        aclop_moments_add(moments, a, e, length);
    }
}

/* The factor that brings a tensor's squares well inside double's range. Only f64 can leave it. */
static double scale_for(double squares, const aclop_tensor *tensor) {
    if (tensor->dtype != ACLOP_F64) {
        return 1;
    }
    return squares > 0x1p800 ? 0x1p-600 : squares < 0x1p-800 ? 0x1p600 : 1;
}

static aclop_moments in_range(aclop_moments moments, const aclop_pair *pair) {
    aclop_moments scaled = {.actual_scale = scale_for(moments.actual_squares, pair->actual.tensor),
                            .expected_scale =
                                scale_for(moments.expected_squares, pair->expected.tensor)};
    if (scaled.actual_scale == 1 && scaled.expected_scale == 1) {
        return moments;
    }
    aclop_moments_add_range(&scaled, pair, 0, pair->count);
    return scaled;
}

double aclop_expected_rms(aclop_moments moments, const aclop_pair *pair) {
    moments = in_range(moments, pair);
    if (moments.finite_expected == 0) {
        return 0;
    }
    return sqrt(moments.expected_squares / (double)moments.finite_expected) /
           moments.expected_scale;
}

double aclop_cosine(aclop_moments moments, const aclop_pair *pair) {
    moments = in_range(moments, pair);
    if (moments.actual_squares == 0 || moments.expected_squares == 0) {
        return moments.actual_squares == moments.expected_squares ? 1 : 0;
    }
    /* Dividing in this order overflows nowhere, and gives exactly 1 when the sums are equal. */
    const double norm_ratio = sqrt(moments.actual_squares) / sqrt(moments.expected_squares);
    return fmax(-1, fmin(1, moments.products / moments.actual_squares * norm_ratio));
}
