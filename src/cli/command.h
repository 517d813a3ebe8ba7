/* A subcommand, and the request that a command line makes of it. */
#ifndef ACLOP_CLI_COMMAND_H
#define ACLOP_CLI_COMMAND_H

#include <aclop/aclop.h>

typedef enum exit_status { EXIT_PASSED = 0, EXIT_MISMATCH = 1, EXIT_BAD_INPUT = 2 } exit_status;

/* One bit each, so that a set of options is their union. */
typedef enum option_id {
    OPTION_SCALAR = 1 << 0,
    OPTION_NORMS = 1 << 1,
    OPTION_MIN_STEPS = 1 << 2,
    OPTION_THRESH_L1 = 1 << 3,
    OPTION_COEFF_L1 = 1 << 4,
    OPTION_THRESH_L2 = 1 << 5,
    OPTION_COEFF_L2 = 1 << 6,
    OPTION_OUTPUT = 1 << 7,
    OPTION_CHECK = 1 << 8,
    OPTION_NUMERICS = 1 << 9,
    OPTION_DEVICE = 1 << 10,
    OPTION_SATURATE = 1 << 11,
    OPTION_AS = 1 << 12,
    OPTION_THREADS = 1 << 13,
    OPTION_RULE = 1 << 14,
    OPTION_RTOL = 1 << 15,
    OPTION_ATOL = 1 << 16,
    OPTION_ALLOW = 1 << 17,
    OPTION_JSON = 1 << 18,
    OPTION_DTYPE = 1 << 19,
    OPTION_INDEX_DTYPE = 1 << 20,
    OPTION_SHAPE = 1 << 21,
    OPTION_SEED = 1 << 22,
    OPTION_RANGE = 1 << 23,
    OPTION_EDGES = 1 << 24,
    OPTION_HELP = 1 << 25
} option_id;

typedef struct cli_shape {
    int rank;
    int64_t extents[ACLOP_MAX_RANK];
} cli_shape;

typedef struct cli_request {
    const aclop_operator *op; /* that the subcommand computes, or writes inputs for */
    char **files;
    int file_count;
    unsigned given; /* the options that were there */

    const char *scalar_name; /* of the operator's own option, if that was given */
    aclop_scalar scalar;
    const char *output, *check, *norms;
    aclop_options options;
    aclop_silent_check_params params;
    aclop_dtype as;
    aclop_rule rule; /* all that --rule, --rtol, --atol and --allow ask for */
    double rtol, atol, allow;
    aclop_dtype dtype, index_dtype;
    cli_shape shape;
    aclop_generator generator;
} cli_request;

enum { ANY_NUMBER_OF_FILES = -1 };

typedef struct command {
    char name[32];
    char operands[128]; /* as in a usage line */
    int file_count;
    unsigned allowed, required; /* options */
    exit_status (*run)(const cli_request *request);
    const char *summary;
    char example[160];
    const aclop_operator *op; /* if the subcommand was made from its row */
} command;

/* The subcommands, from 0: one for each operator in the library's table, then the tools. Each
 * returns false if there is no such one. "add_relu" names "add-relu" too. */
bool command_at(int place, command *found);
bool find_command(const char *name, command *found);

/* Whether the subcommand takes an operator's name as its first word. */
static inline bool names_an_operator(const command *chosen) {
    return (chosen->allowed & OPTION_SCALAR) && !chosen->op;
}

exit_status run_operator(const cli_request *request);
exit_status run_silent_check(const cli_request *request);
exit_status run_compare(const cli_request *request);
exit_status run_generate(const cli_request *request);
exit_status run_inputs(const cli_request *request);
exit_status run_show(const cli_request *request);

/* Writes a result where --output says, or else prints it. */
bool deliver(const cli_request *request, const aclop_tensor *tensor);

/* A report on standard output, in the format that was asked for. A failed write is left to main,
 * which gives its reason as it does for all other output. */
aclop_report report_on(const cli_request *request, const char *actual_name);

#endif
