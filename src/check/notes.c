/* Notes: the ways in which a pass can prove less than it seems to. */
#include "check/inquiry.h"

#include "base/writer.h"
#include "check/marks.h"
#include "check/relation.h"
#include "iterate/cursor.h"
#include "numeric/arithmetic.h"
#include "numeric/powers_of_ten.h"
#include "numeric/text.h"
#include "ops/operators.h"
#include "tensor/layout.h"

static bool hold_the_same(const aclop_tensor *a, const aclop_tensor *b, aclop_dtype dtype) {
    return aclop_has_shape(a, b->rank, b->shape) &&
           aclop_find_relation(a, b, dtype, ACLOP_UNEQUAL, 0) == aclop_count_of(a);
}

static aclop_text coordinate_text(const aclop_tensor *tensor, int64_t position) {
    int64_t coordinate[ACLOP_MAX_RANK];
    aclop_coordinate_at(tensor, position, coordinate);
    return aclop_list_text(tensor->rank, coordinate);
}

static void constant_result(const aclop_inquiry *inquiry, aclop_writer *text) {
    const aclop_tensor *expected = &inquiry->survey.result;
    aclop_tensor first = *expected;
    memset(first.strides, 0, sizeof first.strides);
    if (inquiry->count > 1 && hold_the_same(expected, &first, expected->dtype)) {
        aclop_write(text, "every expected element is %s, so these inputs test little",
                    aclop_element_text(expected->dtype, expected->data).chars);
    }
}

static void unchanged(const aclop_inquiry *inquiry, aclop_writer *text) {
    const aclop_story *truth = &inquiry->truth;
    const bool has_operands = truth->arithmetic.op || truth->gathers;
    for (int i = 0; has_operands && i < truth->input_count && text->length == 0; i++) {
        if (hold_the_same(&inquiry->survey.result, &truth->inputs[i], truth->dtype)) {
            aclop_write(text, "the result equals %s, so a kernel that only copies it would pass",
                        inquiry->verdict->op->input_names[i]);
        }
    }
}

static void equal_inputs(const aclop_inquiry *inquiry, aclop_writer *text) {
    const aclop_story *truth = &inquiry->truth;
    for (int second = 1; second < truth->input_count; second++) {
        for (int first = 0; first < second && text->length == 0; first++) {
            if (hold_the_same(&truth->inputs[first], &truth->inputs[second], truth->dtype)) {
                const char *const *names = inquiry->verdict->op->input_names;
                aclop_write(text, "%s and %s hold the same values, so mixing them up would pass",
                            names[first], names[second]);
            }
        }
    }
}

/* A double holds more than twice a float's digits, so rounding again gives float's own result. */
ACLOP_INLINE bool has_tie(aclop_isa_level isa, const double *values, int64_t count, double power,
                          bool up, bool in_f32) {
    int64_t ties = 0;
    for (int64_t i = 0; i < count; i++) {
        const double exact = up ? values[i] * power : values[i] / power;
        const double scaled = in_f32 ? (float)exact : exact;
        ties += fabs(scaled - aclop_rint_f64(isa, scaled)) == 0.5;
    }
    return ties > 0;
}

ACLOP_PER_ISA(tie_finders,
              (const double *values, int64_t count, double power, bool up, bool in_f32,
               bool *found),
              *found = has_tie(isa, values, count, power, up, in_f32));

static void no_ties(const aclop_inquiry *inquiry, aclop_writer *text) {
    const aclop_story *truth = &inquiry->truth;
    if (truth->arithmetic.op != &aclop_operators[ACLOP_ROUND] || !aclop_is_float(truth->dtype)) {
        return;
    }
    const int64_t decimals = truth->arithmetic.scalar.as.integer;
    const double power = aclop_power_of_ten(aclop_magnitude(decimals));
    const bool in_f32 = truth->dtype != ACLOP_F64 && power <= FLT_MAX;
    double *values = inquiry->workshop.benches->values;
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, &truth->inputs[0], 0);
    bool found = false;
    for (int64_t first = 0; first < inquiry->count && !found; first += ACLOP_JUDGED) {
        const int64_t count = aclop_min(ACLOP_JUDGED, inquiry->count - first);
        aclop_cursor_read(&cursor, count, ACLOP_F64, values);
        tie_finders[aclop_isa_in_use()](values, count, in_f32 ? (float)power : power, decimals >= 0,
                                        in_f32, &found);
    }
    aclop_write(text, "%s", found ? "" : "no input is a tie, so any rule for ties would pass");
}

static bool exact_result_fits(aclop_dtype dtype, const aclop_bounds *unrounded, int i) {
    const aclop_format format = aclop_format_of(dtype);
    const double size = fmin(fabs(unrounded->all.least[i]), fabs(unrounded->all.greatest[i]));
    const double half_step = ldexp(format.epsilon, aclop_dtypes[dtype].max_exponent - 2);
    return unrounded->all.least[i] <= unrounded->all.greatest[i] &&
           size - format.largest < half_step;
}

