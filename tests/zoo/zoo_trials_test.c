/* The zoo through aclop_test_kernel, which is told nothing but the operator and the dtype.
 *
 *     zoo_trials_test         the smaller trials, with each dtype and option in turn
 *     zoo_trials_test --all   every trial, with every option; this takes minutes
 *     zoo_trials_test TEXT    as --all for the cases whose names hold TEXT, with their reports */
#include "zoo/score.h"

#include <stdlib.h>
#include <string.h>

static const struct variant {
    const char *name;
    bool broadcast, strided;
    aclop_options options;
} variants[] = {{.name = "defaults"},
                {"broadcast", .broadcast = true},
                {"strided", .strided = true},
                {"saturating", .options = {.saturate = true}}};

enum { VARIANTS = COUNT_OF(variants) };

typedef struct survey {
    bool is_full;
    const char *only;
    int turn;
    score totals[VARIANTS];
} survey;

static void run_case(const specimen *model, aclop_dtype dtype, int row, survey *all) {
    const struct variant *variant = &variants[row];
    const label name = label_of(model, dtype, variant->name);
    const bool needs_long_axis = model->shape[0] > 65536;
    specimen kernel = *model;
    const aclop_kernel_test test = {formula_names[model->op],
                                    dtype,
                                    zoo_kernel,
                                    &kernel,
                                    all->only ? stdout : NULL,
                                    &variant->options,
                                    .broadcast = variant->broadcast,
                                    .strided = variant->strided,
                                    .most_elements = all->is_full      ? 0
                                                     : needs_long_axis ? 70001
                                                                       : 1100};
    aclop_kernel_result result;
    const char *causes[ACLOP_MOST_FAULTS + 1] = {0};
    kernel.how.saturates |= variant->options.saturate;
    if (all->only && !strstr(name.chars, all->only)) {
        return;
    }
    if (aclop_test_kernel(&test, &result) != ACLOP_OK) {
        fprintf(stderr, "%s: %s\n", name.chars, aclop_last_error());
        exit(EXIT_FAILURE);
    }
    for (int i = 0; i < result.fault_count && strcmp(result.faults[i].name, "unknown") != 0; i++) {
        causes[i] = result.faults[i].name;
    }
    tally(&all->totals[row], model, name.chars, result.passed, causes);
}

/* Picks one of a specimen's dtypes, by the length of its name. */
static bool is_sampled(const specimen *model, aclop_dtype dtype) {
    size_t all = 0;
    size_t before = 0;
    for (int other = 0; other < DTYPE_COUNT; other++) {
        all += model->dtypes >> other & 1;
        before += model->dtypes >> other & (other < (int)dtype);
    }
    return all > 0 && strlen(model->name) % all == before;
}

static void try_kernel(const specimen *model, aclop_dtype dtype, void *context) {
    survey *all = context;
    const bool can_saturate = !model->cause && HALVES >> dtype & 1;
    if (model->needs == LARGE_UNIFORM) {
        return; /* no trial overflows f16 early, since correct kernels would then differ */
    }
    if (!all->is_full && !is_sampled(model, dtype)) {
        return;
    }
    all->turn++;
    for (int row = 0; row < VARIANTS; row++) {
        if ((all->is_full || all->turn % 3 == row % 3) &&
            (can_saturate || !variants[row].options.saturate)) {
            run_case(model, dtype, row, all);
        }
    }
}

int main(int argc, char **argv) {
    survey all = {.is_full = argc > 1,
                  .only = argc > 1 && strcmp(argv[1], "--all") != 0 ? argv[1] : NULL};
    bool passed = true;
    for_each_kernel(correct_kernels, try_kernel, &all);
    for_each_kernel(faulty_kernels, try_kernel, &all);
    for (int row = 0; row < VARIANTS; row++) {
        if (!all.only || all.totals[row].correct + all.totals[row].faulty > 0) {
            passed &= report_score(&all.totals[row], variants[row].name);
        }
    }
    return !passed;
}
