#include "check/marks.h"

#include "base/integers.h"
#include "compare/marks.h"
#include "generate/random.h"

#include <stdlib.h>

uint64_t *aclop_new_marks(int64_t count) {
    return calloc((size_t)aclop_mark_words(count) + 1, sizeof(uint64_t));
}

void aclop_mark_range(uint64_t *marks, int64_t first, int64_t end) {
    for (; first < end; first = (first | 63) + 1) {
        marks[first / 64] |= aclop_marks_below(end - first) << first % 64;
    }
}

int64_t aclop_count_marks(const uint64_t *marks, const uint64_t *others, int64_t count) {
    int64_t shared = 0;
    for (int64_t i = 0; i < aclop_mark_words(count); i++) {
        shared += aclop_marks_in(marks[i] & others[i]);
    }
    return shared;
}

int64_t aclop_next_mark(const uint64_t *marks, int64_t first, int64_t count) {
    for (; first < count; first = (first | 63) + 1) {
        const uint64_t rest = marks[first / 64] >> first % 64;
        if (rest) {
            return first + aclop_first_mark(rest);
        }
    }
    return count;
}

/* One at random from the next share of those that are left. */
static int64_t next_rank(int taken, int wanted, int64_t total) {
    const int64_t first = taken * (total / wanted) + aclop_min(taken, total % wanted);
    const int64_t share = total / wanted + (taken < total % wanted);
    return first + (int64_t)aclop_random_below(aclop_random(0, (uint64_t)taken), (uint64_t)share);
}

int aclop_sample_marks(const uint64_t *marks, bool marked, int64_t count, int most,
                       int64_t *positions) {
    const int64_t ones = aclop_count_marks(marks, marks, count);
    const int64_t total = marked ? ones : count - ones;
    const int wanted = (int)aclop_min(most, total);
    int64_t first = -64;
    int64_t passed = 0;
    uint64_t word = 0;
    for (int taken = 0; taken < wanted; taken++) {
        const int64_t rank = next_rank(taken, wanted, total);
        while (passed + aclop_marks_in(word) <= rank) {
            passed += aclop_marks_in(word);
            first += 64;
            word = marked ? marks[first / 64] : ~marks[first / 64];
        }
        for (; passed < rank; passed++) {
            word &= word - 1;
        }
        positions[taken] = first + aclop_first_mark(word);
    }
    return wanted;
}
