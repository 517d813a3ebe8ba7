/* Faults in how an element is computed. */
#include "check/causes/search.h"

#include "base/integers.h"
#include "base/writer.h"
#include "numeric/convert.h"
#include "numeric/text.h"
#include "ops/operators.h"

static bool is_float(const aclop_search *search) {
    return aclop_is_float(search->truth->dtype);
}

static bool runs(const aclop_search *search, int row) {
    return search->truth->arithmetic.op == &aclop_operators[row];
}

void aclop_suspect_nan_dropped(aclop_search *search) {
    aclop_story story = *search->truth;
    story.drops_nan = true;
    if (is_float(search)) {
        aclop_propose(search, &story, "a number stands wherever NaN is due");
    }
}

/* Zeros where NaN is due are no sign of saturation by themselves. */
static bool saturates_a_number(aclop_search *search, const aclop_story *story) {
    const aclop_bench *bench = search->bench;
    (void)aclop_try_on_failures(search, story);
    bool found = false;
    for (int i = 0; i < bench->count; i++) {
        found |= bench->matches[i] &&
                 (bench->values[i] != 0 || !(bench->bounds.all.specials[i] & ACLOP_ALLOWS_NAN));
    }
    return found;
}

void aclop_suspect_saturation(aclop_search *search) {
    aclop_story story = *search->truth;
    const char *dtype = aclop_dtype_name(story.dtype);
    story.saturates = true;
    story.only_saturated = false;
    if (!is_float(search)) {
        aclop_propose(search, &story, "a result beyond %s stops at its limit, and does not wrap",
                      dtype);
        story.arithmetic.overflows = true;
        aclop_propose(search, &story, "each step stops at %s's limit, and does not wrap", dtype);
    } else if (!search->truth->saturates && saturates_a_number(search, &story)) {
        aclop_propose(search, &story, "an overflow gives the largest finite %s, not infinity%s",
                      dtype, story.dtype == ACLOP_F16 ? ", as on the device ascend910" : "");
    }
}

void aclop_suspect_overflow(aclop_search *search) {
    aclop_story story = *search->truth;
    story.arithmetic.overflows = true;
    if (story.dtype != ACLOP_F16 || !story.arithmetic.op ||
        aclop_try_on_failures(search, &story) == 0) {
        return;
    }
    char names[64] = "";
    aclop_writer recipes = {.buffer = names, .size = sizeof names};
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        uint8_t same[ACLOP_SAMPLE] = {0};
        const aclop_options options = {.numerics = (aclop_numerics)recipe};
        if (aclop_rerun_bench(&story, &options, search->bench, same) &&
            !memchr(same, 0, (size_t)search->bench->count)) {
            aclop_write(&recipes, "%s%s", recipes.length ? " and " : "",
                        aclop_numerics_name(options.numerics));
        }
    }
    aclop_propose(search, &story, "a step before the last overflows f16, %s%s",
                  recipes.length ? "as under the recipe " : "as under no recipe", names);
}

void aclop_suspect_flush_to_zero(aclop_search *search) {
    static const struct {
        bool inputs, result;
        const char *what;
    } kinds[] = {
        {false, true, "results"}, {true, false, "inputs"}, {true, true, "inputs and results"}};
    for (int i = 0; is_float(search) && i < ACLOP_COUNT_OF(kinds); i++) {
        aclop_story story = *search->truth;
        story.flushes_inputs = kinds[i].inputs;
        story.flushes_result = kinds[i].result;
        story.arithmetic.flushes = true;
        aclop_propose(search, &story, "subnormal %s are taken as zero", kinds[i].what);
    }
}

void aclop_suspect_no_relu(aclop_search *search) {
    aclop_story story = *search->truth;
    story.arithmetic.skips_relu = true;
    if (runs(search, ACLOP_ADD_RELU)) {
        aclop_propose(search, &story, "the dump is the sum, without the Relu");
    }
}

