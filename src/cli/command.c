#include "command.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    COMPARING = OPTION_RULE | OPTION_RTOL | OPTION_ATOL | OPTION_ALLOW | OPTION_JSON,
    DELIVERING = OPTION_OUTPUT | OPTION_CHECK | OPTION_THREADS,
    CALLING = OPTION_SCALAR | OPTION_NUMERICS | OPTION_DEVICE | OPTION_SATURATE,
    MONITORING = DELIVERING | OPTION_JSON | OPTION_NORMS | OPTION_MIN_STEPS | OPTION_THRESH_L1 |
                 OPTION_COEFF_L1 | OPTION_THRESH_L2 | OPTION_COEFF_L2,
    DESCRIBING = OPTION_DTYPE | OPTION_SHAPE,
    GENERATING = DESCRIBING | OPTION_SEED | OPTION_EDGES | OPTION_THREADS
};

static const command tools[] = {
    {"silent-check", "GRAD... | --norms TENSOR", ANY_NUMBER_OF_FILES, MONITORING,
     .run = run_silent_check,
     .summary = "Look for silent data corruption in a run of gradients, one a step",
     .example = "grad0.npy grad1.npy grad2.npy"},
    {"compare", "ACTUAL EXPECTED", 2, COMPARING | OPTION_THREADS, .run = run_compare,
     .summary = "Compare a tensor with what it should be",
     .example = "device.bin golden.npy --rule ulp=1"},
    {"inputs", "OP FILE... --dtype DTYPE --shape SHAPE", ANY_NUMBER_OF_FILES,
     GENERATING | CALLING | OPTION_INDEX_DTYPE, .required = DESCRIBING, .run = run_inputs,
     .summary = "Write an operator's operands, with values that reveal a kernel's faults",
     .example = "round x.bin --dtype f16 --shape 64x500 --decimals 2"},
    {"generate", "-o OUT --dtype DTYPE --shape SHAPE", 0, GENERATING | OPTION_OUTPUT | OPTION_RANGE,
     .required = DESCRIBING | OPTION_OUTPUT, .run = run_generate,
     .summary = "Write seeded random values, the same on every platform",
     .example = "-o x.npy --dtype f16 --shape 64x512 --seed 1 --range -4:4"},
    {"show", "FILE", 1, .run = run_show, .summary = "Print a tensor, abridged if it is large",
     .example = "device.bin:bf16:2x3"}};

/* Returns where the new part starts. */
static char *append(char *text, size_t size, const char *format, ...) {
    char *end = text + strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(end, size - (size_t)(end - text), format, arguments);
    va_end(arguments);
    return end;
}

static command command_for(const aclop_operator *op) {
    command made = {.file_count = op->input_count,
                    .allowed = CALLING | DELIVERING | COMPARING | OPTION_AS,
                    .required = op->scalar_is_required ? OPTION_SCALAR : 0,
                    .run = run_operator,
                    .summary = op->summary,
                    .op = op};
    for (char *at = append(made.name, sizeof made.name, "%s", op->name); *at; at++) {
        *at = (char)(*at == '_' ? '-' : *at);
    }
    for (int i = 0; i < op->input_count; i++) {
        append(made.operands, sizeof made.operands, "%s%s", i ? " " : "", op->input_names[i]);
        append(made.example, sizeof made.example, "%s.npy ", op->input_names[i]);
    }
    for (char *at = made.operands; *at; at++) {
        *at = (char)toupper((unsigned char)*at);
    }
    if (op->scalar_is_required) {
        append(made.operands, sizeof made.operands, " --%s %c", op->scalar_name,
               toupper((unsigned char)op->scalar_name[0]));
    }
    if (op->scalar_name) {
        append(made.example, sizeof made.example, "--%s %s ", op->scalar_name,
               op->scalar_is_integer ? "1" : "0.5");
    }
    append(made.example, sizeof made.example, "--check device.bin");
    return made;
}

bool command_at(int place, command *found) {
    int row = 0;
    for (; aclop_operator_at(row); row++) {
        if (row == place) {
            *found = command_for(aclop_operator_at(row));
            return true;
        }
    }
    const bool exists = (size_t)(place - row) < sizeof tools / sizeof *tools;
    if (exists) {
        *found = tools[place - row];
    }
    return exists;
}

static bool is_named(const command *candidate, const char *name) {
    const char *own = candidate->name;
    while (*own && (tolower((unsigned char)*name) == *own || (*name == '_' && *own == '-'))) {
        own++;
        name++;
    }
    return !*own && !*name;
}

bool find_command(const char *name, command *found) {
    for (int place = 0; command_at(place, found); place++) {
        if (is_named(found, name)) {
            return true;
        }
    }
    return false;
}
