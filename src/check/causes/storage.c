/* Faults in how the results are stored. */
#include "check/causes/search.h"

#include "base/writer.h"
#include "check/marks.h"
#include "numeric/convert.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <aclop/view.h>

#include <inttypes.h>

enum {
    LEAST_FILL = 3,   /* fewer wrong elements may hold the same value by chance */
    LEAST_MEMSET = 4, /* bytes */
    MOST_FLIPS = 3
};

/* The bits that most of the failing sample holds, if most hold the same. */
static uint64_t commonest_failure(aclop_search *search) {
    (void)aclop_try_on_failures(search, search->truth);
    uint64_t commonest = 0;
    for (int i = 0, lead = 0; i < search->bench->count; i++) {
        const uint64_t bits =
            aclop_load_bits(search->bench->dump, aclop_dtype_size(search->truth->dtype), i);
        commonest = lead == 0 ? bits : commonest;
        lead += bits == commonest ? 1 : -1;
    }
    return commonest;
}

/* memset leaves one byte over and over, which arithmetic hardly ever does. */
static bool may_be_a_fill(uint64_t bits, int64_t size, int64_t failed) {
    const bool repeats_a_byte =
        size > 1 && bits == (bits & 0xFF) * ACLOP_EACH_BYTE >> (64 - 8 * size);
    return repeats_a_byte ? failed * size >= LEAST_MEMSET : failed >= LEAST_FILL;
}

/* A blank is 0 or NaN, and a fill is any other value. */
static void suspect_unwritten(aclop_search *search, bool blank) {
    static const char *const holders[] = {[ACLOP_PATTERN_SINGLE] = "the element holds",
                                          [ACLOP_PATTERN_TAIL] = "the region holds only",
                                          [ACLOP_PATTERN_BLOCK] = "the region holds only",
                                          [ACLOP_PATTERN_PERIODIC] = "each region holds only",
                                          [ACLOP_PATTERN_SCATTERED] = "the failing elements hold"};
    aclop_tensor fill = search->truth->dump;
    const int64_t size = aclop_size_of(fill.dtype);
    const uint64_t bits = commonest_failure(search);
    double value = 0;
    fill.data = &search->fill;
    memset(fill.strides, 0, sizeof fill.strides);
    aclop_store_integer(fill.dtype, fill.data, 0, bits);
    aclop_convert_elements(&value, ACLOP_F64, fill.data, fill.dtype, 1);

    const aclop_story story = aclop_story_of_copy(&fill, &search->truth->dump);
    const aclop_text text = aclop_element_text(fill.dtype, fill.data);
    const char *holder = holders[search->comparison->where.pattern];
    const bool is_blank = value == 0 || isnan(value);
    if (blank && is_blank) {
        aclop_propose(search, &story, "%s %s", holder, text.chars);
    } else if (!blank && !is_blank && may_be_a_fill(bits, size, search->comparison->failed)) {
        aclop_propose(search, &story, "%s %s (0x%0*" PRIx64 ")", holder, text.chars, 2 * (int)size,
                      bits);
    }
}

void aclop_suspect_blank(aclop_search *search) {
    suspect_unwritten(search, true);
}

void aclop_suspect_fill(aclop_search *search) {
    suspect_unwritten(search, false);
}

void aclop_suspect_transposed(aclop_search *search) {
    const aclop_story *truth = search->truth;
    aclop_story story =
        truth->gathers ? aclop_story_of_copy(search->expected, &truth->dump) : *truth;
    if (truth->dump.rank >= 2) {
        for (int i = 0; i < story.input_count; i++) {
            (void)aclop_transpose(&story.inputs[i], -1, -2, &story.inputs[i]);
        }
        aclop_propose(search, &story,
                      "the results are stored as %s, with the last two axes swapped",
                      aclop_shape_text(&story.inputs[0]).chars);
    }
}

void aclop_suspect_wrong_format(aclop_search *search) {
    const aclop_dtype dtype = search->truth->dtype;
    aclop_story story = *search->truth;
    story.swaps_bytes = true;
    if (aclop_size_of(dtype) > 1) {
        aclop_propose(search, &story, "each element's bytes are in the other order");
    }
    if (!aclop_is_half(dtype)) {
        return;
    }
    const aclop_dtype other = dtype == ACLOP_F16 ? ACLOP_BF16 : ACLOP_F16;
    story = *search->truth;
    story.dump.dtype = story.arithmetic.dtype = other;
    aclop_propose(search, &story, "the dump holds %s, not %s", aclop_dtype_name(other),
                  aclop_dtype_name(dtype));
    story.arithmetic.dtype = dtype;
    story.result_through = other;
    aclop_propose(search, &story, "the dump holds %s, converted from %s", aclop_dtype_name(other),
                  aclop_dtype_name(dtype));
}

/* The lowest bit that would put the element right, or -1. */
static int flipped_bit(aclop_search *search, int64_t position) {
    aclop_story story = *search->truth;
    for (int bit = 0; bit < 8 * aclop_size_of(story.dtype); bit++) {
        story.flipped_bits = UINT64_C(1) << bit;
        if (aclop_count_matches(&story, &position, 1, search->bench) == 1) {
            return bit;
        }
    }
    return -1;
}

void aclop_suspect_bit_flip(aclop_search *search) {
    const aclop_sample *failing = &search->failing;
    if (search->comparison->failed > MOST_FLIPS || search->truth->dtype == ACLOP_BOOL) {
        return;
    }
    char list[32] = "";
    aclop_writer bits = {.buffer = list, .size = sizeof list};
    int explained = 0;
    for (int i = 0; i < failing->count; i++) {
        const int bit = flipped_bit(search, failing->positions[i]);
        aclop_write(&bits, "%s%d", i > 0 ? ", " : "", bit);
        explained += bit >= 0;
    }
    aclop_conclude(search, explained, "%s one bit from right (bit %s)",
                   failing->count == 1 ? "the element is" : "each element is", list);
}
