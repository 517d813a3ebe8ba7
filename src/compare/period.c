/* Finding a period. Candidates come from the shape, from powers of two and from the distances
 * between the failures that follow long gaps. Each is tried on a sample. The best are then checked
 * against every failure, and against what chance would do. */
#include "compare/where.h"

#include "base/integers.h"
#include "platform/compiler.h"

enum {
    SCALES = 12,    /* of gap length, each a quarter of the one before */
    PER_SCALE = 12, /* gaps */
    FIRST_FAILURES = 96,
    SMALL_PERIOD = 64, /* all up to this one are tried */
    FINALISTS = 3,
    MOST_REGIONS = 64 /* as many as are weighed against chance */
};

/* The first failures, and the first gaps of at least each scale's length. One scale tells the gaps
 * between regions from those inside them, whichever that is. */
typedef struct sample {
    int point_count;
    int64_t points[FIRST_FAILURES + 2 * SCALES * PER_SCALE + 1];
    int scale_count;
    struct scale {
        int64_t least;
        int count;
        int64_t starts[PER_SCALE + 1]; /* the first failure, and the one after each gap */
    } scales[SCALES];
} sample;

static void record_gap(sample *s, aclop_gap gap) {
    const int64_t start = gap.after + gap.length + 1;
    for (struct scale *scale = s->scales; scale < s->scales + s->scale_count; scale++) {
        if (gap.length >= scale->least && scale->count <= PER_SCALE) {
            scale->starts[scale->count++] = start;
        }
    }
    s->points[s->point_count++] = gap.after;
    s->points[s->point_count++] = start;
}

static void take_sample(aclop_failures *failures, sample *s) {
    const aclop_spread *all = &failures->all;
    s->scale_count = 0;
    s->point_count = 0;
    for (int64_t least = (all->longest.length + 1) / 2; least > 0 && s->scale_count < SCALES;
         least /= 4) {
        s->scales[s->scale_count++] = (struct scale){least, 1, {all->first}};
    }
    for (int64_t at = all->first; at <= all->last && s->point_count < FIRST_FAILURES; at++) {
        s->points[s->point_count++] = at = aclop_next_failure(failures, at);
    }
    s->points[s->point_count++] = all->last;

    int open = s->scale_count; /* the finer scales fill up first */
    aclop_gap_walk walk = {.base = all->first - all->first % 64, .last = all->first};
    for (; open > 0 && walk.base <= all->last; walk.base += 64) {
        walk.word = aclop_failures_word(failures, walk.base);
        for (aclop_gap gap; open > 0 && aclop_take_gap(&walk, s->scales[open - 1].least, &gap);) {
            record_gap(s, gap);
            while (open > 0 && s->scales[open - 1].count > PER_SCALE) {
                open--;
            }
        }
    }
}

/* The tensor cut into pieces of one period. The failures lie from `low` to `high` in each. */
typedef struct folding {
    int64_t period;
    int64_t cut; /* where some piece starts, at most a period before position 0 */
    int64_t low, high;
    bool natural; /* the period is a row's length or a power of two */
    double score; /* the less the better */
} folding;

static int64_t modulo(int64_t value, int64_t period) {
    const int64_t remainder = value % period;
    return remainder < 0 ? remainder + period : remainder;
}

static int64_t width_of(const folding *fold) {
    return fold->high - fold->low + 1;
}

static void include(folding *fold, int64_t low, int64_t high) {
    fold->low = aclop_min(fold->low, low);
    fold->high = aclop_max(fold->high, high);
}

/* The longest gap holds a whole stretch between two regions. This cuts it where the sample, once
 * folded, leaves most room. */
static bool choose_cut(const aclop_spread *all, const sample *s, folding *fold) {
    const int64_t reach = aclop_min(fold->period, all->longest.length + 1);
    const int64_t bin = (reach - 1) / 63 + 1;
    uint64_t bins = 1 | ~aclop_marks_below((reach - 1) / bin + 1);
    for (int i = 0; i < s->point_count && bins != UINT64_MAX; i++) {
        const int64_t offset = modulo(s->points[i] - all->longest.after, fold->period);
        bins |= offset < reach ? UINT64_C(1) << offset / bin : 0;
    }
    aclop_spread taken = {0};
    aclop_spread_add(&taken, bins, 0);
    const int64_t middle = (2 * taken.longest.after + 2 + taken.longest.length) * bin / 2;
    fold->cut = modulo(all->longest.after + middle, fold->period) - fold->period;
    return taken.longest.length > 0;
}

/* Between the first failure and the last. */
static int64_t count_cuts(const aclop_spread *all, const folding *fold) {
    return (all->last - fold->cut) / fold->period - (all->first - fold->cut) / fold->period;
}

/* Whether enough is left between the regions. An element or two that are right in each row, such as
 * the diagonal of a transposed matrix, leave the failures all over. And unless that stretch is
 * exactly the longest gap, random failures should have hit it ten times or more. */
