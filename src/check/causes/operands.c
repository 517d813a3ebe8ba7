/* Faults in how the operands are read. */
#include "check/causes/search.h"

#include "check/marks.h"
#include "iterate/cursor.h"
#include "tensor/layout.h"

#include <inttypes.h>

static int operand_count(const aclop_search *search) {
    const aclop_story *truth = search->truth;
    return truth->gathers || truth->arithmetic.op ? search->inquiry->verdict->op->input_count : 0;
}

static const char *operand_name(const aclop_search *search, int operand) {
    return search->inquiry->verdict->op->input_names[operand];
}

void aclop_suspect_copy_of_input(aclop_search *search) {
    const aclop_story *truth = search->truth;
    /* A gather's operands, and bytes, hold so few values that one or two may match by chance. */
    const bool by_chance =
        (truth->gathers || aclop_size_of(truth->dtype) == 1) && search->failing.count < 3;
    for (int i = 0; !by_chance && i < operand_count(search); i++) {
        if (aclop_count_of(&truth->inputs[i]) >= search->inquiry->count) {
            const aclop_story story = aclop_story_of_copy(&truth->inputs[i], &truth->dump);
            aclop_propose(search, &story, "the failing elements hold %s, unchanged",
                          operand_name(search, i));
        }
    }
}

void aclop_suspect_swapped_operands(aclop_search *search) {
    const aclop_story *truth = search->truth;
    for (int other = 1; other < truth->input_count; other++) {
        aclop_story story = *truth;
        story.inputs[0] = truth->inputs[other];
        story.inputs[other] = truth->inputs[0];
        aclop_propose(search, &story, "%s and %s have changed places", operand_name(search, 0),
                      operand_name(search, other));
    }
}

void aclop_suspect_stuck_operand(aclop_search *search) {
    const aclop_story *truth = search->truth;
    for (int i = 0; i < operand_count(search); i++) {
        const aclop_tensor *operand = &truth->inputs[i];
        aclop_story story = *truth;
        memset(story.inputs[i].strides, 0, sizeof operand->strides);
        aclop_propose(search, &story, "%s is read only at its first element",
                      operand_name(search, i));
        for (int axis = 0; axis < operand->rank; axis++) {
            story.inputs[i] = *operand;
            story.inputs[i].strides[axis] = 0;
            if (operand->strides[axis] != 0 && operand->shape[axis] > 1) {
                aclop_propose(search, &story, "%s is read only at position 0 along axis %d",
                              operand_name(search, i), axis);
            }
        }
    }
}

void aclop_suspect_index_width(aclop_search *search) {
    static const aclop_dtype widths[] = {ACLOP_U16, ACLOP_I16, ACLOP_U8, ACLOP_I8};
    aclop_story story = *search->truth;
    story.lookup.halves = true;
    if (story.gathers && story.inputs[1].dtype == ACLOP_I64) {
        aclop_propose(search, &story, "the i64 index is read as i32s");
    }
    for (int way = 0; story.gathers && way < 2 * ACLOP_STRAYING_COUNT; way++) {
        for (int i = 0; i < ACLOP_COUNT_OF(widths); i++) {
            story.lookup = (aclop_lookup_faults){widths[i], .wraps_first = way % 2,
                                                 .straying = (aclop_straying)(way / 2)};
            aclop_propose(search, &story, "each index is cut to %d bits, as %s",
                          8 * (int)aclop_size_of(widths[i]), aclop_dtype_name(widths[i]));
        }
    }
}

static void mark_negative_indices(const aclop_search *search) {
    const int64_t count = search->inquiry->count;
    int64_t *indices = search->bench->indices;
    aclop_cursor cursor;
    aclop_cursor_begin_row_major(&cursor, &search->truth->inputs[1], 0);
    for (int64_t first = 0; first < count; first += 64) {
        const int64_t length = aclop_min(64, count - first);
        aclop_cursor_read(&cursor, length, ACLOP_I64, indices);
        uint64_t word = 0;
        for (int64_t i = 0; i < length; i++) {
            word |= (uint64_t)(indices[i] < 0) << i;
        }
        search->scratch[first / 64] = word;
    }
}

/* A wrong lookup can find the right value, as often as half the time among bools. */
void aclop_suspect_negative_index(aclop_search *search) {
    const int64_t count = search->inquiry->count;
    if (!search->truth->gathers) {
        return;
    }
    (void)aclop_try_on_failures(search, search->truth);
    int sampled = 0;
    for (int i = 0; i < search->bench->count; i++) {
        sampled += search->bench->indices[i] < 0;
    }
    if (2 * sampled < search->bench->count) {
        return;
    }
    mark_negative_indices(search);
    const int64_t negative = aclop_count_marks(search->scratch, search->scratch, count);
    const int64_t wrong = aclop_count_marks(search->scratch, search->inquiry->failures, count);
    const int64_t others_wrong = search->comparison->failed - wrong;
    double chance = 1; /* that so many failures would all fall on negative indices */
    for (int64_t i = 0; i < aclop_min(wrong, 1000); i++) {
        chance *= (double)(negative - i) / (double)(count - i);
    }
    const bool just_those = wrong == negative && others_wrong == 0;
    if (3 * wrong >= negative && 10 * others_wrong < count - negative &&
        (just_those || chance < 0.02)) {
        aclop_conclude(search, wrong,
                       "wrong lookups: %" PRId64 " of the %" PRId64
                       " with a negative index, and %" PRId64 " of the other %" PRId64,
                       wrong, negative, others_wrong, count - negative);
    }
}
