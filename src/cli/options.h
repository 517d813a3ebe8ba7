/* The table of options. */
#ifndef ACLOP_CLI_OPTIONS_H
#define ACLOP_CLI_OPTIONS_H

#include "command.h"

typedef struct option {
    option_id id;
    char name[40];
    char placeholder[8]; /* empty for a flag */
    const char *(*read)(const char *text, void *field);
    size_t field; /* in a cli_request */
    char help[96];
    const aclop_operator *op; /* if the option is its scalar */
} option;

/* The options that a subcommand takes, from 0. Returns false past the last. */
bool option_at(const command *chosen, int place, option *found);

/* Only these two have a short form, which is their first letter. */
enum { SHORT_OPTIONS = OPTION_OUTPUT | OPTION_HELP };

#endif
