#include "arguments.h"

#include "messages.h"
#include "values.h"

#include <string.h>

typedef struct option {
    option_id id;
    const char *name;
    const char *placeholder; /* NULL for a flag */
    const char *(*read)(const char *text, void *field);
    size_t field;
    const char *help;
} option;

#define FIELD(name) offsetof(cli_request, name)

static const option options[] = {
    {OPTION_VALUE, "--value", "V", read_scalar, FIELD(scalar),
     "the multiplier; 2 is an integer and 2.0 a float (default 1)"},
    {OPTION_ALPHA, "--alpha", "A", read_scalar, FIELD(scalar),
     "the multiplier; 2 is an integer and 2.0 a float (default 1)"},
    {OPTION_DECIMALS, "--decimals", "D", read_integer, FIELD(integer),
     "digits after the point; may be negative (default 0)"},
    {OPTION_DIM, "--dim", "D", read_integer, FIELD(integer), "the dimension; -1 is the last"},
    {OPTION_NORMS, "--norms", "TENSOR", read_text, FIELD(norms),
     "take each element as one step's norm"},
    {OPTION_MIN_STEPS, "--min-steps", "N", read_integer, FIELD(params.c_min_steps),
     "steps before jumps are looked for (default 7)"},
    {OPTION_THRESH_L1, "--thresh-l1", "X", read_positive, FIELD(params.c_thresh_l1),
     "a norm above this is level 1 (default 1e6)"},
    {OPTION_COEFF_L1, "--coeff-l1", "X", read_positive, FIELD(params.c_coeff_l1),
     "a rise of more spans than this is level 1 (default 1e5)"},
    {OPTION_THRESH_L2, "--thresh-l2", "X", read_positive, FIELD(params.c_thresh_l2),
     "a norm above this is level 2 (default 1e4)"},
    {OPTION_COEFF_L2, "--coeff-l2", "X", read_positive, FIELD(params.c_coeff_l2),
     "a rise of more spans than this is level 2 (default 5e3)"},
    {OPTION_OUTPUT, "--output", "OUT", read_output, FIELD(output),
     "write the result to a .npy file, or raw to .bin or .raw"},
    {OPTION_CHECK, "--check", "ACTUAL", read_text, FIELD(check),
     "compare a device's output with the result; a bare x.bin will do"},
    {OPTION_NUMERICS, "--numerics", "RECIPE", read_numerics, FIELD(options.numerics),
     "reference (default), stepwise, fused or torch"},
    {OPTION_AS, "--as", "DTYPE", read_float_dtype, FIELD(as),
     "convert the float inputs first; f64 gives a precise golden"},
    {OPTION_THREADS, "--threads", "N", read_threads, FIELD(options.threads),
     "use at most N threads (default 1)"},
    {OPTION_RULE, "--rule", "RULE", read_rule, FIELD(rule_named),
     "close (default; for gather, exact), exact, torch, ulp=N or ascend"},
    {OPTION_RTOL, "--rtol", "X", read_tolerance, FIELD(rtol),
     "your own relative tolerance, with --atol"},
    {OPTION_ATOL, "--atol", "X", read_tolerance, FIELD(atol),
     "your own absolute tolerance, with --rtol"},
    {OPTION_JSON, "--json", NULL, NULL, 0, "report the comparison as JSON"},
    {OPTION_DTYPE, "--dtype", "DTYPE", read_dtype, FIELD(dtype),
     "f16, bf16, f32, f64, i8 to i64, u8 to u64 or bool"},
    {OPTION_SHAPE, "--shape", "SHAPE", read_shape, FIELD(shape), "such as 2x3, 7 or scalar"},
    {OPTION_SEED, "--seed", "N", read_seed, FIELD(generator.seed),
     "give each input its own (default 0)"},
    {OPTION_RANGE, "--range", "LO:HI", read_range, FIELD(generator),
     "HI is excluded (default -1:1; integers -100:100 or 0:100)"},
    {OPTION_EDGES, "--edges", NULL, NULL, 0,
     "mix in ties, zeros, subnormals, limits, infinities and NaN"},
    {OPTION_HELP, "--help", NULL, NULL, 0, "print this help"},
    {0}};

/* Only these two have a short form, which is their first letter. */
static const unsigned short_options = OPTION_OUTPUT | OPTION_HELP;

static bool accepts(const command *chosen, const option *candidate) {
    return ((chosen->allowed | OPTION_HELP) & candidate->id) != 0;
}

/* Also finds a value that is part of the word, as in --name=value and -ovalue. */
static const option *find_option(const command *chosen, const char *word, const char **attached) {
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    *attached = word[length] ? word + length + (word[length] == '=') : NULL;
    for (const option *candidate = options; candidate->name; candidate++) {
        const bool named =
            word[1] == '-'
                ? strlen(candidate->name) == length && strncmp(word, candidate->name, length) == 0
                : (candidate->id & short_options) && word[1] == candidate->name[2];
        if (named && accepts(chosen, candidate)) {
            return candidate;
        }
    }
    return NULL;
}