/* Keeps the marks of the elements at which the tensor is finite, or is not. Returns whether any is
 * left. */
static bool keep_where(bool finite, const aclop_tensor *tensor, aclop_dtype dtype, int64_t first,
                       int count, uint64_t *words) {
    aclop_relations relations;
    aclop_relate(tensor, tensor, dtype, first, first + count, &relations);
    uint64_t left = 0;
    for (int64_t i = 0; i < aclop_mark_words(count); i++) {
        const bool any = relations.any & ACLOP_NOT_FINITE;
        const uint64_t others =
            any ? aclop_pack_marks(relations.each + 64 * i, ACLOP_NOT_FINITE) : 0;
        left |= words[i] &= finite ? ~others : others;
    }
    return left != 0;
}

/* Wants those of the next elements that passed as an infinity or NaN from finite operands. */
static bool want_overflows(const aclop_inquiry *inquiry, int64_t first, int count) {
    const aclop_story *truth = &inquiry->truth;
    uint64_t words[ACLOP_JUDGED / 64] = {0};
    for (int64_t i = 0; i < aclop_mark_words(count); i++) {
        words[i] = ~inquiry->failures[first / 64 + i];
    }
    bool any = keep_where(false, &truth->dump, truth->dtype, first, count, words);
    for (int i = 0; any && i < truth->input_count; i++) {
        any = keep_where(true, &truth->inputs[i], truth->dtype, first, count, words);
    }
    for (int64_t i = 0; any && i < aclop_mark_words(count); i++) {
        aclop_unpack_marks(words[i], inquiry->workshop.benches->wanted + 64 * i);
    }
    return any;
}

/* The first of the next elements that passed so although its exact result fits, or -1. */
static int64_t find_needless_overflow(const aclop_inquiry *inquiry, int64_t first) {
    const aclop_story *truth = &inquiry->truth;
    const int count = (int)aclop_min(ACLOP_JUDGED, inquiry->count - first);
    aclop_bench *bench = inquiry->workshop.benches;
    if (!want_overflows(inquiry, first, count)) {
        return -1;
    }
    bench->count = 0;
    aclop_load_bench(truth, first, count, bench);
    aclop_match_floats(truth, false, bench);
    for (int i = 0; i < count; i++) {
        if (bench->wanted[i] && exact_result_fits(truth->dtype, &bench->bounds, i)) {
            return first + i;
        }
    }
    return -1;
}

static void overflow(const aclop_inquiry *inquiry, aclop_writer *text) {
    const aclop_story *truth = &inquiry->truth;
    if (!truth->arithmetic.op || !aclop_is_float(truth->dtype)) {
        return;
    }
    aclop_arithmetic unrounded = truth->arithmetic;
    unrounded.dtype = ACLOP_F64;
    aclop_begin_bounds(&unrounded, &inquiry->workshop.benches->bounds);
    int64_t found = -1;
    for (int64_t first = 0; first < inquiry->count && found < 0; first += ACLOP_JUDGED) {
        found = find_needless_overflow(inquiry, first);
    }
    if (found >= 0) {
        aclop_write(
            text, "%s passes as %s because a step may overflow, but its exact result fits %s",
            coordinate_text(&truth->dump, found).chars,
            aclop_scalar_text(aclop_float(inquiry->workshop.benches->values[found % ACLOP_JUDGED]))
                .chars,
            aclop_dtype_name(truth->dtype));
    }
}

static void zero_sign(const aclop_inquiry *inquiry, aclop_writer *text) {
    const aclop_survey *survey = &inquiry->survey;
    const aclop_comparison *comparison = &inquiry->verdict->comparison;
    if (!aclop_is_float(survey->actual->dtype) || comparison->different == 0 ||
        !comparison->passed || comparison->rule.kind == ACLOP_RULE_EXACT) {
        return;
    }
    const int64_t position = aclop_find_relation(survey->actual, &survey->result,
                                                 survey->actual->dtype, ACLOP_OTHER_ZERO, 0);
    if (position < inquiry->count) {
        aclop_write(text, "a zero has the other sign than expected, first at %s",
                    coordinate_text(survey->actual, position).chars);
    }
}

/* A note is taken if its function writes any text. */
static const struct {
    const char *name;
    void (*take)(const aclop_inquiry *inquiry, aclop_writer *text);
} notes[] = {{"constant-result", constant_result},
             {"unchanged", unchanged},
             {"equal-inputs", equal_inputs},
             {"no-ties", no_ties},
             {"overflow", overflow},
             {"zero-sign", zero_sign}};

void aclop_take_notes(const aclop_inquiry *inquiry) {
    aclop_verdict *verdict = inquiry->verdict;
    for (int i = 0; inquiry->count > 0 && i < ACLOP_COUNT_OF(notes); i++) {
        aclop_finding note = {.name = notes[i].name};
        aclop_writer text = {.buffer = note.text, .size = sizeof note.text};
        notes[i].take(inquiry, &text);
        if (text.length > 0) {
            verdict->notes[verdict->note_count++] = note;
        }
    }
}
