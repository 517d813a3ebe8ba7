/* Matching a story whose arithmetic is in a float type: each element against its bounds. */
#include "check/story/story.h"

#include "numeric/convert.h"
#include "platform/isa.h"

/* Which allowed infinities and NaNs an element may stand for: as itself, as what saturation makes
 * of them, or as any number. */
typedef struct stand_ins {
    int own, saturated, any;
    double largest;
} stand_ins;

ACLOP_INLINE void match_range(stand_ins may, int first, int end, aclop_bench *bench) {
    const aclop_bounds *bounds = &bench->bounds;
    for (int i = first; i < end; i++) {
        const double x = bench->values[i];
        const int own = (x > DBL_MAX) * ACLOP_ALLOWS_INFINITY |
                        (x < -DBL_MAX) * ACLOP_ALLOWS_MINUS_INFINITY | (x != x) * ACLOP_ALLOWS_NAN;
        const int saturated = (x == may.largest) * ACLOP_ALLOWS_INFINITY |
                              (x == -may.largest) * ACLOP_ALLOWS_MINUS_INFINITY |
                              (x == 0) * ACLOP_ALLOWS_NAN;
        const int stands_for = (own & may.own) | (saturated & may.saturated) | (x == x) * may.any;
        bench->matches[i] =
            (uint8_t)(((x >= bounds->all.least[i]) & (x <= bounds->all.greatest[i])) |
                      ((bounds->all.specials[i] & stands_for) != 0));
    }
}

ACLOP_PER_ISA(matchers, (stand_ins may, int first, int end, aclop_bench *bench),
              match_range(may, first, end, bench));

static stand_ins stand_ins_of(const aclop_story *story, double largest) {
    const int all = ACLOP_ALLOWS_INFINITY | ACLOP_ALLOWS_MINUS_INFINITY | ACLOP_ALLOWS_NAN;
    const int dropped = story->drops_nan ? ACLOP_ALLOWS_NAN : 0;
    return (stand_ins){story->only_saturated ? 0 : all - dropped, story->saturates ? all : 0,
                       dropped, largest};
}

static void flush(double *values, int count, double least_normal) {
    for (int i = 0; i < count; i++) {
        values[i] = fabs(values[i]) < least_normal ? 0 : values[i];
    }
}

static void widen_operands(const aclop_story *story, aclop_bench *bench) {
    aclop_bounds *bounds = &bench->bounds;
    for (int i = 0; i < ACLOP_MAX_INPUTS; i++) {
        if (i >= story->input_count) {
            memset(bounds->all.operands[i], 0, (size_t)bench->count * sizeof(double));
            continue;
        }
        aclop_convert_elements(bounds->all.operands[i], ACLOP_F64, bench->operands[i], story->dtype,
                               bench->count);
        if (story->flushes_inputs) {
            flush(bounds->all.operands[i], bench->count, bounds->quick.own.least_normal);
        }
    }
}

/* A float becomes an integer by losing its fraction. Beyond the dtype's range it gives either
 * limit, or wraps; where floats lie further apart than that range, all wrap to 0. */
static void bound_as_integer(aclop_dtype dtype, double dump, int i, aclop_ranges *ranges) {
    const double lowest = (double)aclop_lowest(dtype);
    const double highest = (double)aclop_highest(dtype);
    const double span = highest - lowest + 1;
    double least = floor(ranges->least[i]);
    double greatest = ceil(ranges->greatest[i]);
    if (ranges->specials[i] || least < lowest || greatest > highest) {
        const bool wraps_whole = !ranges->specials[i] && greatest - least < span / 2;
        const double turns = rint((least - dump) / span) * span;
        const bool at_limit = dump == lowest || dump == highest;
        least = at_limit ? dump : wraps_whole ? least - turns : 0;
        greatest = at_limit ? dump : wraps_whole ? greatest - turns : 0;
    }
    ranges->least[i] = least;
    ranges->greatest[i] = greatest;
}

