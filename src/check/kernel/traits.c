/* Of the traits that every failing trial has, it picks the one that fewest passing trials share,
 * and then goes on among those that do. */
#include "check/kernel/traits.h"

#include "base/integers.h"

#include <inttypes.h>

typedef enum feature {
    LENGTH,
    ROW_LENGTH,
    RANK,
    IS_BROADCAST,
    IS_STRIDED,
    /* Those of an elementwise operator. */
    SCALAR_IS_USUAL,
    SCALAR_IS_NEGATIVE,
    SCALAR_HAS_FRACTION,
    /* Those of a gather. */
    AXIS_LENGTH,
    INDEX_BITS,
    DIM,
    DIM_IS_LAST,
    INDEX_IS_RESIZED
} feature;

static int64_t measure(const aclop_operator *op, const aclop_trial *trial, feature which) {
    const aclop_scalar given = trial->scalar;
    const double scalar = given.kind == ACLOP_SCALAR_INT ? (double)given.as.integer : given.as.real;
    switch (which) {
    case LENGTH: return trial->count;
    case ROW_LENGTH: return trial->rank > 0 ? trial->shape[trial->rank - 1] : 1;
    case RANK: return trial->rank;
    case IS_BROADCAST: return trial->shrinking[0] || trial->shrinking[1] || trial->shrinking[2];
    case IS_STRIDED: return trial->layout[0] || trial->layout[1] || trial->layout[2];
    case SCALAR_IS_USUAL: return scalar == (double)op->scalar_default;
    case SCALAR_IS_NEGATIVE: return scalar < 0;
    case SCALAR_HAS_FRACTION: return scalar != (double)(int64_t)scalar;
    case AXIS_LENGTH: return trial->axis_length;
    case INDEX_BITS: return trial->index_dtype == ACLOP_I32 ? 32 : 64;
    case DIM: return given.as.integer;
    case DIM_IS_LAST: return given.as.integer >= trial->rank - 1;
    default: return trial->rank > 0 && trial->axis_length != trial->shape[given.as.integer];
    }
}

typedef enum relation { IS_TRUE, IS_FALSE, EQUALS, NO_MULTIPLE, AT_LEAST, AT_MOST } relation;

/* Its text is `before`, then the scalar's name or any bound, then `after`. In a tie the earlier
 * row wins. */
static const struct trait {
    feature which;
    relation holds;
    const char *before, *after;
} traits[] = {
    {IS_BROADCAST, IS_TRUE, "operands of different shapes", ""},
    {IS_STRIDED, IS_TRUE, "an operand that is strided or unaligned", ""},
    {LENGTH, NO_MULTIPLE, "a length that is no multiple of ", ""},
    {ROW_LENGTH, NO_MULTIPLE, "rows whose length is no multiple of ", ""},
    {SCALAR_IS_USUAL, IS_FALSE, "other than the default ", ""},
    {SCALAR_IS_USUAL, IS_TRUE, "the default ", ""},
    {SCALAR_IS_NEGATIVE, IS_TRUE, "a negative ", ""},
    {SCALAR_HAS_FRACTION, IS_TRUE, "a fraction in ", ""},
    {INDEX_BITS, EQUALS, "an i", " index"},
    {DIM_IS_LAST, IS_TRUE, "the last axis as its dim", ""},
    {DIM_IS_LAST, IS_FALSE, "a dim other than the last", ""},
    {DIM, EQUALS, "dim ", ""},
    {DIM, AT_LEAST, "a dim of at least ", ""},
    {INDEX_IS_RESIZED, IS_TRUE, "an index that is not as long as self along dim", ""},
    {LENGTH, AT_LEAST, "a length of at least ", ""},
    {LENGTH, AT_MOST, "a length of at most ", ""},
    {RANK, AT_LEAST, "a rank of at least ", ""},
    {AXIS_LENGTH, AT_LEAST, "at least ", " elements of self along dim"},
    {ROW_LENGTH, AT_LEAST, "rows of at least ", " elements"},
};

typedef struct claim {
    const struct trait *trait;
    int64_t bound;
    int sharers; /* the passing trials, of those that are still alike, for which it holds too */
} claim;

