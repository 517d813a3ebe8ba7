/* Looking for causes. Each proposes stories, which are screened on a sample of the elements; the
 * best is then confirmed on them all. */
#ifndef ACLOP_CHECK_CAUSES_SEARCH_H
#define ACLOP_CHECK_CAUSES_SEARCH_H

#include "check/inquiry.h"

enum { ACLOP_SAMPLE = 64 };

typedef struct aclop_sample {
    int count;
    int64_t positions[ACLOP_SAMPLE]; /* in rising order */
} aclop_sample;

/* Where a cause must agree with the elements that passed. */
typedef enum aclop_reach { ACLOP_NOWHERE, ACLOP_IN_REGIONS, ACLOP_EVERYWHERE } aclop_reach;

typedef struct aclop_search {
    const aclop_inquiry *inquiry;
    const aclop_story *truth;
    const aclop_tensor *expected;
    const aclop_comparison *comparison;
    aclop_bench *bench;
    aclop_sample failing, passing;
    uint64_t *scratch; /* marks */

    /* For the cause that is being tried. */
    aclop_reach reach;
    double best_score;
    aclop_story best;
    uint64_t fill;         /* an element that the best story may view */
    aclop_finding finding; /* a cause that needs no story sets `explains` and the text itself */
} aclop_search;

/* Screens a story. If it is this cause's best so far, it is kept with that text. */
ACLOP_PRINTF(3, 4)
void aclop_propose(aclop_search *search, const aclop_story *story, const char *format, ...);

/* For a cause that has counted the failures that it explains. */
ACLOP_PRINTF(3, 4)
void aclop_conclude(aclop_search *search, int64_t explains, const char *format, ...);

/* Puts the failing sample on the bench, as the story has it. Returns how many match. */
int aclop_try_on_failures(aclop_search *search, const aclop_story *story);

/* In arithmetic.c */
void aclop_suspect_nan_dropped(aclop_search *search);
void aclop_suspect_saturation(aclop_search *search);
void aclop_suspect_overflow(aclop_search *search);
void aclop_suspect_flush_to_zero(aclop_search *search);
void aclop_suspect_no_relu(aclop_search *search);
void aclop_suspect_rounding_mode(aclop_search *search);
void aclop_suspect_narrow_type(aclop_search *search);

/* In operands.c */
void aclop_suspect_copy_of_input(aclop_search *search);
void aclop_suspect_swapped_operands(aclop_search *search);
void aclop_suspect_stuck_operand(aclop_search *search);
void aclop_suspect_index_width(aclop_search *search);
void aclop_suspect_negative_index(aclop_search *search);

/* In scalar.c */
void aclop_suspect_wrong_scalar(aclop_search *search);

/* In shift.c */
void aclop_suspect_shifted(aclop_search *search);

/* In storage.c */
void aclop_suspect_blank(aclop_search *search);
void aclop_suspect_fill(aclop_search *search);
void aclop_suspect_transposed(aclop_search *search);
void aclop_suspect_wrong_format(aclop_search *search);
void aclop_suspect_bit_flip(aclop_search *search);

#endif
