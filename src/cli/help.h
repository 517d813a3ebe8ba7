/* What --help prints. */
#ifndef ACLOP_CLI_HELP_H
#define ACLOP_CLI_HELP_H

#include "command.h"

void print_overview(void);
void print_help(const command *chosen);

#endif