static bool is_true_of(const claim *said, const aclop_operator *op, const aclop_trial *trial) {
    const int64_t value = measure(op, trial, said->trait->which);
    switch (said->trait->holds) {
    case IS_TRUE: return value != 0;
    case IS_FALSE: return value == 0;
    case EQUALS: return value == said->bound;
    case NO_MULTIPLE: return value % said->bound != 0;
    case AT_LEAST: return value >= said->bound;
    default: return value <= said->bound;
    }
}

typedef struct inquiry {
    const aclop_trials *trials;
    bool is_alike[ACLOP_MOST_TRIALS]; /* it passed on some elements, and has each trait so far */
    claim best;
} inquiry;

static void consider(inquiry *search, claim said) {
    const aclop_trials *trials = search->trials;
    for (int i = 0; i < trials->count; i++) {
        const bool holds = is_true_of(&said, trials->op, &trials->at[i]);
        if (trials->at[i].outcome == ACLOP_FAILED && !holds) {
            return;
        }
        said.sharers += search->is_alike[i] && holds;
    }
    search->best = said.sharers < search->best.sharers ? said : search->best;
}

static void consider_trait(inquiry *search, const struct trait *trait) {
    static const int64_t cores[] = {20, 40, 48};
    const aclop_trials *trials = search->trials;
    int64_t least = INT64_MAX;
    int64_t most = 0;
    if (trait->which >= SCALAR_IS_USUAL &&
        (trait->which < AXIS_LENGTH) != trials->op->elementwise) {
        return;
    }
    for (int i = 0; i < trials->count; i++) {
        if (trials->at[i].outcome == ACLOP_FAILED) {
            least = aclop_min(least, measure(trials->op, &trials->at[i], trait->which));
            most = aclop_max(most, measure(trials->op, &trials->at[i], trait->which));
        }
    }
    if (trait->holds != NO_MULTIPLE) {
        consider(search, (claim){trait, trait->holds == AT_MOST ? most : least, 0});
        return;
    }
    for (int64_t divisor = 2; divisor <= 65536; divisor *= 2) {
        consider(search, (claim){trait, divisor, 0});
    }
    for (int i = 0; i < ACLOP_COUNT_OF(cores); i++) {
        consider(search, (claim){trait, cores[i], 0});
    }
}

/* Whether as many failures, falling at random, would seldom miss all the trials that it rules out.
 */
static bool is_telling(int failed, int alike, int sharers) {
    double chance = 1;
    for (int i = 0; i < failed && chance > 0.001; i++) {
        chance *= (double)(failed + sharers - i) / (failed + alike - i);
    }
    return chance <= 0.001;
}

static void write_claim(aclop_writer *out, const aclop_operator *op, const claim *said) {
    const struct trait *trait = said->trait;
    aclop_write(out, "%s", trait->before);
    if (trait->which >= SCALAR_IS_USUAL && trait->which < AXIS_LENGTH) {
        aclop_write(out, "%s", op->scalar_name);
    } else if (trait->holds >= EQUALS) {
        aclop_write(out, "%" PRId64, said->bound);
    }
    aclop_write(out, "%s", trait->after);
}

void aclop_write_traits(aclop_writer *out, const aclop_trials *trials) {
    enum { MOST_CLAIMS = 3 };
    inquiry search = {.trials = trials};
    int failed = 0;
    int alike = 0;
    int claims = 0;
    for (int i = 0; i < trials->count; i++) {
        search.is_alike[i] = trials->at[i].outcome == ACLOP_PASSED && trials->at[i].count > 0;
        alike += search.is_alike[i];
        failed += trials->at[i].outcome == ACLOP_FAILED;
    }
    for (; claims < MOST_CLAIMS; claims++) {
        search.best = (claim){.sharers = alike};
        for (int row = 0; row < ACLOP_COUNT_OF(traits); row++) {
            consider_trait(&search, &traits[row]);
        }
        if (!search.best.trait || !is_telling(failed, alike, search.best.sharers)) {
            break;
        }
        aclop_write(out, "%s", claims == 0 ? "every failing trial has " : ", and ");
        write_claim(out, trials->op, &search.best);
        alike = search.best.sharers;
        for (int i = 0; i < trials->count; i++) {
            search.is_alike[i] &= is_true_of(&search.best, trials->op, &trials->at[i]);
        }
    }
    if (claims > 0 && alike > 0) {
        aclop_write(out, "; %d such trial%s\n", alike, alike == 1 ? " passes" : "s pass");
    } else if (claims > 0) {
        aclop_write(out, "; no such trial passes\n");
    }
}
