/* What the benchmark times. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include <aclop/aclop.h>

typedef enum bench_shape {
    SQUARE,
    POWER_OF_TWO,
    ROWS_OF_3,
    SQUARES_OF_2,
    CUBE,
    IMAGES,
    VECTOR
} bench_shape;

typedef enum bench_layout {
    DENSE,
    ROW,         /* one row, broadcast */
    COLUMN,      /* one column, broadcast */
    EXPANDED,    /* one column, with a zero stride */
    SCALAR,      /* rank 0 */
    PER_CHANNEL, /* [C, 1, 1] */
    TRANSPOSED,  /* the last two axes */
    CHANNELS_LAST,
    REVERSED, /* along the last axis */
    GAPPED,   /* every other element */
    PADDED    /* rows with room between them */
} bench_layout;

typedef struct bench_case {
    const char *name;
    const char *op;
    const char *dtypes; /* separated by spaces */
    double scalar;
    const char *form;         /* NULL: "out" */
    const char *second_dtype; /* of input 1, or of a copy's output; NULL: the usual one */
    bench_shape shape;
    bench_layout inputs[3];
    bench_layout out;
    aclop_numerics numerics;
} bench_case;

/* Each ends with a case that has no name. */
extern const bench_case bench_main_suite[];
extern const bench_case bench_wide_suite[];

#endif