static bool leaves_room(const aclop_spread *all, const folding *fold) {
    const int64_t room = fold->period - width_of(fold);
    const double density = (double)all->count / (double)(all->last - all->first + 1);
    return fold->low > 0 && (room > 2 || fold->period <= 4 * room) &&
           (room >= all->longest.length || density * (double)(room * count_cuts(all, fold)) >= 10);
}

/* Widens the fold by what lies near its first cuts. That ends most false periods without a pass. */
static bool probe(aclop_failures *failures, folding *fold) {
    enum { CUTS = 256, REACH = 1024 };
    const aclop_spread *all = &failures->all;
    int64_t cut = all->first + modulo(fold->cut - all->first, fold->period);
    for (int i = 0; i < CUTS && cut < all->last && leaves_room(all, fold); i++) {
        const int64_t back = aclop_min(fold->period - 1 - fold->high, REACH);
        const aclop_spread before = aclop_failures_within(failures, cut - back, cut);
        const aclop_spread after =
            aclop_failures_within(failures, cut, cut + aclop_min(fold->low, REACH));
        fold->high = before.count > 0 ? before.last - cut + fold->period : fold->high;
        fold->low = after.count > 0 ? after.first - cut : fold->low;
        cut += fold->period;
    }
    return leaves_room(all, fold);
}

typedef struct search {
    aclop_failures *failures;
    sample sample;
    int count;
    folding best[FINALISTS];
} search;

static bool is_row_length(const aclop_tensor *tensor, int64_t period) {
    int64_t length = 1;
    for (int axis = tensor->rank - 1; axis > 0 && length < period; axis--) {
        length *= tensor->shape[axis];
    }
    return length == period;
}

static void shortlist(search *s, folding *fold) {
    for (int i = 0; i < s->count; i++) {
        if (s->best[i].period == fold->period) {
            return;
        }
    }
    const bool full = s->count == FINALISTS;
    if ((full && fold->score >= s->best[FINALISTS - 1].score) || !probe(s->failures, fold)) {
        return;
    }
    int place = full ? FINALISTS - 1 : s->count++;
    for (; place > 0 && fold->score < s->best[place - 1].score; place--) {
        s->best[place] = s->best[place - 1];
    }
    s->best[place] = *fold;
}

/* A few bad columns also fit many a period that divides the row, but leave most of its regions
 * empty, and the same ones in every row. */
static bool is_mostly_empty_in_rows(const search *s, int64_t period) {
    const aclop_tensor *tensor = s->failures->pair->actual.tensor;
    const int64_t row = tensor->shape[tensor->rank - 1];
    if (row % period != 0) {
        return false;
    }
    const int count = (int)aclop_min(s->failures->all.count, FIRST_FAILURES);
    uint64_t regions = 0;
    int64_t reach = 0;
    for (int i = 0; i < count && i < s->sample.point_count; i++) {
        regions |= aclop_mark_at[s->sample.points[i] % row / period % 64];
        reach = s->sample.points[i] - s->failures->all.first;
    }
    const int64_t hit = aclop_marks_in(regions);
    return reach >= 2 * row && 2 * hit <= aclop_min(row / period, 64) && 3 * hit <= count;
}

static void try_period(search *s, int64_t period) {
    const aclop_spread *all = &s->failures->all;
    folding fold = {.period = period, .low = period, .high = -1};
    if (period < 2 || period >= all->last - all->first || !choose_cut(all, &s->sample, &fold)) {
        return;
    }
    for (int i = 0; i < s->sample.point_count; i++) {
        const int64_t offset = (s->sample.points[i] - fold.cut) % period;
        include(&fold, offset, offset);
    }
    const int64_t regions = count_cuts(all, &fold) + 1;
    if (regions < 3 || is_mostly_empty_in_rows(s, period)) {
        return;
    }
    fold.natural =
        (period & (period - 1)) == 0 || is_row_length(s->failures->pair->actual.tensor, period);
    /* With few regions, whose edges happen to be right, a nearby period may fit a little better. */
    const double handicap = fold.natural ? 0 : 12 / (double)regions;
    const int64_t width = aclop_max(width_of(&fold), all->count / regions);
    fold.score = ((double)width + handicap) / (double)period;
    shortlist(s, &fold);
}

/* Regions may be missing, and their first elements may happen to be right. */
static void try_distances(search *s, const int64_t *starts, int count) {
    if (count < 2) {
        return;
    }
    const int64_t whole = starts[count - 1] - starts[0];
    int64_t shortest = whole;
    for (int i = 1; i < count; i++) {
        shortest = aclop_min(shortest, starts[i] - starts[i - 1]);
    }
    int64_t periods = 0;
    for (int i = 1; i < count; i++) {
        periods += (starts[i] - starts[i - 1] + shortest / 2) / shortest;
    }
    const int64_t estimate = (whole + periods / 2) / aclop_max(periods, 1);
    for (int64_t period = aclop_max(estimate - 2, SMALL_PERIOD + 1); period <= estimate + 2;
         period++) {
        try_period(s, period);
    }
}

