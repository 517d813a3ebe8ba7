/* The fixed list of calls that a kernel is tried on. */
#ifndef ACLOP_CHECK_KERNEL_TRIALS_H
#define ACLOP_CHECK_KERNEL_TRIALS_H

#include <aclop/kernel_test.h>

/* How an operand's shape differs from the result's. A gather's self is longer there instead. */
typedef enum aclop_shrinking {
    ACLOP_WHOLE,
    ACLOP_TO_SCALAR,
    ACLOP_TO_ROW,    /* only the last axis is left */
    ACLOP_TO_COLUMN, /* the last axis has extent 1 */
    ACLOP_TO_SLAB,   /* the one before it has */
    ACLOP_SHRINKINGS
} aclop_shrinking;

typedef enum aclop_layout {
    ACLOP_DENSE,
    ACLOP_COLUMN_MAJOR,
    ACLOP_PADDED_ROWS,
    ACLOP_EVERY_OTHER,
    ACLOP_REVERSED,
    ACLOP_REPEATED,  /* the first axis has stride 0 */
    ACLOP_UNALIGNED, /* dense, but one element past a 64-byte boundary */
    ACLOP_LAYOUTS
} aclop_layout;

typedef struct aclop_trial {
    int64_t number;
    int64_t count; /* of the result's elements */
    int rank;
    int64_t shape[ACLOP_MAX_RANK]; /* the result's */
    aclop_scalar scalar;
    aclop_dtype index_dtype; /* for a gather, */
    int64_t axis_length;     /* with self's extent along dim */
    aclop_shrinking shrinking[ACLOP_MAX_INPUTS];
    aclop_layout layout[ACLOP_MAX_INPUTS];
    enum { ACLOP_NOT_RUN, ACLOP_PASSED, ACLOP_SKIPPED, ACLOP_FAILED } outcome;
} aclop_trial;

enum { ACLOP_MOST_TRIALS = 320 };

typedef struct aclop_trials {
    const aclop_operator *op;
    aclop_dtype dtype;
    int count;
    aclop_trial at[ACLOP_MOST_TRIALS]; /* from small to large */
} aclop_trials;

/* The test's operator and dtype are ones that the checked options take. It may record an error. */
void aclop_list_trials(const aclop_kernel_test *test, const aclop_options *options,
                       aclop_trials *trials);

/* Gives an operand its rank and shape. */
void aclop_shape_operand(const aclop_operator *op, const aclop_trial *trial, int operand,
                         aclop_tensor *tensor);

#endif
