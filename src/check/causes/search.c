#include "check/causes/search.h"

#include "base/integers.h"
#include "check/marks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* When a cause is tried: always, while some failures are unexplained, or while all are. */
typedef enum standing { ALWAYS, IF_NEEDED, LAST_RESORT } standing;

/* Where two explain as much, the earlier comes first. Those with something to fit, such as a mode
 * or an offset, can be bent to more dumps, and so come late. */
static const struct {
    const char *name;
    void (*suspect)(aclop_search *search);
    aclop_reach reach;
    standing standing;
} causes[] = {
    {"saturation", aclop_suspect_saturation, ACLOP_EVERYWHERE, ALWAYS},
    {"nan-dropped", aclop_suspect_nan_dropped, ACLOP_EVERYWHERE, ALWAYS},
    {"overflow", aclop_suspect_overflow, ACLOP_EVERYWHERE, ALWAYS},
    {"flush-to-zero", aclop_suspect_flush_to_zero, ACLOP_EVERYWHERE, ALWAYS},
    {"no-relu", aclop_suspect_no_relu, ACLOP_EVERYWHERE, ALWAYS},
    {"negative-index", aclop_suspect_negative_index, ACLOP_EVERYWHERE, ALWAYS},
    {"unwritten", aclop_suspect_blank, ACLOP_IN_REGIONS, ALWAYS},
    {"copy-of-input", aclop_suspect_copy_of_input, ACLOP_IN_REGIONS, IF_NEEDED},
    {"swapped-operands", aclop_suspect_swapped_operands, ACLOP_EVERYWHERE, IF_NEEDED},
    {"stuck-operand", aclop_suspect_stuck_operand, ACLOP_EVERYWHERE, IF_NEEDED},
    {"transposed", aclop_suspect_transposed, ACLOP_EVERYWHERE, IF_NEEDED},
    {"wrong-format", aclop_suspect_wrong_format, ACLOP_EVERYWHERE, IF_NEEDED},
    {"unwritten", aclop_suspect_fill, ACLOP_IN_REGIONS, IF_NEEDED},
    {"rounding-mode", aclop_suspect_rounding_mode, ACLOP_EVERYWHERE, IF_NEEDED},
    {"narrow-type", aclop_suspect_narrow_type, ACLOP_EVERYWHERE, IF_NEEDED},
    {"index-width", aclop_suspect_index_width, ACLOP_EVERYWHERE, IF_NEEDED},
    {"wrong-scalar", aclop_suspect_wrong_scalar, ACLOP_EVERYWHERE, IF_NEEDED},
    {"shifted", aclop_suspect_shifted, ACLOP_NOWHERE, IF_NEEDED},
    {"bit-flip", aclop_suspect_bit_flip, ACLOP_NOWHERE, LAST_RESORT},
};

enum { MOST_PRECISE = 1 << 15 }; /* elements; more would take long to bound so in f64 */

/* Shares of the elements: of the failing sample, of all failures, and of the passes in reach. */
static const double enough_to_screen = 0.75;
static const double enough_to_explain = 0.9;
static const double most_contradicted = 0.02;

int aclop_try_on_failures(aclop_search *search, const aclop_story *story) {
    return aclop_count_matches(story, search->failing.positions, search->failing.count,
                               search->bench);
}

/* The share of the failures that a story explains, less that of the passes that it contradicts. */
static double screen(aclop_search *search, const aclop_story *story) {
    const aclop_sample *passing = &search->passing;
    const double score = (double)aclop_try_on_failures(search, story) / search->failing.count;
    if (score < enough_to_screen || search->reach != ACLOP_EVERYWHERE || passing->count == 0) {
        return score;
    }
    const int agreeing =
        aclop_count_matches(story, passing->positions, passing->count, search->bench);
    const int64_t failed = search->comparison->failed;
    const double contradicted = (double)(passing->count - agreeing) / passing->count;
    /* One stray may be noise. More suggest that the story foretells failures that are not there. */
    const bool overreaches =
        passing->count - agreeing > 1 &&
        contradicted * (double)(search->inquiry->count - failed) > (double)failed;
    return overreaches ? 0 : score - contradicted;
}

void aclop_propose(aclop_search *search, const aclop_story *story, const char *format, ...) {
    const double score = search->best_score < 1 ? screen(search, story) : 0;
    if (score < enough_to_screen || score <= search->best_score) {
        return;
    }
    search->best_score = score;
    search->best = *story;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(search->finding.text, sizeof search->finding.text, format, arguments);
    va_end(arguments);
}

void aclop_conclude(aclop_search *search, int64_t explains, const char *format, ...) {
    search->finding.explains = explains;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(search->finding.text, sizeof search->finding.text, format, arguments);
    va_end(arguments);
}

/* Scattered failures form a region wherever they lie about as close as they usually do. */
static void mark_clusters(const aclop_search *search) {
    const uint64_t *failures = search->inquiry->failures;
    const int64_t count = search->inquiry->count;
    int64_t longest_gap = 16;
    for (int wide = search->failing.count;
         2 * wide > search->failing.count && longest_gap < count;) {
        wide = 0;
        for (int i = 0; i < search->failing.count; i++) {
            const int64_t at = search->failing.positions[i];
            wide += aclop_next_mark(failures, at + 1, count) - at > longest_gap / 8;
        }
        longest_gap *= 2;
    }
    for (int64_t start = search->comparison->where.first, next = 0; start < count; start = next) {
        int64_t last = start;
        while ((next = aclop_next_mark(failures, last + 1, count)) < count &&
               next - last <= longest_gap) {
            last = next % 64 == 0 && failures[next / 64] == UINT64_MAX ? next + 63 : next;
        }
        aclop_mark_range(search->scratch, start, last + 1);
    }
}

