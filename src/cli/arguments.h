/* From a command line to a request, and the help that describes it. */
#ifndef ACLOP_CLI_ARGUMENTS_H
#define ACLOP_CLI_ARGUMENTS_H

#include "command.h"

/* Reads the words after the subcommand's name, moving the file names to the front of the array.
 * It opens no file. On bad usage it complains and returns false. */
bool parse_arguments(const command *chosen, int count, char **words, cli_request *result);

/* The rule that --rule, --rtol and --atol ask for, or `usual` if none of them was given. */
aclop_rule requested_rule(const cli_request *request, aclop_rule_kind usual);

void print_overview(void);
void print_help(const command *chosen);

#endif
