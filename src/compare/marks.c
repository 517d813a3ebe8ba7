#include "compare/marks.h"

#include "base/integers.h"

#define TWO(i) UINT64_C(1) << (i), UINT64_C(2) << (i)
#define EIGHT(i) TWO(i), TWO((i) + 2), TWO((i) + 4), TWO((i) + 6)
const uint64_t aclop_mark_at[64] = {EIGHT(0),  EIGHT(8),  EIGHT(16), EIGHT(24),
                                    EIGHT(32), EIGHT(40), EIGHT(48), EIGHT(56)};

static bool has_inner_gap(uint64_t word, int64_t least) {
    uint64_t starts = ~word & ~(word - 1) & aclop_up_to_last_mark(word);
    for (int64_t length = 1; length < least && starts != 0;) {
        const int64_t step = aclop_min(length, least - length);
        starts &= starts >> step;
        length += step;
    }
    return starts != 0;
}

bool aclop_take_gap(aclop_gap_walk *walk, int64_t least, aclop_gap *gap) {
    while (walk->word != 0) {
        const uint64_t word = walk->word;
        *gap = (aclop_gap){walk->last, walk->base + aclop_first_mark(word) - walk->last - 1};
        /* Adding the lowest mark carries through the first run of them, and so clears it. */
        walk->word = has_inner_gap(word, least) ? word & (word + (word & (0 - word))) : 0;
        walk->last = walk->base + aclop_last_mark(word ^ walk->word);
        if (gap->length >= least) {
            return true;
        }
    }
    return false;
}

void aclop_spread_add(aclop_spread *spread, uint64_t word, int64_t base) {
    if (word == 0) {
        return;
    }
    if (word == UINT64_MAX && spread->count > 0 && spread->last == base - 1) { /* no gap to find */
        spread->count += 64;
        spread->last += 64;
        return;
    }
    if (spread->count == 0) {
        spread->first = spread->last = base + aclop_first_mark(word);
    }
    aclop_gap_walk walk = {word, base, spread->last};
    for (aclop_gap gap; aclop_take_gap(&walk, spread->longest.length + 1, &gap);) {
        spread->longest = gap;
    }
    spread->count += aclop_marks_in(word);
    spread->last = walk.last;
}

void aclop_spread_join(aclop_spread *spread, const aclop_spread *later) {
    if (spread->count == 0 || later->count == 0) {
        *spread = spread->count == 0 ? *later : *spread;
        return;
    }
    const aclop_gap between = {spread->last, later->first - spread->last - 1};
    spread->longest = between.length > spread->longest.length ? between : spread->longest;
    spread->longest =
        later->longest.length > spread->longest.length ? later->longest : spread->longest;
    spread->count += later->count;
    spread->last = later->last;
}