static void mark_regions(const aclop_search *search) {
    const aclop_where *where = &search->comparison->where;
    if (where->pattern == ACLOP_PATTERN_SCATTERED) {
        mark_clusters(search);
    } else if (where->pattern == ACLOP_PATTERN_PERIODIC) {
        for (int64_t at = where->phase - where->period; at <= where->last; at += where->period) {
            aclop_mark_range(search->scratch, aclop_max(at, where->first),
                             aclop_min(at + where->width, where->last + 1));
        }
    } else {
        aclop_mark_range(search->scratch, where->first, where->last + 1);
    }
}

/* How many failures the best story explains, or 0 if the passes in its reach speak against it. */
static int64_t confirm(const aclop_search *search) {
    const aclop_inquiry *inquiry = search->inquiry;
    const int64_t count = inquiry->count;
    const int64_t failed = search->comparison->failed;
    uint64_t *marks = search->scratch;
    memcpy(marks, inquiry->failures, (size_t)aclop_mark_words(count) * sizeof *marks);
    if (search->reach == ACLOP_EVERYWHERE) {
        aclop_mark_range(marks, 0, count);
    } else if (search->reach == ACLOP_IN_REGIONS) {
        mark_regions(search);
    }
    const int64_t passes = aclop_count_marks(marks, marks, count) - failed;
    aclop_clear_matches(&search->best, passes + failed <= MOST_PRECISE, &inquiry->workshop, marks);
    const int64_t unexplained = aclop_count_marks(marks, inquiry->failures, count);
    const double contradicted = (double)(aclop_count_marks(marks, marks, count) - unexplained);
    const bool agrees = contradicted <= most_contradicted * (double)(passes + failed) &&
                        contradicted <= (1 - enough_to_explain) * (double)failed;
    return agrees ? failed - unexplained : 0;
}

static void list_cause(aclop_verdict *verdict, const aclop_finding *cause) {
    int place = verdict->cause_count;
    verdict->cause_count += place < ACLOP_MOST_CAUSES;
    for (; place > 0 && verdict->causes[place - 1].explains < cause->explains; place--) {
        if (place < ACLOP_MOST_CAUSES) {
            verdict->causes[place] = verdict->causes[place - 1];
        }
    }
    if (place < ACLOP_MOST_CAUSES) {
        verdict->causes[place] = *cause;
    }
}

static void try_causes(aclop_search *search, aclop_verdict *verdict) {
    const int64_t failed = verdict->comparison.failed;
    for (int i = 0; i < ACLOP_COUNT_OF(causes); i++) {
        const int64_t explained = verdict->cause_count > 0 ? verdict->causes[0].explains : 0;
        if (causes[i].standing == IF_NEEDED ? explained == failed
                                            : causes[i].standing == LAST_RESORT && explained > 0) {
            continue;
        }
        search->reach = causes[i].reach;
        search->best_score = 0;
        search->finding = (aclop_finding){.name = causes[i].name};
        causes[i].suspect(search);
        search->finding.explains =
            search->best_score > 0 ? confirm(search) : search->finding.explains;
        const bool adds = causes[i].standing == ALWAYS || search->finding.explains > explained;
        if (adds && (double)search->finding.explains >= enough_to_explain * (double)failed) {
            list_cause(verdict, &search->finding);
        }
    }
}

/* Only a failure that the true story cannot tell is evidence for another. That leaves out those
 * within rounding, and a gathered zero of the wrong sign. */
static void draw_failures(aclop_search *search) {
    aclop_sample *failing = &search->failing;
    failing->count = aclop_sample_marks(search->inquiry->faults, true, search->inquiry->count,
                                        ACLOP_SAMPLE, failing->positions);
    (void)aclop_try_on_failures(search, search->truth);
    failing->count = 0;
    for (int i = 0; i < search->bench->count; i++) {
        failing->positions[failing->count] = failing->positions[i];
        failing->count += !search->bench->matches[i];
    }
}

bool aclop_find_causes(const aclop_inquiry *inquiry) {
    aclop_search *search = malloc(sizeof *search);
    uint64_t *scratch = aclop_new_marks(inquiry->count);
    const bool has_room = search && scratch;
    if (has_room) {
        *search = (aclop_search){.inquiry = inquiry,
                                 .truth = &inquiry->truth,
                                 .expected = &inquiry->survey.result,
                                 .comparison = &inquiry->verdict->comparison,
                                 .bench = inquiry->workshop.benches,
                                 .scratch = scratch};
        draw_failures(search);
        search->passing.count = aclop_sample_marks(inquiry->failures, false, inquiry->count,
                                                   ACLOP_SAMPLE, search->passing.positions);
        if (search->failing.count > 0) {
            try_causes(search, inquiry->verdict);
        }
    }
    free(search);
    free(scratch);
    return has_room;
}
