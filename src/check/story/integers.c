/* Matching a story whose arithmetic is in an integer type, and so has one result. */
#include "check/story/story.h"

#include "numeric/convert.h"
#include "numeric/powers_of_ten.h"
#include "ops/operators.h"
#include "tensor/layout.h"

enum { MOST_DIGITS = 19 }; /* 10^19 is the last power of ten in a uint64_t */

/* A value modulo 2^64, and roughly what it would be without wrapping. */
typedef struct integer {
    uint64_t bits;
    double size;
} integer;

static integer exactly(int64_t value) {
    return (integer){(uint64_t)value, (double)value};
}

static integer times(integer x, integer y) {
    return (integer){x.bits * y.bits, x.size * y.size};
}

static integer plus(integer x, integer y) {
    return (integer){x.bits + y.bits, x.size + y.size};
}

static int64_t wrapped(aclop_dtype dtype, uint64_t bits) {
    uint64_t element = 0;
    aclop_store_integer(dtype, &element, 0, bits);
    return aclop_load_integer(dtype, &element, 0);
}

/* x in the dtype. Wrapping moves a value by more than the dtype's highest, which rounding cannot.
 */
static integer stored(const aclop_story *story, integer x) {
    const aclop_dtype dtype = story->dtype;
    const int64_t value = wrapped(dtype, x.bits);
    if (story->saturates && fabs(x.size - (double)value) > (double)aclop_highest(dtype)) {
        return exactly(x.size > 0 ? (int64_t)aclop_highest(dtype) : aclop_lowest(dtype));
    }
    return exactly(value);
}

static integer step(const aclop_story *story, integer x) {
    return story->arithmetic.overflows ? stored(story, x) : x;
}

static integer round_to_decimals(integer x, int64_t decimals, aclop_mode mode) {
    if (decimals >= 0 || decimals < -MOST_DIGITS) {
        return decimals >= 0 ? x : exactly(0);
    }
    const uint64_t power = (uint64_t)aclop_power_of_ten(aclop_magnitude(decimals));
    const uint64_t whole = aclop_magnitude((int64_t)x.bits) / power;
    const uint64_t rest = aclop_magnitude((int64_t)x.bits) % power;
    const double fraction = 0.25 * ((rest > 0) + (rest >= power / 2) + (rest > power / 2));
    const bool up = aclop_rounds_up(aclop_cutoffs_of(mode), x.size < 0, whole % 2, fraction);
    return times(exactly(x.size < 0 ? -1 : 1), (integer){(whole + up) * power, fabs(x.size)});
}

static int64_t result_of(const aclop_story *story, integer s, integer a, integer b) {
    const aclop_arithmetic *arithmetic = &story->arithmetic;
    const integer v = exactly(arithmetic->scalar.as.integer);
    if (arithmetic->op == &aclop_operators[ACLOP_ADDCMUL]) {
        s = plus(s, step(story, times(step(story, times(a, b)), v)));
    } else if (arithmetic->op == &aclop_operators[ACLOP_ADD_RELU]) {
        s = stored(story, plus(s, step(story, times(a, v))));
        s = s.size < 0 && !arithmetic->skips_relu ? exactly(0) : s;
    } else {
        s = round_to_decimals(s, arithmetic->scalar.as.integer, arithmetic->round_mode);
    }
    return (int64_t)stored(story, s).bits;
}

void aclop_match_integers(const aclop_story *story, aclop_bench *bench) {
    const aclop_dtype dtype = story->dtype;
    void *due = story->arithmetic.op ? bench->scratch[0] : bench->operands[0];
    for (int i = 0; story->arithmetic.op && i < bench->count; i++) {
        const int64_t result =
            result_of(story, exactly(aclop_load_integer(dtype, bench->operands[0], i)),
                      exactly(aclop_load_integer(dtype, bench->operands[1], i)),
                      exactly(aclop_load_integer(dtype, bench->operands[2], i)));
        aclop_store_integer(dtype, due, i, (uint64_t)result);
    }
    if (story->result_through) {
        aclop_pass_through(story->result_through, dtype, due, bench->count, bench->scratch[1]);
    }
    for (int i = 0; i < bench->count; i++) {
        bench->matches[i] =
            aclop_load_integer(dtype, due, i) == aclop_load_integer(dtype, bench->dump, i);
    }
}
