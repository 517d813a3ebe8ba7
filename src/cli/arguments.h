/* From a command line to a request. */
#ifndef ACLOP_CLI_ARGUMENTS_H
#define ACLOP_CLI_ARGUMENTS_H

#include "command.h"

/* Reads the words after the subcommand's name, moving the file names to the front of the array.
 * It opens no file. On bad usage it complains and returns false. */
bool parse_arguments(const command *chosen, int count, char **words, cli_request *result);

#endif
