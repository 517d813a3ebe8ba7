/* A bad region is seldom wrong in every element: a buffer of zeros is right wherever a Relu gives
 * 0. So gaps in it, and right elements at its edges, are weighed against how densely it fails. */
#include "compare/where.h"

#include "base/integers.h"
#include "numeric/dtype.h"

/* How far from an edge of the region the values are looked at. */
enum { NEARBY = 256 };

const char *aclop_pattern_name(aclop_pattern pattern) {
    static const char *const names[] = {"none", "single", "tail", "block", "periodic", "scattered"};
    return (unsigned)pattern <= ACLOP_PATTERN_SCATTERED ? names[pattern] : "unknown";
}

typedef struct element {
    uint64_t actual_bits;
    bool zero_is_due;
} element;

static element element_at(const aclop_pair *pair, int64_t position) {
    const aclop_dtype dtype = pair->actual.tensor->dtype;
    double room[2];
    const void *actual = aclop_side_read(&pair->actual, position, 1, dtype, &room[0]);
    const void *expected = aclop_side_read(&pair->expected, position, 1, ACLOP_F64, &room[1]);
    return (element){aclop_load_bits(actual, aclop_dtype_size(dtype), 0),
                     aclop_load_f64(expected, 0) == 0};
}

/* Counts the elements in [from, end) that are right and would not be if the fault at `edge` reached
 * them. One that holds the same value proves nothing, and nor does a 0, which most faults keep. */
static int64_t count_witnesses(aclop_failures *failures, int64_t from, int64_t end, int64_t edge) {
    const element faulty = element_at(failures->pair, edge);
    int64_t witnesses = 0;
    for (int64_t position = from; position < end; position++) {
        if (!aclop_fails_at(failures, position)) {
            const element right = element_at(failures->pair, position);
            witnesses += right.actual_bits != faulty.actual_bits &&
                         (!right.zero_is_due || faulty.zero_is_due);
        }
    }
    return witnesses;
}

/* From the first failure to the last. */
typedef struct region {
    int64_t failed, span;
    int64_t witnesses; /* in a long region, an estimate from its two ends */
} region;

static region region_of(aclop_failures *failures) {
    const aclop_spread *all = &failures->all;
    const int64_t span = all->last - all->first + 1;
    const int64_t head = aclop_min(NEARBY, span / 2);
    const int64_t tail = aclop_min(NEARBY, span - head);
    const int64_t end = all->last + 1;
    const int64_t witnesses = count_witnesses(failures, all->first, all->first + head, all->first) +
                              count_witnesses(failures, end - tail, end, all->last);
    const int64_t right = head + tail -
                          aclop_failures_within(failures, all->first, all->first + head).count -
                          aclop_failures_within(failures, end - tail, end).count;
    const double share = right > 0 ? (double)witnesses / (double)right : 1;
    return (region){all->count, span, (int64_t)(share * (double)(span - all->count) + 0.5)};
}

/* It has no gap that parts it in two, and is too dense or too compact to be a few strays. */
static bool is_one_region(const region *bad, int64_t longest_gap, int64_t count) {
    const bool unbroken = longest_gap <= aclop_max(2, bad->span / 16) ||
                          aclop_gap_is_likely(bad->failed, bad->span, longest_gap);
    const double share = (double)bad->span / (double)count;
    const bool compact =
        bad->failed >= 4 && (double)bad->failed * aclop_power(share, bad->failed - 1) < 1e-6;
    return unbroken && (bad->witnesses <= 3 * bad->failed || compact);
}

/* Whether the region could go on over the `distance` right elements next to it. Of the nearby ones,
 * `witnesses` say otherwise, and `leeway` of those may be flukes even where it has none inside. */
static bool may_extend(const region *bad, int64_t distance, int64_t witnesses, int64_t leeway) {
    enum { LONGEST_FLUKE = 24 };
    const double likely = bad->span > 64 ? 1e-5 : 1e-3; /* a short region offers little proof */
    if (distance > LONGEST_FLUKE &&
        aclop_chance_of_avoiding(bad->failed, bad->span + distance, distance) < likely) {
        return false;
    }
    const int64_t places = bad->failed + bad->witnesses + witnesses;
    return witnesses <= aclop_min(4, leeway) ||
           (bad->witnesses > 0 &&
            aclop_chance_of_avoiding(bad->failed, places, witnesses) >= likely);
}

static aclop_pattern place_of(aclop_failures *failures, const region *bad) {
    const int64_t first = failures->all.first;
    const int64_t last = failures->all.last;
    const int64_t after = failures->pair->count - 1 - last;
    const int64_t witnesses_after =
        count_witnesses(failures, last + 1, last + 1 + aclop_min(after, NEARBY), last);
    if (!may_extend(bad, after, witnesses_after, bad->span / 3)) {
        return ACLOP_PATTERN_BLOCK;
    }
    const int64_t witnesses_before =
        count_witnesses(failures, first - aclop_min(first, NEARBY), first, first);
    return may_extend(bad, first, witnesses_before, bad->span / 8) ? ACLOP_PATTERN_SCATTERED
                                                                   : ACLOP_PATTERN_TAIL;
}

aclop_where aclop_find_where(aclop_failures *failures) {
    const aclop_spread *all = &failures->all;
    aclop_where where = {.pattern = ACLOP_PATTERN_SINGLE, .first = all->first, .last = all->last};
    if (all->count == 1) {
        return where;
    }
    const region bad = region_of(failures);
    const bool solid = bad.witnesses == 0 && bad.span <= 2 * (int64_t)NEARBY;
    if (!solid && aclop_find_period(failures, &where)) {
        where.pattern = ACLOP_PATTERN_PERIODIC;
    } else if (solid || is_one_region(&bad, all->longest.length, failures->pair->count)) {
        where.pattern = place_of(failures, &bad);
    } else {
        where.pattern = ACLOP_PATTERN_SCATTERED;
    }
    return where;
}
