/* A story tells how a dump came about: from which operands, by which arithmetic, with which faults.
 * The verdict tests the true story against each element, and the causes try altered ones. */
#ifndef ACLOP_CHECK_STORY_STORY_H
#define ACLOP_CHECK_STORY_STORY_H

#include "check/bounds/bounds.h"
#include "iterate/parallel.h"

/* Element p of the dump has the operands of another position. All 0 means its own. */
typedef struct aclop_misplacement {
    int64_t shift;     /* p + shift, round the ends of the tensor; */
    int64_t back_from; /* but p - shift from this position on, unless it is 0 */
    int64_t period;    /* p modulo this, unless it is 0 */
} aclop_misplacement;

/* What a gather does with a coordinate that lies outside self. */
typedef enum aclop_straying {
    ACLOP_STRAYS_ON, /* into the next row */
    ACLOP_STRAYS_ROUND,
    ACLOP_STRAYS_TO_EDGE,
    ACLOP_STRAYING_COUNT
} aclop_straying;

/* A gather's story copies what it looks up in inputs[0] by inputs[1], along the scalar's axis. */
typedef struct aclop_lookup_faults {
    aclop_dtype cut_to; /* indices are cut to this dtype, unless it is 0, */
    bool wraps_first;   /* after the negative ones are wrapped */
    bool halves;        /* each i64 is read as two i32s */
    aclop_straying straying;
} aclop_lookup_faults;

typedef struct aclop_story {
    aclop_arithmetic arithmetic;
    aclop_dtype dtype; /* the result's, to which operands are converted */
    int input_count;
    aclop_tensor inputs[ACLOP_MAX_INPUTS]; /* views, each with the dump's element count */
    aclop_tensor dump;
    bool gathers;
    bool verbatim;       /* it copies with no fault, so needs no bounds */
    bool saturates;      /* a limit stands for an overflow, and 0 for NaN, */
    bool only_saturated; /* and nothing else does */

    /* Faults, beside those of the arithmetic. 0 is none. */
    aclop_misplacement misplacement;
    aclop_lookup_faults lookup;
    aclop_dtype inputs_through, result_through; /* narrower float types */
    bool flushes_inputs, flushes_result;
    bool drops_nan;
    bool swaps_bytes;
    uint64_t flipped_bits;
} aclop_story;

/* One worker's room for the elements that it is judging. */
typedef struct aclop_bench {
    aclop_bounds bounds;
    int count;
    uint64_t operands[ACLOP_MAX_INPUTS][ACLOP_JUDGED]; /* arrays of the story's dtype */
    uint64_t dump[ACLOP_JUDGED];                       /* an array of its own dtype */
    int64_t indices[ACLOP_JUDGED];                     /* a gather's, as they were given */
    double values[ACLOP_JUDGED];                       /* the dump's */
    uint64_t scratch[2][ACLOP_JUDGED];
    uint8_t wanted[ACLOP_JUDGED], matches[ACLOP_JUDGED];
} aclop_bench;

typedef struct aclop_workshop {
    aclop_team team;
    aclop_bench *benches; /* one for each worker */
} aclop_workshop;

/* That the dump is the tensor, which has its element count, as it stands. */
aclop_story aclop_story_of_copy(const aclop_tensor *tensor, const aclop_tensor *dump);

/* That the dump is the result of a call that has been run, and gave `expected`. */
aclop_story aclop_story_of_call(const aclop_call *call, const aclop_tensor *expected,
                                const aclop_tensor *dump);

/* Adds count elements from position `first` to those on the bench. */
void aclop_load_bench(const aclop_story *story, int64_t first, int count, aclop_bench *bench);

/* Loads at most ACLOP_JUDGED positions onto the bench, and returns how many match the story. */
int aclop_count_matches(const aclop_story *story, const int64_t *positions, int count,
                        aclop_bench *bench);

/* Clears the marks of the elements that match the story. Unless `precise`, an f64 that is a few
 * last places off may match too. */
void aclop_clear_matches(const aclop_story *story, bool precise, const aclop_workshop *workshop,
                         uint64_t *marks);

/* Sets `matches` for the wanted elements on the bench, whose bounds have been begun. */
void aclop_match_floats(const aclop_story *story, bool precise, aclop_bench *bench);
void aclop_match_integers(const aclop_story *story, aclop_bench *bench);

/* Whether each element on the bench has the bits that the operator gives under those options. */
bool aclop_rerun_bench(const aclop_story *story, const aclop_options *options, aclop_bench *bench,
                       uint8_t *same);

/* Rounds count elements to a narrower float type, and back. */
void aclop_pass_through(aclop_dtype narrow, aclop_dtype dtype, void *elements, int count,
                        void *scratch);

void aclop_look_up(const aclop_story *story, int64_t first, int count, aclop_bench *bench);

#endif