void aclop_suspect_rounding_mode(aclop_search *search) {
    static const char *const verbs[ACLOP_MODE_COUNT] = {[ACLOP_TIES_AWAY] =
                                                            "sends ties away from zero",
                                                        [ACLOP_TIES_UP] = "sends ties up",
                                                        [ACLOP_TOWARD_ZERO] = "goes toward zero",
                                                        [ACLOP_DOWN] = "goes down",
                                                        [ACLOP_UP] = "goes up",
                                                        [ACLOP_TO_ODD] = "goes to odd"};
    for (aclop_mode mode = ACLOP_TIES_AWAY; runs(search, ACLOP_ROUND) && mode < ACLOP_MODE_COUNT;
         mode++) {
        aclop_story story = *search->truth;
        story.arithmetic.round_mode = mode;
        aclop_propose(search, &story, "Round %s", verbs[mode]);
    }
    for (aclop_mode mode = ACLOP_TOWARD_ZERO;
         runs(search, ACLOP_ROUND) && is_float(search) && mode <= ACLOP_DOWN; mode++) {
        aclop_story story = *search->truth;
        story.arithmetic.round_mode = mode;
        story.arithmetic.adds_half = true;
        aclop_propose(search, &story,
                      "Round adds a half and cuts, which %s and misses some near them",
                      verbs[mode == ACLOP_DOWN ? ACLOP_TIES_UP : ACLOP_TIES_AWAY]);
    }
    /* A wide Round that is one place off far more often has a wrong constant than a cast at all. */
    const bool casts = runs(search, ACLOP_ROUND) ? aclop_is_half(search->truth->dtype)
                                                 : is_float(search) && search->truth->arithmetic.op;
    for (aclop_mode mode = ACLOP_TIES_AWAY; casts && mode < ACLOP_MODE_COUNT; mode++) {
        aclop_story story = *search->truth;
        story.arithmetic.cast_mode = mode;
        aclop_propose(search, &story, "the last cast to %s %s", aclop_dtype_name(story.dtype),
                      verbs[mode]);
    }
}

static void suspect_narrow_scalar(aclop_search *search, aclop_dtype narrow) {
    aclop_story story = *search->truth;
    aclop_scalar *scalar = &story.arithmetic.scalar;
    uint64_t scratch = 0;
    if (story.arithmetic.op && !story.arithmetic.op->scalar_is_integer) {
        aclop_pass_through(narrow, scalar->kind == ACLOP_SCALAR_INT ? ACLOP_I64 : ACLOP_F64,
                           &scalar->as, 1, &scratch);
        aclop_propose(search, &story, "%s passes through %s, and so is %s",
                      story.arithmetic.op->scalar_name, aclop_dtype_name(narrow),
                      aclop_scalar_text(*scalar).chars);
    }
}

/* From the story that allows least to the one that allows most. */
static void suspect_passing_through(aclop_search *search, aclop_dtype narrow) {
    const char *name = aclop_dtype_name(narrow);
    aclop_story story = *search->truth;
    story.result_through = narrow;
    aclop_propose(search, &story, "the results pass through %s", name);
    story.inputs_through = narrow;
    aclop_propose(search, &story, "the inputs and the results pass through %s", name);
    story.result_through = 0;
    aclop_propose(search, &story, "the inputs pass through %s", name);
    suspect_narrow_scalar(search, narrow);

    story = *search->truth;
    story.arithmetic.product_dtype = narrow;
    if (is_float(search)) {
        aclop_propose(search, &story, "the product passes through %s", name);
    }
    story = *search->truth;
    story.inputs_through = story.arithmetic.dtype = narrow;
    aclop_propose(search, &story, "the values are computed in %s", name);
    story.inputs_through = 0;
    story.arithmetic.cast_mode = ACLOP_TOWARD_ZERO;
    aclop_propose(search, &story, "the results are cut toward zero to %s", name);
}

void aclop_suspect_narrow_type(aclop_search *search) {
    static const aclop_dtype floats[] = {ACLOP_F64, ACLOP_F32, ACLOP_F16, ACLOP_BF16};
    const aclop_dtype dtype = search->truth->dtype;
    for (int i = 0; i < ACLOP_COUNT_OF(floats); i++) {
        const bool fewer_digits = aclop_dtypes[floats[i]].digits < aclop_dtypes[dtype].digits;
        if (fewer_digits ||
            aclop_dtypes[floats[i]].max_exponent < aclop_dtypes[dtype].max_exponent) {
            suspect_passing_through(search, floats[i]);
        }
    }
}
