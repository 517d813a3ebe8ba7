/* Keeping the score of a run through the zoo, and choosing the specimens for it. */
#ifndef TESTS_ZOO_SCORE_H
#define TESTS_ZOO_SCORE_H

#include "zoo/zoo.h"

typedef struct score {
    int correct, correct_passed;
    int faulty, faulty_failed;
    int with_cause, cause_first; /* those that have a known cause, and those given it first */
    int false_causes;            /* cases that are given any */
    int with_pattern, pattern_right;
} score;

typedef struct label {
    char chars[160];
} label;

/* Such as "addcmul f16 drops the last tile (uniform)". */
label label_of(const specimen *model, aclop_dtype dtype, const char *setting);

/* Calls `visit` for each dtype of each specimen. */
void for_each_kernel(const specimen *table, void (*visit)(const specimen *, aclop_dtype, void *),
                     void *context);

bool is_true_cause(const specimen *model, const char *cause);

/* Counts one case, and prints a line for each way in which it misses. `causes` ends with NULL. */
void tally(score *total, const specimen *model, const char *name, bool passed,
           const char *const *causes);

/* Prints the score, and returns whether it is good enough. */
bool report_score(const score *total, const char *title);

#endif
