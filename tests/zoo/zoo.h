/* Model kernels, right and wrong, by which aclop_check and aclop_test_kernel are judged. They share
 * no code with the library. */
#ifndef TESTS_ZOO_H
#define TESTS_ZOO_H

#include <aclop/aclop.h>

#include "zoo/arithmetic.h"

/* One run of a model. Elements are bits, in row-major order. */
typedef struct launch {
    formula op;
    aclop_dtype dtype, index_dtype;
    method how;
    aclop_scalar scalar;
    int amount;                                   /* the specimen's */
    const aclop_tensor *shapes[ACLOP_MAX_INPUTS]; /* of the operands below */
    uint64_t *operands[ACLOP_MAX_INPUTS];         /* broadcast to out; an index is an i64 */
    const aclop_tensor *out;
    int64_t count;
    uint64_t *before; /* what out held */
    uint64_t *results;
} launch;

/* Sets the results from `first` up to `end` as the launch now describes them. */
void compute_range(launch *run, int64_t first, int64_t end);
void compute(launch *run);

/* The inputs on which a fault shows. Each kind also shows those before it. */
typedef enum inputs_kind {
    UNIFORM,
    REVEALING,
    EDGES,
    LARGE_UNIFORM /* apart: a step before the last overflows f16, as in no trial */
} inputs_kind;

typedef struct specimen {
    const char *name;
    formula op;
    unsigned dtypes;
    const char *cause; /* NULL for a correct kernel, and "" for a fault that has no known cause */
    void (*behave)(launch *run); /* NULL means compute */
    int amount;
    method how;
    const char *also;      /* other causes that reproduce it, separated by spaces */
    aclop_pattern pattern; /* NONE if it has no particular one */
    /* What aclop_check is to be given. aclop_test_kernel gets no such help. */
    inputs_kind needs;
    const char *scalar; /* NULL for the usual one */
    int64_t shape[3];   /* {0} for the usual ones */
} specimen;

enum {
    F16 = 1 << ACLOP_F16,
    BF16 = 1 << ACLOP_BF16,
    F32 = 1 << ACLOP_F32,
    F64 = 1 << ACLOP_F64,
    U8 = 1 << ACLOP_U8,
    I8 = 1 << ACLOP_I8,
    I16 = 1 << ACLOP_I16,
    I32 = 1 << ACLOP_I32,
    I64 = 1 << ACLOP_I64,
    HALVES = F16 | BF16,
    FLOATS = HALVES | F32 | F64
};

/* Each ends with a row that has no name. */
extern const specimen correct_kernels[], faulty_kernels[];

extern const char *const formula_names[];

/* Of aclop_kernel_test's signature. The context is a specimen. */
int zoo_kernel(const aclop_call *call, aclop_tensor *out);

#endif
