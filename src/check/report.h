/* A verdict as part of a longer report. Each needs the default float environment. */
#ifndef ACLOP_CHECK_REPORT_H
#define ACLOP_CHECK_REPORT_H

#include "compare/report.h"

/* The whole lines that aclop_report_verdict gives. */
void aclop_write_verdict(aclop_writer *out, const aclop_verdict *verdict);

/* The members of its JSON object. */
void aclop_write_json_verdict(aclop_writer *out, const void *subject, const aclop_report *report);

static inline const aclop_element_account *aclop_account_at(const aclop_verdict *verdict,
                                                            int place) {
    return place == ACLOP_FIRST_FAILURE ? &verdict->first_failure : &verdict->worst[place];
}

static inline bool aclop_is_lookup(const aclop_verdict *verdict) {
    return verdict->op && !verdict->op->elementwise;
}

/* Whether the account says what `rounding` allows. Integers and lookups have one right value. */
static inline bool aclop_has_allowance(const aclop_verdict *verdict,
                                       const aclop_element_account *account) {
    return aclop_dtype_is_float(verdict->comparison.actual_dtype) && !aclop_is_lookup(verdict) &&
           (account->has_range || account->allows_infinity || account->allows_minus_infinity ||
            account->allows_nan);
}

#endif
