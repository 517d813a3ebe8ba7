/* The zoo through aclop_check. It lists each miss.
 *
 *     zoo_check_test         with one seed
 *     zoo_check_test --all   with twelve, and more shapes
 *     zoo_check_test TEXT    as --all for the cases whose names hold TEXT, with their reports */
#include "support/elements.h"
#include "zoo/score.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {"uniform", "revealing", "edges", "large"};

static const char *only;
static uint64_t seed;

typedef struct setting {
    inputs_kind kind;
    const char *scalar;
    aclop_tensor shape;
    aclop_options options;
} setting;

static void require(aclop_status status) {
    if (status != ACLOP_OK) {
        fprintf(stderr, "%s\n", aclop_last_error());
        exit(EXIT_FAILURE);
    }
}

static aclop_scalar scalar_from(const char *text) {
    return strchr(text, '.') ? aclop_float(strtod(text, NULL)) : aclop_int(strtol(text, NULL, 10));
}

/* As someone would make them with aclop_generate. */
static void make_uniform(const specimen *model, const aclop_input_request *request, bool is_large,
                         aclop_tensor *inputs) {
    for (int k = 0; k < aclop_operator_named(request->op)->input_count; k++) {
        const int64_t usual = model->op == ROUND ? (is_float(request->dtype) ? 20 : 5000) : 0;
        const int64_t range = !is_large ? usual : k == 2 ? 2 : 60000;
        const aclop_generator generator = {
            .seed = 3 * seed + 1 + (uint64_t)k, .low = aclop_int(-range), .high = aclop_int(range)};
        if (model->op == GATHER && k == 1) {
            const int64_t dim = request->scalar.as.integer;
            require(aclop_generate_index(&inputs[0], dim,
                                         request->shape[dim < 0 ? request->rank + dim : dim],
                                         ACLOP_I64, 3 * seed + 2, &inputs[1]));
        } else {
            require(aclop_generate(request->dtype, request->rank, request->shape, &generator,
                                   &inputs[k]));
        }
    }
}

static void judge(const specimen *model, const char *name, const aclop_verdict *verdict,
                  score *total) {
    const char *causes[ACLOP_MOST_CAUSES + 1] = {0};
    const aclop_pattern pattern = verdict->comparison.where.pattern;
    for (int i = 0; i < verdict->cause_count; i++) {
        causes[i] = verdict->causes[i].name;
    }
    tally(total, model, name, verdict->passed, causes);
    if (model->pattern != ACLOP_PATTERN_NONE) {
        total->with_pattern++;
        total->pattern_right += pattern == model->pattern;
        if (pattern != model->pattern) {
            printf("WRONG PATTERN %s: %s, not %s\n", name, aclop_pattern_name(pattern),
                   aclop_pattern_name(model->pattern));
        }
    }
}

static void run_case(const specimen *model, aclop_dtype dtype, const setting *given, score *total) {
    char detail[48];
    snprintf(detail, sizeof detail, "%s, %s%s, seed %d", kind_names[given->kind], given->scalar,
             given->options.saturate ? ", saturating" : "", (int)seed);
    const label name = label_of(model, dtype, detail);
    if (only && !strstr(name.chars, only)) {
        return;
    }
    const aclop_input_request request = {formula_names[model->op],
                                         dtype,
                                         given->shape.rank,
                                         given->shape.shape,
                                         scalar_from(given->scalar),
                                         seed,
                                         .edges = given->kind == EDGES};
    const aclop_operator *op = aclop_operator_named(request.op);
    aclop_tensor inputs[ACLOP_MAX_INPUTS] = {{0}};
    aclop_tensor out;
    specimen kernel = *model;
    aclop_call call = {.run = op->run, .scalar = request.scalar, .context = &kernel};
    aclop_verdict verdict;
    kernel.how.saturates |= given->options.saturate;
    if (given->kind == UNIFORM || given->kind == LARGE_UNIFORM) {
        make_uniform(model, &request, given->kind == LARGE_UNIFORM, inputs);
    } else {
        require(aclop_generate_inputs(&request, inputs, &given->options));
    }
    for (int k = 0; k < op->input_count; k++) {
        call.inputs[k] = &inputs[k];
    }
    require(aclop_tensor_new(dtype, request.rank, request.shape, &out));
    if (model->op == GATHER) { /* a fill, where the others start from zeros */
        memset(out.data, 0xCD, (size_t)(count_of(&out) * size_of(dtype)));
    }
    (void)zoo_kernel(&call, &out);
    require(aclop_check(&call, &out, NULL, &verdict, &given->options));
    if (only) {
        printf("== %s\n", name.chars);
        require(aclop_report_verdict(&verdict, &(aclop_report){.stream = stdout}));
    }
    judge(model, name.chars, &verdict, total);
    for (int k = 0; k < ACLOP_MAX_INPUTS; k++) {
        aclop_tensor_free(&inputs[k]);
    }
    aclop_tensor_free(&out);
}

/* The first is the usual one, and NULL ends them. */
static const char *const *scalars_for(formula op, aclop_dtype dtype) {
    static const char *const lists[][6] = {{"0.3", "1", "-2.7", "42", NULL},
                                           {"3", "1", NULL},
                                           {"0", "1", "2", "-1", "-3", NULL},
                                           {"-1", "0", "-3", NULL},
                                           {"-1", "0", NULL}};
    return lists[op == GATHER ? 4 : 2 * (op == ROUND) + !is_float(dtype)];
}

static void try_correct(const specimen *model, aclop_dtype dtype, void *total) {
    setting given = {.shape = described(dtype, 2, (int64_t[]){9, 111})};
    for (const char *const *scalar = scalars_for(model->op, dtype); *scalar; scalar++) {
        given.scalar = *scalar;
        for (int way = 0; way < (size_of(dtype) == 2 && is_float(dtype) ? 3 : 2); way++) {
            given.kind = way == 0 ? UNIFORM : EDGES;
            given.options.saturate = way == 2;
            run_case(model, dtype, &given, total);
        }
    }
}

static void try_faulty(const specimen *model, aclop_dtype dtype, void *total) {
    static const int64_t usual[][3] = {{21, 126}, {2519},      {3, 17, 45},
                                       {623},     {7, 11, 13}, {33, 1003}};
    const inputs_kind last = model->needs == LARGE_UNIFORM ? LARGE_UNIFORM : EDGES;
    for (int kind = (int)model->needs; kind <= (int)last; kind++) {
        const int64_t *shape =
            model->shape[0] ? model->shape : usual[(uint64_t)(kind + (int)dtype) % 3 + seed % 4];
        const setting given = {
            (inputs_kind)kind, model->scalar ? model->scalar : scalars_for(model->op, dtype)[0],
            .shape = described(dtype, 1 + (shape[1] > 0) + (shape[2] > 0), shape)};
        run_case(model, dtype, &given, total);
    }
}

int main(int argc, char **argv) {
    score total = {0};
    only = argc > 1 && strcmp(argv[1], "--all") != 0 ? argv[1] : NULL;
    for (seed = 0; seed < (argc > 1 ? 12 : 1); seed++) {
        for_each_kernel(correct_kernels, try_correct, &total);
        for_each_kernel(faulty_kernels, try_faulty, &total);
    }
    return !report_score(&total, "aclop_check");
}
