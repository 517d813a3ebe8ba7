/* Outlines of calls, drawn at random or written in tables, and the calls made from them. */
#ifndef TESTS_PLAN_H
#define TESTS_PLAN_H

#include "support/call.h"

/* More layout flags. An input that is CONVERTED has other_dtype; for an index, that means i32. */
enum { CONVERTED = SHARED << 1, SQUEEZED = SHARED << 2 /* broadcast, instead of stride 0 */ };

typedef enum destination {
    TO_VIEW,        /* _out, into a borrowed view with out_layout */
    TO_RESULT,      /* the plain form */
    TO_SELF,        /* the _inplace form */
    TO_LAST_INPUT,  /* _out, into the very same view as the last input */
    TO_BLANK,       /* _out, into {0} */
    TO_OWNER,       /* _out, into an owning tensor of the right shape */
    TO_OTHER_SHAPE, /* _out, into an owning tensor that must be resized */
    DESTINATION_COUNT
} destination;

typedef struct plan {
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK]; /* of the result */
    unsigned layouts[MAX_INPUTS];
    unsigned out_layout;
    destination to;
    aclop_dtype other_dtype;
    int dim;        /* for gather */
    int dim_extent; /* of self */
    aclop_numerics numerics;
    int threads;
    bool wild; /* the scalar or an element may be one that the operator refuses */
    bool saturate;
    aclop_device device;
} plan;

/* For a result of up to about `count` elements. Most plans lead to valid calls. */
plan random_plan(const operator_model *model, random_source *random, int64_t count);

/* Each legal way to set the recipe, the device and saturation: first the four recipes alone. */
enum { ARITHMETIC_COUNT = 13 };
extern const aclop_options arithmetics[ARITHMETIC_COUNT];

void set_arithmetic(plan *wanted, const aclop_options *arithmetic);

/* Mostly one of those, but now and then any combination. */
aclop_options random_arithmetic(random_source *random);

/* A dense f64 call that is large enough to start threads. */
plan plan_for_threads(const operator_model *model);

call stage(const operator_model *model, const plan *wanted, random_source *random);

/* A view of the scene's first buffer with the dtype and shape of `like`, and any strides. */
aclop_tensor arbitrary_view(scene *memory, random_source *random, aclop_tensor like);

/* A call whose descriptors are arbitrary, and sometimes invalid, views of one buffer. */
call arbitrary_call(const operator_model *model, random_source *random);

/* One of the dtypes that the operator computes in. */
aclop_dtype random_result_dtype(const operator_model *model, random_source *random);

#endif
