/* The order of the sum depends only on the element count. The row-major sequence is cut into at
 * most MAX_PARTS parts; within a part, element i goes to lane i mod LANES; then the lanes are
 * added in order, and then the parts. So vectors and threads both leave the bits alone. */
#include "ops/silent_check/norm.h"

#include "iterate/cursor.h"
#include "iterate/parallel.h"
#include "numeric/arithmetic.h"
#include "numeric/dtype.h"
#include "tensor/layout.h"

#include "platform/f16_group.h"
#include "platform/memory.h"

#include <stdlib.h>

enum {
    LANES = ACLOP_F16_GROUP,
    LEAST_PART = 1 << 18,
    MAX_PARTS = 64,
    SMALL_BUFFER = 8 << 10, /* bytes */
    LARGE_BUFFER = ACLOP_CORE_CACHE / 2
};

typedef struct summation {
    const aclop_tensor *tensor;
    int64_t count;
    int64_t part_length;
    bool is_strided;
    double parts[MAX_PARTS];
} summation;

ACLOP_INLINE void add_squares(aclop_isa_level isa, aclop_dtype dtype, const char *elements,
                              int64_t count, double *lanes) {
    const int64_t group_bytes = LANES * aclop_size_of(dtype);
    double sums[LANES];
    memcpy(sums, lanes, sizeof sums);
    for (; count > 0; count -= LANES, elements += group_bytes) {
        float widened[LANES];
        aclop_prefetch(elements, ACLOP_PREFETCH_AHEAD, group_bytes);
        if (dtype == ACLOP_F16) {
            aclop_widen_f16_group(isa, widened, elements);
        }
        for (int i = 0; i < LANES; i++) {
            const double x = dtype == ACLOP_F64   ? aclop_load_f64(elements, i)
                             : dtype == ACLOP_F32 ? aclop_load_f32(elements, i)
                             : dtype == ACLOP_F16 ? widened[i]
                                                  : aclop_widen_bf16(aclop_load_u16(elements, i));
            /* Below f64 the square is exact, so fusing changes nothing. */
            const bool fuse = dtype != ACLOP_F64 && aclop_has_rint_and_fma(isa);
            sums[i] = fuse ? fma(x, x, sums[i]) : sums[i] + x * x;
        }
    }
    memcpy(lanes, sums, sizeof sums);
}

ACLOP_INLINE void add_squares_of_any(aclop_isa_level isa, aclop_dtype dtype, const char *elements,
                                     int64_t count, double *lanes) {
    switch (dtype) {
    case ACLOP_F16: add_squares(isa, ACLOP_F16, elements, count, lanes); break;
    case ACLOP_BF16: add_squares(isa, ACLOP_BF16, elements, count, lanes); break;
    case ACLOP_F32: add_squares(isa, ACLOP_F32, elements, count, lanes); break;
    default: add_squares(isa, ACLOP_F64, elements, count, lanes); break;
    }
}

ACLOP_PER_ISA(accumulate, (aclop_dtype dtype, const char *elements, int64_t count, double *lanes),
              add_squares_of_any(isa, dtype, elements, count, lanes));

static double sum_range(const aclop_tensor *tensor, int64_t first, int64_t count, char *buffer,
                        int64_t buffer_length) {
    const aclop_dtype dtype = tensor->dtype;
    double lanes[LANES] = {0};
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, tensor, first);
    while (count >= LANES) {
        const int64_t length =
            aclop_min(count, aclop_max(buffer_length, aclop_cursor_run(&cursor))) & -LANES;
        accumulate[aclop_isa_in_use()](dtype, aclop_cursor_view(&cursor, length, dtype, buffer),
                                       length, lanes);
        count -= length;
    }
    memset(buffer, 0, LANES * sizeof(double)); /* the last few are padded with zeros */
    aclop_cursor_read(&cursor, count, dtype, buffer);
    accumulate[aclop_isa_in_use()](dtype, buffer, LANES, lanes);
    double total = 0;
    for (int i = 0; i < LANES; i++) {
        total += lanes[i];
    }
    return total;
}

/* A transposed tensor is read quickly only many rows at a time, which takes a larger buffer. */
static void sum_part(void *context, int64_t part, int worker) {
    summation *sum = context;
    _Alignas(ACLOP_LINE) char small[SMALL_BUFFER];
    char *large = sum->is_strided && sum->count > SMALL_BUFFER ? malloc(LARGE_BUFFER) : NULL;
    const int64_t first = part * sum->part_length;
    (void)worker;
    sum->parts[part] = sum_range(
        sum->tensor, first, aclop_min(sum->part_length, sum->count - first), large ? large : small,
        (large ? LARGE_BUFFER : SMALL_BUFFER) / aclop_size_of(sum->tensor->dtype));
    free(large);
}

double aclop_two_norm(const aclop_tensor *tensor, const aclop_options *options) {
    summation sum = {.tensor = tensor,
                     .count = aclop_count_of(tensor),
                     .is_strided = !aclop_tensor_is_contiguous(tensor)};
    sum.part_length = (sum.count / MAX_PARTS / LEAST_PART + 1) * LEAST_PART;
    const int64_t part_count = (sum.count + sum.part_length - 1) / sum.part_length;
    aclop_run_tasks(aclop_team_for(options, sum.count, aclop_size_of(tensor->dtype)), part_count,
                    sum_part, &sum);
    double total = 0;
    for (int64_t part = 0; part < part_count; part++) {
        total += sum.parts[part];
    }
    return sqrt(total);
}
