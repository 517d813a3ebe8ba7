#include "zoo/score.h"

#include <string.h>

label label_of(const specimen *model, aclop_dtype dtype, const char *setting) {
    label text;
    snprintf(text.chars, sizeof text.chars, "%s %s %s (%s)", formula_names[model->op],
             aclop_dtype_name(dtype), model->name, setting);
    return text;
}

void for_each_kernel(const specimen *table, void (*visit)(const specimen *, aclop_dtype, void *),
                     void *context) {
    for (const specimen *model = table; model->name; model++) {
        for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
            if (model->dtypes >> dtype & 1) {
                visit(model, (aclop_dtype)dtype, context);
            }
        }
    }
}

bool is_true_cause(const specimen *model, const char *cause) {
    return !strcmp(cause, model->cause) || (model->also && strstr(model->also, cause));
}

static void tally_causes(score *total, const specimen *model, const char *name,
                         const char *const *causes) {
    const bool is_first = causes[0] && !strcmp(causes[0], model->cause);
    bool has_false = false;
    total->with_cause += model->cause[0] != 0;
    total->cause_first += is_first;
    if (model->cause[0] && !is_first) {
        printf("MISSED CAUSE  %s: %s, not %s\n", name, causes[0] ? causes[0] : "none",
               model->cause);
    }
    for (; *causes; causes++) {
        if (!is_true_cause(model, *causes)) {
            printf("FALSE CAUSE   %s: %s\n", name, *causes);
            has_false = true;
        }
    }
    total->false_causes += has_false;
}

void tally(score *total, const specimen *model, const char *name, bool passed,
           const char *const *causes) {
    if (passed != !model->cause) {
        printf("WRONG VERDICT %s: %s\n", name, passed ? "passed" : "failed");
    }
    if (model->cause) {
        total->faulty++;
        total->faulty_failed += !passed;
        tally_causes(total, model, name, causes);
    } else {
        total->correct++;
        total->correct_passed += passed;
    }
}

bool report_score(const score *total, const char *title) {
    printf("%s: %d of %d correct pass; %d of %d faulty fail; %d of %d get their cause first; "
           "%d get a false one",
           title, total->correct_passed, total->correct, total->faulty_failed, total->faulty,
           total->cause_first, total->with_cause, total->false_causes);
    if (total->with_pattern > 0) {
        printf("; %d of %d get their pattern", total->pattern_right, total->with_pattern);
    }
    printf("\n");
    return total->correct + total->faulty > 0 && total->correct_passed == total->correct &&
           total->faulty_failed == total->faulty &&
           100 * total->cause_first >= 95 * total->with_cause && total->false_causes == 0 &&
           total->pattern_right == total->with_pattern;
}
