/* The norm is defined by an order of summation that depends only on the element count. The
 * row-major sequence is cut into at most MAX_PARTS parts; within a part, element i goes to lane
 * i mod LANES; then the lanes are added in order, and then the parts.
 *
 * Another order changes the sum so little that it nearly always rounds to the same float. So the
 * elements are first summed as they lie in memory, and again only if that is too close to call. */
#include "ops/silent_check/norm.h"

#include "iterate/cursor.h"
#include "iterate/parallel.h"
#include "numeric/arithmetic.h"
#include "numeric/dtype.h"
#include "tensor/layout.h"

#include "platform/f16_group.h"
#include "platform/memory.h"

#include <float.h>

enum { LANES = ACLOP_F16_GROUP, LEAST_PART = 1 << 18, MAX_PARTS = 64, TILE_BYTES = 8 << 10 };

typedef struct summation {
    aclop_plan plan;
    int64_t count;
    int64_t part_length;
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

static void sum_part(void *context, int64_t part, int worker) {
    summation *sum = context;
    _Alignas(ACLOP_LINE) char tile[TILE_BYTES];
    double lanes[LANES] = {0};
    aclop_cursor cursor;
    aclop_cursor_begin(&cursor, &sum->plan, 0);
    aclop_cursor_seek(&cursor, part * sum->part_length);
    const aclop_dtype dtype = cursor.dtype;
    int64_t count = aclop_min(sum->part_length, sum->count - part * sum->part_length);
    while (count >= LANES) {
        const int64_t most = aclop_max(TILE_BYTES / cursor.size, aclop_cursor_run(&cursor));
        const int64_t length = aclop_min(count, most) & -LANES;
        accumulate[aclop_isa_in_use()](dtype, aclop_cursor_view(&cursor, length, dtype, tile),
                                       length, lanes);
        count -= length;
    }
    memset(tile, 0, LANES * sizeof(double)); /* the last few are padded with zeros */
    aclop_cursor_read(&cursor, count, dtype, tile);
    accumulate[aclop_isa_in_use()](dtype, tile, LANES, lanes);
    double total = 0;
    for (int i = 0; i < LANES; i++) {
        total += lanes[i];
    }
    sum->parts[part] = total;
    (void)worker;
}

static double sum_parts(summation *sum, aclop_team team) {
    const int64_t part_count = (sum->count - 1) / sum->part_length + 1;
    aclop_run_tasks(team, part_count, sum_part, sum);
    double total = 0;
    for (int64_t part = 0; part < part_count; part++) {
        total += sum->parts[part];
    }
    return total;
}

float aclop_two_norm(const aclop_tensor *tensor, const aclop_options *options) {
    summation sum;
    sum.count = aclop_count_of(tensor);
    if (sum.count == 0) {
        return 0;
    }
    const aclop_team team = aclop_team_for(options, sum.count, sizeof(double));
    const int64_t tasks = aclop_min(aclop_task_count(sum.count, team.workers), MAX_PARTS);
    const int64_t quick_length = (sum.count / tasks / LANES + 1) * LANES;
    const int64_t defined_length = (sum.count / MAX_PARTS / LEAST_PART + 1) * LEAST_PART;
    sum.part_length = aclop_min(quick_length, defined_length);
    aclop_plan_walk(&sum.plan, &tensor, 1);
    const double quick = sum_parts(&sum, team);

    /* No term is negative, so each addition that one passes through errs by at most half of
     * DBL_EPSILON of the sum. This is twice what the two orders can then differ by. */
    const int64_t additions = defined_length / LANES + LANES + MAX_PARTS;
    const double margin = 2 * DBL_EPSILON * (double)additions;
    const float least = (float)sqrt(quick * (1 - margin));
    if (isnan(least) || least == (float)sqrt(quick * (1 + margin))) {
        return least;
    }
    sum.part_length = defined_length;
    aclop_plan_row_major(&sum.plan, tensor);
    return (float)sqrt(sum_parts(&sum, team));
}
