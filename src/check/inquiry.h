/* A dump that has been judged, for those who go on to describe it. */
#ifndef ACLOP_CHECK_INQUIRY_H
#define ACLOP_CHECK_INQUIRY_H

#include "check/recipes.h"
#include "check/story/story.h"

#include <aclop/check.h>

typedef struct aclop_inquiry {
    aclop_survey survey; /* its result is the expected one */
    aclop_story truth;
    aclop_workshop workshop;
    int64_t count;
    const uint64_t *failures; /* marks, under the caller's rule */
    const uint64_t *faults;   /* those of them that `rounding` fails too */
    aclop_verdict *verdict;   /* with its comparison filled in */
} aclop_inquiry;

void aclop_take_notes(const aclop_inquiry *inquiry);

/* False if memory runs out. */
bool aclop_find_causes(const aclop_inquiry *inquiry);

/* Gives each listed failure its operands and allowed range. It may change the survey's result. */
aclop_status aclop_account_for_failures(aclop_inquiry *inquiry);

#endif
