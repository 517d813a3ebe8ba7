/* What the command says on standard error: always one line. */
#ifndef ACLOP_CLI_MESSAGES_H
#define ACLOP_CLI_MESSAGES_H

#include "command.h"

void complain(const char *format, ...);

/* Reports the library's last failure if the status is one, and returns whether it was not. */
bool succeeded(aclop_status status);

/* The same, for a call that knew nothing of the files that its tensors came from. */
bool succeeded_on(char *const *files, int file_count, aclop_status status);

/* The error of a call that has just failed, without the C function's name, which means nothing on a
 * command line. */
const char *last_cause(void);

#endif
