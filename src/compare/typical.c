#include "compare/typical.h"

#include "base/bits.h"
#include "base/integers.h"

#include <math.h>

enum { SAMPLE = 255 };

/* The first magnitude in [first, end) that is finite and not 0, or else 0. */
static double first_magnitude(const aclop_side *side, int64_t first, int64_t end) {
    double buffer[ACLOP_BATCH];
    for (int64_t most = 1; first < end; first += most, most = aclop_min(4 * most, ACLOP_BATCH)) {
        const int64_t length = aclop_min(most, end - first);
        const void *values = aclop_side_read(side, first, length, ACLOP_F64, buffer);
        for (int64_t i = 0; i < length; i++) {
            const double size = fabs(aclop_load_f64(values, i));
            if (size > 0 && size <= DBL_MAX) {
                return size;
            }
        }
    }
    return 0;
}

/* The lower median, one bit at a time. qsort may allocate. */
static uint64_t median(const uint64_t *keys, int count) {
    uint64_t found = 0;
    for (uint64_t bit = UINT64_C(1) << 62; bit != 0; bit >>= 1) {
        int below = 0;
        for (int i = 0; i < count; i++) {
            below += keys[i] < (found | bit);
        }
        found |= 2 * below < count ? bit : 0;
    }
    return found;
}

double aclop_typical_magnitude(const aclop_pair *pair) {
    const int64_t stretch = (pair->count - 1) / SAMPLE + 1;
    uint64_t sizes[SAMPLE];
    int count = 0;
    for (int64_t first = 0; first < pair->count; first += stretch) {
        const int64_t length = aclop_min(stretch, pair->count - first);
        /* Each stretch is entered somewhere else, or the sample could be one column. */
        const uint64_t hash = (uint64_t)first * UINT64_C(0x9E3779B97F4A7C15) >> 24;
        const int64_t entry = first + (int64_t)(hash % (uint64_t)length);
        double size = first_magnitude(&pair->expected, entry, first + length);
        size = size > 0 ? size : first_magnitude(&pair->expected, first, entry);
        if (size > 0) {
            sizes[count++] = aclop_f64_bits(size);
        }
    }
    return aclop_f64_of_bits(median(sizes, count));
}