/* A directed cast may stop at the largest value instead of overflowing. */
static void allow_largest(double largest, int first, int end, aclop_ranges *ranges) {
    for (int i = first; i < end; i++) {
        ranges->least[i] = ranges->least[i] < largest ? ranges->least[i] : largest;
        ranges->greatest[i] = ranges->greatest[i] > -largest ? ranges->greatest[i] : -largest;
    }
}

/* Applies the faults that come after the arithmetic to the bounds, and then matches. */
static void finish(const aclop_story *story, int first, int end, aclop_bench *bench) {
    aclop_bounds *bounds = &bench->bounds;
    double *const ends[] = {bounds->all.least + first, bounds->all.greatest + first};
    if (aclop_is_directed(bounds->quick.cast_mode)) {
        allow_largest(bounds->quick.own.largest, first, end, &bounds->all);
    }
    for (int i = 0; i < 2; i++) {
        if (story->flushes_result) {
            flush(ends[i], end - first, bounds->quick.own.least_normal);
        }
        if (story->result_through) {
            aclop_pass_through(story->result_through, ACLOP_F64, ends[i], end - first,
                               bench->scratch[0]);
        }
    }
    for (int i = first; !aclop_is_float(story->dtype) && i < end; i++) {
        bound_as_integer(story->dtype, bench->values[i], i, &bounds->all);
    }
    matchers[aclop_isa_in_use()](stand_ins_of(story, bounds->quick.own.largest), first, end, bench);
}

bool aclop_rerun_bench(const aclop_story *story, const aclop_options *options, aclop_bench *bench,
                       uint8_t *same) {
    aclop_tensor inputs[ACLOP_MAX_INPUTS];
    aclop_call call = {story->arithmetic.op->run, .scalar = story->arithmetic.scalar};
    for (int i = 0; i < story->input_count; i++) {
        inputs[i] = aclop_vector(bench->operands[i], story->dtype, bench->count);
        call.inputs[i] = &inputs[i];
    }
    aclop_tensor out = aclop_vector(bench->scratch[0], story->dtype, bench->count);
    if (call.run(&call, &out, options) != ACLOP_OK) {
        return false;
    }
    aclop_convert_elements(bench->scratch[1], ACLOP_F64, out.data, out.dtype, bench->count);
    for (int i = 0; i < bench->count; i++) {
        const double result = aclop_load_f64(bench->scratch[1], i);
        same[i] |= result == bench->values[i] || (isnan(result) && isnan(bench->values[i]));
    }
    return true;
}

void aclop_match_floats(const aclop_story *story, bool precise, aclop_bench *bench) {
    aclop_bounds *bounds = &bench->bounds;
    widen_operands(story, bench);
    aclop_convert_elements(bench->values, ACLOP_F64, bench->dump, story->dump.dtype, bench->count);
    const bool alters_bounds =
        story->flushes_result || story->result_through || !aclop_is_float(story->dtype);
    aclop_bound(bounds, bench->wanted, alters_bounds ? NULL : bench->values, bench->count);
    finish(story, 0, bench->count, bench);
    for (int i = 0; precise && story->arithmetic.dtype == ACLOP_F64 && i < bench->count; i++) {
        if (bench->wanted[i] && bench->matches[i] &&
            bounds->all.least[i] != bounds->all.greatest[i]) {
            aclop_bound_precisely(bounds, i);
            finish(story, i, i + 1, bench);
        }
    }
    /* A step that saturates leads on to a finite result that the bounds know nothing of. */
    if (story->saturates && !story->only_saturated && story->arithmetic.op &&
        memchr(bench->matches, 0, (size_t)bench->count)) {
        const aclop_options options = {.numerics = ACLOP_STEPWISE, .saturate = true};
        (void)aclop_rerun_bench(story, &options, bench, bench->matches);
    }
}
