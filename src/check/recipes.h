/* Running a call under each recipe and device, to see which give the dump or vouch for it. */
#ifndef ACLOP_CHECK_RECIPES_H
#define ACLOP_CHECK_RECIPES_H

#include <aclop/diagnose.h>

typedef struct aclop_survey {
    const aclop_call *call;
    const aclop_tensor *actual;
    aclop_options options; /* the caller's */

    aclop_tensor result; /* the runs take turns with it; free it afterwards */
    aclop_options held;  /* what gave it */
    int64_t differing;   /* from actual, once it has been weighed */

    /* Marks for the elements that no result has yet bounded from below, and from above. They are
     * NULL if nobody asks. */
    uint64_t *no_floor, *no_ceiling;
} aclop_survey;

/* Checks the call and actual, before any run. */
aclop_status aclop_begin_survey(aclop_survey *survey);

/* The survey's options, with that recipe in place of the caller's recipe or device. */
aclop_options aclop_with_recipe(const aclop_survey *survey, int recipe);

/* Makes the result that of those options, unless it is already. It must be of actual's kind. */
aclop_status aclop_run_survey(aclop_survey *survey, aclop_options options);

/* How far a result vouches for the elements of the dump. */
typedef enum aclop_trust {
    ACLOP_TRUST_NOTHING,
    ACLOP_TRUST_BITS,   /* those with the same bits pass */
    ACLOP_TRUST_FINITE, /* its finite values are floors and ceilings */
    ACLOP_TRUST_ALL     /* and its infinities and NaNs are allowed */
} aclop_trust;

/* Counts the result's differences from actual, and clears the marks that it vouches for. */
void aclop_weigh_result(aclop_survey *survey, aclop_trust trust);

/* Runs and weighs each recipe that takes the operands, with or without saturation. */
aclop_status aclop_try_recipes(aclop_survey *survey, bool saturate, aclop_trust trust,
                               aclop_diagnosis *diagnosis);

aclop_status aclop_try_devices(aclop_survey *survey, aclop_diagnosis *diagnosis);

#endif
