#include "options.h"

#include "values.h"

#include <ctype.h>
#include <inttypes.h>

#define FIELD(name) offsetof(cli_request, name)

static const option shared[] = {
    {OPTION_NORMS, "--norms", "TENSOR", read_text, FIELD(norms),
     .help = "take each element as one step's norm"},
    {OPTION_MIN_STEPS, "--min-steps", "N", read_integer, FIELD(params.c_min_steps),
     .help = "steps before jumps are looked for (default 7)"},
    {OPTION_THRESH_L1, "--thresh-l1", "X", read_positive, FIELD(params.c_thresh_l1),
     .help = "a norm above this is level 1 (default 1e6)"},
    {OPTION_COEFF_L1, "--coeff-l1", "X", read_positive, FIELD(params.c_coeff_l1),
     .help = "a rise of more spans than this is level 1 (default 1e5)"},
    {OPTION_THRESH_L2, "--thresh-l2", "X", read_positive, FIELD(params.c_thresh_l2),
     .help = "a norm above this is level 2 (default 1e4)"},
    {OPTION_COEFF_L2, "--coeff-l2", "X", read_positive, FIELD(params.c_coeff_l2),
     .help = "a rise of more spans than this is level 2 (default 5e3)"},
    {OPTION_OUTPUT, "--output", "OUT", read_text, FIELD(output),
     .help = "write the result: as .npy if the name ends so, or else raw"},
    {OPTION_CHECK, "--check", "ACTUAL", read_text, FIELD(check),
     .help = "judge a device's output, and say why it is wrong; a bare x.bin will do"},
    {OPTION_NUMERICS, "--numerics", "RECIPE", read_numerics, FIELD(options.numerics),
     .help = "reference (default), stepwise, fused or torch"},
    {OPTION_DEVICE, "--device", "NAME", read_device, FIELD(options.device),
     .help = "compute as that chip does: ascend910, ascend910b (a2, a3) or ascend950"},
    {OPTION_SATURATE, "--saturate",
     .help = "in f16 and bf16, overflow gives the largest value and NaN gives 0"},
    {OPTION_AS, "--as", "DTYPE", read_float_dtype, FIELD(as),
     .help = "convert the float inputs first; f64 gives a precise golden"},
    {OPTION_THREADS, "--threads", "N", read_threads, FIELD(options.threads),
     .help = "use at most N threads (default 1)"},
    {OPTION_RULE, "--rule", "RULE", read_rule, FIELD(rule),
     .help = "rounding (--check's default), close (compare's), exact, torch, ulp=N or ascend"},
    {OPTION_RTOL, "--rtol", "X", read_tolerance, FIELD(rtol),
     .help = "your own relative tolerance, with --atol"},
    {OPTION_ATOL, "--atol", "X", read_tolerance, FIELD(atol),
     .help = "your own absolute tolerance, with --rtol"},
    {OPTION_ALLOW, "--allow", "SHARE", read_share, FIELD(allow),
     .help = "forgive that share of failing elements, such as 0.1% (default none)"},
    {OPTION_JSON, "--json", .help = "report as JSON"},
    {OPTION_DTYPE, "--dtype", "DTYPE", read_dtype, FIELD(dtype),
     .help = "f16, bf16, f32, f64, i8 to i64, u8 to u64 or bool"},
    {OPTION_INDEX_DTYPE, "--index-dtype", "DTYPE", read_index_dtype, FIELD(index_dtype),
     .help = "i32 or i64 (default)"},
    {OPTION_SHAPE, "--shape", "SHAPE", read_shape, FIELD(shape),
     .help = "such as 2x3, 7 or scalar"},
    {OPTION_SEED, "--seed", "N", read_seed, FIELD(generator.seed),
     .help = "each gives other values (default 0)"},
    {OPTION_RANGE, "--range", "LO:HI", read_range, FIELD(generator),
     .help = "HI is excluded (default -1:1; integers -100:100 or 0:100)"},
    {OPTION_EDGES, "--edges", .help = "mix in edge values, such as limits, infinities and NaN"},
    {OPTION_HELP, "--help", .help = "print this help"}};

static option scalar_of(const aclop_operator *op, bool name_operator) {
    option made = {.id = OPTION_SCALAR,
                   .placeholder = {(char)toupper((unsigned char)op->scalar_name[0])},
                   .read = op->scalar_is_integer ? read_integer_scalar : read_scalar,
                   .field = FIELD(scalar),
                   .op = op};
    char usual[32] = "required";
    if (!op->scalar_is_required) {
        (void)snprintf(usual, sizeof usual, "default %" PRId64, op->scalar_default);
    }
    (void)snprintf(made.name, sizeof made.name, "--%s", op->scalar_name);
    (void)snprintf(made.help, sizeof made.help, "%s%s%s (%s)", name_operator ? op->name : "",
                   name_operator ? ": " : "",
                   op->scalar_is_integer ? "an integer, which may be negative"
                                         : "a number; 2 is an integer and 2.0 a float",
                   usual);
    return made;
}

bool option_at(const command *chosen, int place, option *found) {
    for (int row = 0; aclop_operator_at(row); row++) {
        const aclop_operator *op = aclop_operator_at(row);
        if (op->scalar_name && (op == chosen->op || names_an_operator(chosen)) && place-- == 0) {
            *found = scalar_of(op, !chosen->op);
            return true;
        }
    }
    for (size_t row = 0; row < sizeof shared / sizeof *shared; row++) {
        if (((chosen->allowed | OPTION_HELP) & shared[row].id) && place-- == 0) {
            *found = shared[row];
            return true;
        }
    }
    return false;
}
