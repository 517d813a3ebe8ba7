#include "compare/failures.h"

#include "base/integers.h"

#include <string.h>

uint64_t aclop_failures_word(aclop_failures *failures, int64_t base) {
    const aclop_pair *pair = failures->pair;
    aclop_batch *batch = failures->batch;
    if (pair->marks) {
        return pair->marks[base / 64];
    }
    const int64_t first = base - base % ACLOP_BATCH;
    if (first != failures->loaded) {
        failures->loaded = first;
        if (aclop_batch_read(batch, pair, first)) {
            memset(batch->marks, 0, sizeof batch->marks);
        } else {
            aclop_batch_measure(batch, pair);
        }
    }
    return batch->marks[(base - first) / 64];
}

int64_t aclop_next_failure(aclop_failures *failures, int64_t from) {
    for (int64_t base = from - from % 64;; base += 64) {
        const uint64_t word = aclop_failures_word(failures, base) & ~aclop_marks_below(from - base);
        if (word != 0) {
            return base + aclop_first_mark(word);
        }
    }
}

aclop_spread aclop_failures_within(aclop_failures *failures, int64_t from, int64_t end) {
    from = aclop_max(from, 0);
    end = aclop_min(end, failures->pair->count);
    aclop_spread spread = {0};
    for (int64_t base = from - from % 64; base < end; base += 64) {
        const uint64_t inside = aclop_marks_below(end - base) & ~aclop_marks_below(from - base);
        aclop_spread_add(&spread, aclop_failures_word(failures, base) & inside, base);
    }
    return spread;
}

double aclop_power(double base, int64_t exponent) {
    double power = 1;
    for (; exponent > 0; exponent /= 2) {
        power *= exponent % 2 ? base : 1;
        base *= base;
    }
    return power;
}

double aclop_chance_of_avoiding(int64_t count, int64_t places, int64_t avoided) {
    const int64_t more = aclop_max(count, avoided); /* the chance is symmetric in the two */
    double chance = 1;
    for (int64_t i = 0; i < aclop_min(count, avoided); i++) {
        if (places - more - i <= 0 || chance < 1e-40) {
            return 0;
        }
        chance *= (double)(places - more - i) / (double)(places - i);
    }
    return chance;
}

bool aclop_gap_is_likely(int64_t count, int64_t places, int64_t length) {
    return (double)count * aclop_chance_of_avoiding(count - 2, places - 2, length) >= 1e-4;
}
