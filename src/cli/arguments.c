#include "arguments.h"

#include "messages.h"
#include "options.h"

#include <string.h>

/* Also finds a value that is part of the word, as in --name=value and -ovalue. */
static bool find_option(const command *chosen, const char *word, option *found,
                        const char **attached) {
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    *attached = word[length] ? word + length + (word[length] == '=') : NULL;
    for (int place = 0; option_at(chosen, place, found); place++) {
        if (word[1] == '-'
                ? strlen(found->name) == length && strncmp(word, found->name, length) == 0
                : (found->id & SHORT_OPTIONS) && word[1] == found->name[2]) {
            return true;
        }
    }
    return false;
}

static bool note_scalar(const option *found, cli_request *result) {
    const char *earlier = result->scalar_name;
    result->scalar_name = found->op->scalar_name;
    if (earlier && strcmp(earlier, result->scalar_name) != 0) {
        complain("--%s and %s belong to different operators", earlier, found->name);
        return false;
    }
    return true;
}

/* Returns how many words the option took, or 0 after a complaint. */
static int take_option(const command *chosen, const char *word, const char *next,
                       cli_request *result) {
    const char *attached;
    option found;
    if (!find_option(chosen, word, &found, &attached)) {
        complain("%s has no option '%s'; see 'aclop %s --help'", chosen->name, word, chosen->name);
        return 0;
    }
    if (found.op && !note_scalar(&found, result)) {
        return 0;
    }
    result->given |= found.id;
    if (!found.read) {
        if (attached) {
            complain("%s takes no value", found.name);
        }
        return attached ? 0 : 1;
    }
    const char *value = attached ? attached : next;
    if (!value) {
        complain("%s needs a value", found.name);
        return 0;
    }
    const char *complaint = found.read(value, (char *)result + found.field);
    if (complaint) {
        complain("%s: '%s' %s", found.name, value, complaint);
        return 0;
    }
    return attached ? 1 : 2;
}

/* The first of a set of options that the subcommand takes. */
static option first_of(const command *chosen, unsigned set) {
    option first;
    int place = 0;
    while (option_at(chosen, place, &first) && !(first.id & set)) {
        place++;
    }
    return first;
}

static void complain_of_operator(const command *chosen, const char *word) {
    char names[256] = "";
    for (int row = 0; aclop_operator_at(row); row++) {
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%s",
                       row == 0                     ? ""
                       : aclop_operator_at(row + 1) ? ", "
                                                    : " or ",
                       aclop_operator_at(row)->name);
    }
    if (word) {
        complain("%s: '%s' is not %s", chosen->name, word, names);
    } else {
        complain("%s needs an operator: %s", chosen->name, names);
    }
}

/* Takes the operator's name off the front of the files. */
static bool take_operator(const command *chosen, cli_request *result) {
    const char *word = result->file_count > 0 ? *result->files : NULL;
    const aclop_operator *op = aclop_operator_named(word);
    if (!op) {
        complain_of_operator(chosen, word);
        return false;
    }
    result->op = op;
    result->files++;
    result->file_count--;
    if (result->file_count != op->input_count) {
        complain("%s %s takes %d file name%s, one for each operand, not %d", chosen->name, word,
                 op->input_count, op->input_count == 1 ? "" : "s", result->file_count);
    } else if (result->scalar_name &&
               (!op->scalar_name || strcmp(result->scalar_name, op->scalar_name) != 0)) {
        complain("%s has no option '--%s'", word, result->scalar_name);
    } else if (op->scalar_is_required && !result->scalar_name) {
        complain("%s needs --%s", word, op->scalar_name);
    } else if (op->elementwise && (result->given & OPTION_INDEX_DTYPE)) {
        complain("%s has no index, so it takes no --index-dtype", word);
    } else {
        return true;
    }
    return false;
}

static bool check_combination(const command *chosen, const cli_request *result) {
    const unsigned given = result->given;
    const unsigned tolerances = OPTION_RTOL | OPTION_ATOL;
    const unsigned comparing = given & (tolerances | OPTION_RULE | OPTION_ALLOW | OPTION_JSON);
    const aclop_rule_kind kind = result->rule.kind;
    if (chosen->file_count != ANY_NUMBER_OF_FILES && result->file_count != chosen->file_count) {
        complain("%s takes %d file name%s, not %d; usage: aclop %s %s", chosen->name,
                 chosen->file_count, chosen->file_count == 1 ? "" : "s", result->file_count,
                 chosen->name, chosen->operands);
    } else if (chosen->required & ~given) {
        complain("%s needs %s", chosen->name, first_of(chosen, chosen->required & ~given).name);
    } else if (comparing && chosen->op && !result->check) {
        complain("%s needs --check", first_of(chosen, comparing).name);
    } else if (kind == ACLOP_RULE_ROUNDING && !chosen->op) {
        complain("--rule rounding needs the operands; use an operator's --check, or another rule");
    } else if ((given & tolerances) && (~given & tolerances)) {
        complain("%s needs %s too; it may be 0", first_of(chosen, given & tolerances).name,
                 first_of(chosen, ~given & tolerances).name);
    } else if ((given & tolerances) && kind != ACLOP_RULE_CLOSE && kind != ACLOP_RULE_TORCH) {
        complain("--rule %s takes no --rtol or --atol", aclop_rule_name(kind));
    } else if (result->options.device && result->options.numerics) {
        complain("--device picks the arithmetic, so it cannot go with --numerics %s",
                 aclop_numerics_name(result->options.numerics));
    } else {
        return true;
    }
    return false;
}

static aclop_rule_kind rule_kind(const cli_request *request) {
    const bool named = (request->given & OPTION_RULE) != 0;
    if (!(request->given & OPTION_RTOL)) {
        return named ? request->rule.kind : request->op ? ACLOP_RULE_ROUNDING : ACLOP_RULE_CLOSE;
    }
    /* Zeros would leave a named rule its usual tolerances. */
    return named && (request->rtol != 0 || request->atol != 0) ? request->rule.kind
                                                               : ACLOP_RULE_TOLERANCE;
}

/* Puts the flags and the defaults where the library looks for them. */
static void complete(cli_request *request) {
    if (request->op && !request->scalar_name) {
        request->scalar = aclop_int(request->op->scalar_default);
    }
    request->options.saturate = (request->given & OPTION_SATURATE) != 0;
    request->generator.edges = (request->given & OPTION_EDGES) != 0;
    request->rule = (aclop_rule){.kind = rule_kind(request),
                                 .ulps = request->rule.ulps,
                                 .rtol = request->rtol,
                                 .atol = request->atol,
                                 .allow = request->allow};
}

/* Standard input is "-", and may be followed by whatever follows a file's name. */
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && !strchr(":#[", word[1]);
}

bool parse_arguments(const command *chosen, int count, char **words, cli_request *result) {
    *result =
        (cli_request){.op = chosen->op, .files = words, .params = aclop_silent_check_defaults()};
    bool options_ended = false;
    for (int at = 0; at < count;) {
        char *word = words[at];
        int taken = 1;
        if (options_ended || !is_option(word)) {
            words[result->file_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            taken = take_option(chosen, word, at + 1 < count ? words[at + 1] : NULL, result);
        }
        if (taken == 0 || (result->given & OPTION_HELP)) {
            return taken > 0;
        }
        at += taken;
    }
    if ((names_an_operator(chosen) && !take_operator(chosen, result)) ||
        !check_combination(chosen, result)) {
        return false;
    }
    complete(result);
    return true;
}
