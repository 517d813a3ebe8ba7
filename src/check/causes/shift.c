/* Right values in the wrong place. A few failures each look for their value among the expected
 * ones, and the rest of the sample vote on the offsets that turn up. */
#include "check/causes/search.h"

#include "tensor/layout.h"

#include <inttypes.h>

enum {
    SEEKERS = 6,
    MOST_OFFSETS = 1 << 16, /* that one seeker puts to the vote */
    MOST_PROPOSALS = 12,
    VOTERS = 12,
    LUCKY_RUN = 16,
    STRIDE = 128 /* elements searched on one side before turning to the other */
};

typedef struct ballot {
    aclop_search *search;
    const void *expected;
    size_t size;
    int64_t count;
    uint64_t held[ACLOP_SAMPLE]; /* what the dump has at the failing sample's positions */
    double chance;               /* that a position picked blindly would suit the whole sample */
    int proposals;
} ballot;

static uint64_t expected_at(const ballot *vote, int64_t position) {
    return aclop_load_bits(vote->expected, vote->size, (position + vote->count) % vote->count);
}

/* Only a third need agree, since their bits may differ by rounding. They are the seeker's
 * neighbours in the sample, so that each of two tiles that have changed places can win a vote. */
static bool wins_vote(const ballot *vote, int seeker, int64_t offset) {
    const aclop_sample *failing = &vote->search->failing;
    const int voters = (int)aclop_min(VOTERS, failing->count);
    const int first = (int)aclop_max(0, aclop_min(seeker - voters / 2, failing->count - voters));
    int against = 0;
    int blank = 0;
    for (int i = first; i < first + voters && 3 * against <= 2 * (voters - blank); i++) {
        const bool agrees = expected_at(vote, failing->positions[i] + offset) == vote->held[i];
        against += !agrees;
        blank += agrees && vote->held[i] == 0;
    }
    return 3 * against <= 2 * (voters - blank);
}

static void propose_offset(ballot *vote, int64_t offset) {
    aclop_search *search = vote->search;
    const aclop_where *where = &search->comparison->where;
    const int64_t distance = (int64_t)aclop_magnitude(offset);

    aclop_story story = *search->truth;

    if (2 * (double)distance * vote->chance > 0.01) { /* so many offsets were tried to reach it */
        return;
    }
    /* If the whole tensor has turned, the shorter way round tells it better. */
    const bool turned = 2 * distance > vote->count && where->last - where->first > distance;
    const int64_t k = !turned ? offset : offset < 0 ? offset + vote->count : offset - vote->count;
    story.misplacement = (aclop_misplacement){.shift = k};
    aclop_propose(search, &story,
                  "each holds the right value from %" PRId64 " element%s %s (k = %" PRId64 ")",
                  k < 0 ? -k : k, k == 1 || k == -1 ? "" : "s", k < 0 ? "earlier" : "later", k);
    story.misplacement =
        (aclop_misplacement){distance, .back_from = (where->first + where->last + 1) / 2};
    aclop_propose(search, &story, "two runs have changed places, at a distance of %" PRId64,
                  distance);
}

/* These need no vote, which tells little where the results take only a few values. */
static void propose_usual_offsets(ballot *vote) {
    const aclop_tensor *expected = vote->search->expected;
    const aclop_where *where = &vote->search->comparison->where;
    const int64_t row = expected->rank > 0 ? expected->shape[expected->rank - 1] : 1;
    const int64_t distances[] = {1, 2, 32 / (int64_t)vote->size, row};
    for (int i = 0; i < ACLOP_COUNT_OF(distances); i++) {
        if (distances[i] < where->last - where->first) { /* else it may fit only round the end */
            propose_offset(vote, distances[i]);
            propose_offset(vote, -distances[i]);
        }
    }
}

/* Every tile or core may have worked on the first one's operands. The first repeats can be right
 * by chance, so the period may be a little less than the position of the first failure. */
