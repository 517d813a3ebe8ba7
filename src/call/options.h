/* Checking the options that every operator takes. */
#ifndef ACLOP_CALL_OPTIONS_H
#define ACLOP_CALL_OPTIONS_H

#include <aclop/options.h>
#include <aclop/status.h>

/* Replaces a NULL *options with the defaults. */
aclop_status aclop_check_options(const aclop_options **options);

/* Call it in the caller's float environment, once the results are in place. */
void aclop_warn(const aclop_options *options, const char *message);

#endif