/* Returns how many words the option took, or 0 after a complaint. */
static int take_option(const command *chosen, const char *word, const char *next,
                       cli_request *result) {
    const char *attached;
    const option *found = find_option(chosen, word, &attached);
    if (!found) {
        complain("%s has no option '%s'; see 'aclop %s --help'", chosen->name, word, chosen->name);
        return 0;
    }
    result->given |= found->id;
    if (!found->read) {
        if (attached) {
            complain("%s takes no value", found->name);
        }
        return attached ? 0 : 1;
    }
    const char *value = attached ? attached : next;
    if (!value) {
        complain("%s needs a value", found->name);
        return 0;
    }
    const char *complaint = found->read(value, (char *)result + found->field);
    if (complaint) {
        complain("%s: '%s' %s", found->name, value, complaint);
        return 0;
    }
    return attached ? 1 : 2;
}

static const char *first_name(unsigned set) {
    const option *first = options;
    while (!(first->id & set)) {
        first++;
    }
    return first->name;
}

static bool check_combination(const command *chosen, const cli_request *result) {
    const unsigned given = result->given;
    const unsigned tolerances = OPTION_RTOL | OPTION_ATOL;
    const unsigned comparing = given & (tolerances | OPTION_RULE | OPTION_JSON);
    const aclop_rule_kind kind = result->rule_named.kind;
    if (chosen->file_count != ANY_NUMBER_OF_FILES && result->file_count != chosen->file_count) {
        complain("%s takes %d file name%s, not %d; usage: aclop %s %s", chosen->name,
                 chosen->file_count, chosen->file_count == 1 ? "" : "s", result->file_count,
                 chosen->name, chosen->operands);
    } else if (chosen->required & ~given) {
        complain("%s needs %s", chosen->name, first_name(chosen->required & ~given));
    } else if ((given & OPTION_OUTPUT) && (given & OPTION_CHECK)) {
        complain("give --output or --check, not both");
    } else if (comparing && (chosen->allowed & ~given & OPTION_CHECK)) {
        complain("%s needs --check", first_name(comparing));
    } else if ((given & tolerances) && (~given & tolerances)) {
        complain("%s needs %s too; it may be 0", first_name(given & tolerances),
                 first_name(~given & tolerances));
    } else if ((given & tolerances) && kind != ACLOP_RULE_CLOSE && kind != ACLOP_RULE_TORCH) {
        complain("--rule %s takes no --rtol or --atol", aclop_rule_name(kind));
    } else {
        return true;
    }
    return false;
}

bool parse_arguments(const command *chosen, int count, char **words, cli_request *result) {
    *result = (cli_request){
        .files = words, .scalar = aclop_int(1), .params = aclop_silent_check_defaults()};
    bool options_ended = false;
    for (int at = 0; at < count && !(result->given & OPTION_HELP);) {
        char *word = words[at];
        int taken = 1;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            words[result->file_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            taken = take_option(chosen, word, at + 1 < count ? words[at + 1] : NULL, result);
        }
        if (taken == 0) {
            return false;
        }
        at += taken;
    }
    result->generator.edges = (result->given & OPTION_EDGES) != 0;
    return (result->given & OPTION_HELP) || check_combination(chosen, result);
}

aclop_rule requested_rule(const cli_request *request, aclop_rule_kind usual) {
    const bool named = (request->given & OPTION_RULE) != 0;
    if (!(request->given & OPTION_RTOL)) {
        return named ? request->rule_named : (aclop_rule){.kind = usual};
    }
    /* Zeros would leave a named rule its usual tolerances. */
    const bool keeps_name = named && (request->rtol != 0 || request->atol != 0);
    return (aclop_rule){.kind = keeps_name ? request->rule_named.kind : ACLOP_RULE_TOLERANCE,
                        .rtol = request->rtol,
                        .atol = request->atol};
}

static const char conventions[] =
    "A tensor is x.npy, x.npy:bf16 (16-bit integers, reinterpreted), x.bin:f16:2x3, or x.bin:f16\n"
    "(rank 1, as long as the file).\n"
    "Exit status: 0 passed, 1 mismatch or level 1, 2 bad usage or input.";

void print_overview(void) {
    puts("Usage: aclop COMMAND [ARGUMENTS]\n"
         "Compute Ascend NPU operators on the host, and check a device's output against them.\n\n"
         "Commands:");
    for (const command *each = commands; each->name; each++) {
        printf("  %-14s%s\n", each->name, each->summary);
    }
    puts("\nExamples:");
    for (const command *each = commands; each->name; each++) {
        printf("  aclop %s %s\n", each->name, each->example);
    }
    printf(
        "\n%s\n'aclop COMMAND --help' lists its options; 'aclop --version' prints the version.\n",
        conventions);
}

void print_help(const command *chosen) {
    printf("Usage: aclop %s %s [OPTIONS]\n%s.\n\nOptions:\n", chosen->name, chosen->operands,
           chosen->summary);
    for (const option *each = options; each->name; each++) {
        if (accepts(chosen, each)) {
            int width = printf("  ");
            width += each->id & short_options ? printf("-%c, ", each->name[2]) : 0;
            width += printf("%s %s", each->name, each->placeholder ? each->placeholder : "");
            printf("%*s%s\n", 22 - width, "", each->help);
        }
    }
    printf("\nExample:\n  aclop %s %s\n\n%s\n", chosen->name, chosen->example, conventions);
}