static void propose_repeats(const ballot *vote) {
    aclop_story story = *vote->search->truth;
    const int64_t first = vote->search->comparison->where.first;
    for (int64_t period = first; period > aclop_max(1, first - LUCKY_RUN) && vote->chance < 1e-3;
         period--) {
        story.misplacement.period = period;
        aclop_propose(vote->search, &story, "the first %" PRId64 " results repeat throughout",
                      period);
    }
}

/* With no early exit this vectorises, and most strides lack the value. */
static bool may_hold(const ballot *vote, uint64_t bits, int64_t first, int64_t end) {
    uint64_t element = 0;
    aclop_store_integer(vote->search->expected->dtype, &element, 0, bits);
    const uint16_t start = aclop_load_u16(&element, 0);
    const int64_t halves = (int64_t)vote->size / 2;
    uint16_t seen = halves == 0;
    for (int64_t i = first * halves; i < end * halves; i++) {
        seen |= aclop_load_u16(vote->expected, i) == start;
    }
    return seen;
}

static bool is_decided(const ballot *vote) {
    return vote->search->best_score >= 1 || vote->proposals >= MOST_PROPOSALS;
}

/* Looks ever further on both sides, so that the nearest offset that fits is the one found. */
static void seek(ballot *vote, int seeker) {
    const int64_t home = vote->search->failing.positions[seeker];
    int offsets = 0;
    for (int64_t turn = 0;
         turn / 2 * STRIDE < vote->count && offsets < MOST_OFFSETS && !is_decided(vote); turn++) {
        const int64_t start = home + (turn % 2 ? -(turn / 2 + 1) : turn / 2) * STRIDE;
        const int64_t end = aclop_min(start + STRIDE, vote->count);
        const int64_t first = aclop_max(start, 0);
        const bool may = may_hold(vote, vote->held[seeker], first, end);
        for (int64_t at = first; may && at < end && !is_decided(vote); at++) {
            const bool holds =
                aclop_load_bits(vote->expected, vote->size, at) == vote->held[seeker];
            offsets += holds;
            if (holds && wins_vote(vote, seeker, at - home)) {
                vote->proposals++;
                propose_offset(vote, at - home);
            }
        }
    }
}

/* The share of the expected elements that have those bits, from a sample. None counts as rare. */
static double frequency_of(const ballot *vote, uint64_t bits) {
    const int64_t step = vote->count / 1024 | 1;
    int64_t seen = 0;
    for (int64_t at = 0; at < vote->count; at += step) {
        seen += aclop_load_bits(vote->expected, vote->size, at) == bits;
    }
    const double rarest = vote->size == 1 ? 0x1p-6 : 0x1p-9;
    return seen > 1 ? (double)(seen * step) / (double)vote->count : rarest;
}

void aclop_suspect_shifted(aclop_search *search) {
    const aclop_tensor *expected = search->expected;
    const int sampled = search->failing.count;
    if (!aclop_tensor_is_contiguous(expected)) {
        return;
    }
    ballot vote = {search, expected->data, aclop_dtype_size(expected->dtype),
                   search->inquiry->count, .chance = 1};
    (void)aclop_try_on_failures(search, search->truth);
    for (int i = 0; i < sampled; i++) {
        vote.held[i] = aclop_load_bits(search->bench->dump, vote.size, i);
        vote.chance *= vote.chance > 0x1p-60 ? fmin(1, frequency_of(&vote, vote.held[i])) : 1;
    }
    propose_usual_offsets(&vote);
    /* Zeros make poor seekers, as half of a Relu's results are 0. */
    for (int share = 0, seeker = 0; share < SEEKERS; share++, seeker++) {
        seeker = (int)aclop_max(seeker, share * sampled / SEEKERS);
        while (seeker < sampled && vote.held[seeker] == 0) {
            seeker++;
        }
        if (seeker < sampled) {
            seek(&vote, seeker);
        }
    }
    propose_repeats(&vote);
}
