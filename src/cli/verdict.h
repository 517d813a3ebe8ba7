/* Printing the outcome of a comparison, as text or as JSON. */
#ifndef ACLOP_CLI_VERDICT_H
#define ACLOP_CLI_VERDICT_H

#include "command.h"

typedef struct verdict {
    const char *actual;   /* the file's name */
    const char *expected; /* NULL under --check */
    aclop_comparison comparison;
    const aclop_diagnosis *diagnosis; /* NULL unless recipes were tried */
} verdict;

/* Returns the exit status that the verdict calls for. */
exit_status print_verdict(const cli_request *request, const verdict *outcome);

#endif
