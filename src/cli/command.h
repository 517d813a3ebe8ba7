/* A subcommand, and the request that a command line makes of it. */
#ifndef ACLOP_CLI_COMMAND_H
#define ACLOP_CLI_COMMAND_H

#include <aclop/aclop.h>

typedef enum exit_status { EXIT_PASSED = 0, EXIT_MISMATCH = 1, EXIT_BAD_INPUT = 2 } exit_status;

/* One bit each, so that a set of options is their union. */
typedef enum option_id {
    OPTION_VALUE = 1 << 0,
    OPTION_ALPHA = 1 << 1,
    OPTION_DECIMALS = 1 << 2,
    OPTION_DIM = 1 << 3,
    OPTION_NORMS = 1 << 4,
    OPTION_MIN_STEPS = 1 << 5,
    OPTION_THRESH_L1 = 1 << 6,
    OPTION_COEFF_L1 = 1 << 7,
    OPTION_THRESH_L2 = 1 << 8,
    OPTION_COEFF_L2 = 1 << 9,
    OPTION_OUTPUT = 1 << 10,
    OPTION_CHECK = 1 << 11,
    OPTION_NUMERICS = 1 << 12,
    OPTION_AS = 1 << 13,
    OPTION_THREADS = 1 << 14,
    OPTION_RULE = 1 << 15,
    OPTION_RTOL = 1 << 16,
    OPTION_ATOL = 1 << 17,
    OPTION_JSON = 1 << 18,
    OPTION_DTYPE = 1 << 19,
    OPTION_SHAPE = 1 << 20,
    OPTION_SEED = 1 << 21,
    OPTION_RANGE = 1 << 22,
    OPTION_EDGES = 1 << 23,
    OPTION_HELP = 1 << 24
} option_id;

typedef struct cli_shape {
    int rank;
    int64_t extents[ACLOP_MAX_RANK];
} cli_shape;

typedef struct cli_request {
    char **files;
    int file_count;
    unsigned given; /* the options that were there */

    aclop_scalar scalar; /* --value or --alpha */
    int64_t integer;     /* --decimals or --dim */
    const char *output, *check, *norms;
    aclop_options options;
    aclop_silent_check_params params;
    aclop_dtype as;
    aclop_rule rule_named;
    double rtol, atol;
    aclop_dtype dtype;
    cli_shape shape;
    aclop_generator generator;
} cli_request;

enum { ANY_NUMBER_OF_FILES = -1 };

typedef struct command {
    const char *name;
    const char *operands; /* as in a usage line */
    int file_count;
    unsigned allowed, required; /* options */
    exit_status (*run)(const cli_request *request);
    const char *summary;
    const char *example;
} command;

extern const command commands[]; /* ends with a NULL name */

/* Takes "add_relu" for "add-relu" too. NULL if there is none. */
const command *find_command(const char *name);

exit_status run_addcmul(const cli_request *request);
exit_status run_add_relu(const cli_request *request);
exit_status run_round(const cli_request *request);
exit_status run_gather(const cli_request *request);
exit_status run_silent_check(const cli_request *request);
exit_status run_compare(const cli_request *request);
exit_status run_generate(const cli_request *request);
exit_status run_show(const cli_request *request);

/* Writes a result where --output says, or else prints it. */
exit_status deliver(const cli_request *request, const aclop_tensor *tensor);

#endif
