#include "command.h"

enum {
    COMPARING = OPTION_RULE | OPTION_RTOL | OPTION_ATOL | OPTION_JSON,
    DELIVERING = OPTION_OUTPUT | OPTION_CHECK | OPTION_THREADS,
    COMPUTING = DELIVERING | COMPARING | OPTION_NUMERICS | OPTION_AS,
    MONITORING = DELIVERING | OPTION_NORMS | OPTION_MIN_STEPS | OPTION_THRESH_L1 | OPTION_COEFF_L1 |
                 OPTION_THRESH_L2 | OPTION_COEFF_L2,
    DESCRIBING = OPTION_OUTPUT | OPTION_DTYPE | OPTION_SHAPE,
    GENERATING = DESCRIBING | OPTION_SEED | OPTION_RANGE | OPTION_EDGES
};

const command commands[] = {
    {"addcmul", "SELF T1 T2", 3, COMPUTING | OPTION_VALUE, 0, run_addcmul,
     "Compute SELF + T1 * T2 * value", "self.npy a.npy b.npy --value 0.1 --check device.bin"},
    {"add-relu", "SELF OTHER", 2, COMPUTING | OPTION_ALPHA, 0, run_add_relu,
     "Compute max(SELF + OTHER * alpha, 0)", "x.npy y.bin:f16:2x3 --alpha -1 -o golden.npy"},
    {"round", "SELF", 1, COMPUTING | OPTION_DECIMALS, 0, run_round,
     "Round to a number of decimals, ties to even", "x.npy --decimals 2"},
    {"gather", "SELF INDEX --dim D", 2, COMPUTING | OPTION_DIM, OPTION_DIM, run_gather,
     "Pick elements of SELF along one dimension", "x.npy index.npy --dim -1 --check device.bin"},
    {"silent-check", "GRAD... | --norms TENSOR", ANY_NUMBER_OF_FILES, MONITORING, 0,
     run_silent_check, "Look for silent data corruption in a run of gradients, one a step",
     "grad0.npy grad1.npy grad2.npy"},
    {"compare", "ACTUAL EXPECTED", 2, COMPARING, 0, run_compare,
     "Compare a tensor with what it should be", "device.bin:f16:2x3 golden.npy --rule ulp=1"},
    {"generate", "-o OUT --dtype DTYPE --shape SHAPE", 0, GENERATING, DESCRIBING, run_generate,
     "Write seeded random values, the same on every platform",
     "-o x.npy --dtype f16 --shape 64x512 --seed 1 --range -4:4"},
    {"show", "FILE", 1, 0, 0, run_show, "Print a tensor, abridged if it is large",
     "device.bin:bf16:2x3"},
    {0}};

static bool is_named(const command *candidate, const char *name) {
    const char *own = candidate->name;
    while (*own && (*name == *own || (*name == '_' && *own == '-'))) {
        own++;
        name++;
    }
    return !*own && !*name;
}

const command *find_command(const char *name) {
    for (const command *candidate = commands; candidate->name; candidate++) {
        if (is_named(candidate, name)) {
            return candidate;
        }
    }
    return NULL;
}