static void try_candidates(search *s) {
    const aclop_tensor *tensor = s->failures->pair->actual.tensor;
    int64_t row = 1;
    for (int axis = tensor->rank - 1; axis > 0; axis--) {
        row *= tensor->shape[axis];
        try_period(s, row);
    }
    for (int64_t period = 2; period <= s->failures->pair->count / 2;
         period = period < SMALL_PERIOD ? period + 1 : 2 * period) {
        try_period(s, period);
    }
    for (int i = 0; i < s->sample.scale_count; i++) {
        const struct scale *scale = &s->sample.scales[i];
        try_distances(s, scale->starts, scale->count);
        try_distances(s, scale->starts + 1, scale->count - 1); /* the first may be cut short */
    }
}

/* Widens the fold to every failure. It stops early if one lies on a cut. */
static bool cover(aclop_failures *failures, folding *fold) {
    const int64_t period = fold->period;
    uint64_t seen[SMALL_PERIOD] = {0}; /* by offset, so that few words are taken apart */
    int64_t base = failures->all.first - failures->all.first % 64;
    int64_t offset = (base - fold->cut) % period;
    for (; base <= failures->all.last && fold->low > 0; base += 64) {
        uint64_t word = aclop_failures_word(failures, base);
        if (period <= SMALL_PERIOD) {
            word &= ~seen[offset];
            seen[offset] |= word;
        }
        for (int64_t start = -offset; word != 0; start += period) {
            const uint64_t piece = word & aclop_marks_below(start + period);
            if (piece != 0) {
                include(fold, aclop_first_mark(piece) - start, aclop_last_mark(piece) - start);
            }
            word ^= piece;
        }
        offset = (offset + 64) % period;
    }
    return leaves_room(&failures->all, fold);
}

/* The first regions that have a failure. */
typedef struct evidence {
    int64_t regions, skipped; /* the second counts those between that have none */
    int64_t failed, places;   /* from the first failure on, and up to the last */
    int64_t longest_gap;      /* within a region, its edges included */
} evidence;

static evidence gather_evidence(aclop_failures *failures, const folding *fold) {
    const aclop_spread *all = &failures->all;
    evidence e = {0};
    for (int64_t from = all->first; from <= all->last && e.regions < MOST_REGIONS; e.regions++) {
        const int64_t next = aclop_next_failure(failures, from);
        const int64_t start = next - (next - fold->cut) % fold->period + fold->low;
        const int64_t begin = aclop_max(start, 0);
        const int64_t end = aclop_min(start + width_of(fold), failures->pair->count);
        const aclop_spread inside = aclop_failures_within(failures, begin, end);
        const int64_t edge = aclop_max(inside.first - begin, end - 1 - inside.last);
        e.skipped += (next - from) / fold->period;
        e.failed += inside.count;
        e.places += end - begin;
        e.longest_gap = aclop_max(e.longest_gap, aclop_max(edge, inside.longest.length));
        from = start + fold->period;
    }
    return e;
}

/* Whether the regions fail alike, so that each failure in them counts as evidence of its own. */
static bool is_even(const evidence *e, int64_t width) {
    const int64_t places = e->places + e->skipped * width;
    return (e->longest_gap <= width / 16 ||
            aclop_gap_is_likely(e->failed, e->places, e->longest_gap)) &&
           (e->skipped == 0 || aclop_gap_is_likely(e->failed, places, width));
}

static bool beats_chance(aclop_failures *failures, const folding *fold) {
    const aclop_spread *all = &failures->all;
    const evidence e = gather_evidence(failures, fold);
    const int64_t width = width_of(fold);
    const int64_t span = all->last - all->first + 1;
    /* About how many other periods and phases would have done as well. */
    const double tries = (double)(fold->natural ? aclop_min(16, fold->period) : fold->period) *
                         (double)aclop_min(all->count, fold->period);
    const double unlikely = 1e-4 / tries;
    if (e.regions < 3) {
        return false;
    }
    if (aclop_power((double)width / (double)fold->period, e.regions - 1) < unlikely) {
        return true;
    }
    if (e.skipped == 0 && e.longest_gap == 0) { /* as regular as can be */
        return span >= 16 || is_row_length(failures->pair->actual.tensor, fold->period);
    }
    const int64_t cuts = count_cuts(all, fold);
    return is_even(&e, width) && aclop_chance_of_avoiding(all->count - 2, span - 2,
                                                          cuts * (fold->period - width)) < unlikely;
}

ACLOP_OUT_OF_LINE bool aclop_find_period(aclop_failures *failures, aclop_where *where) {
    if (failures->all.count < 3 || failures->all.longest.length == 0) {
        return false;
    }
    search s;
    s.failures = failures;
    s.count = 0;
    take_sample(failures, &s.sample);
    try_candidates(&s);
    for (folding *fold = s.best; fold < s.best + s.count; fold++) {
        if (cover(failures, fold) && beats_chance(failures, fold)) {
            where->period = fold->period;
            where->phase = modulo(fold->cut + fold->low, fold->period);
            where->width = width_of(fold);
            return true;
        }
    }
    return false;
}
