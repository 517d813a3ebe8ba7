/* Turning a survey's tally into a comparison: the verdict, and the elements that it names. */
#ifndef ACLOP_COMPARE_CONCLUSION_H
#define ACLOP_COMPARE_CONCLUSION_H

#include "compare/survey.h"

/* It must not be inlined, or its batch and the survey's would be on the stack together. */
void aclop_conclude_comparison(const aclop_pair *pair, const aclop_tally *tally, bool identical,
                               aclop_comparison *comparison);

#endif
