/* Runs the monitor over a training run's gradients, or their norms. Its result is the levels. */
#include "messages.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
    const cli_request *request;
    aclop_monitor monitor;
    aclop_tensor norms; /* under --norms, as a vector */
    int64_t step_count;
    struct step {
        float norm;
        aclop_trigger trigger;
    } * steps;
    aclop_tensor levels, actual;
    aclop_padding_text padding; /* that was left out of actual */
    bool corrupt;
} replay;

static bool judge_gradient(replay *run, char *const *file, aclop_monitor_report *report) {
    aclop_tensor gradient = {0};
    const bool judged =
        succeeded(aclop_load(*file, &gradient)) &&
        succeeded_on(file, 1,
                     aclop_monitor_step(&run->monitor, &gradient, report, &run->request->options));
    aclop_tensor_free(&gradient);
    return judged;
}

static bool judge_norm(replay *run, int64_t step, aclop_monitor_report *report) {
    double norm;
    return succeeded(aclop_get_float(&run->norms, &step, &norm)) &&
           succeeded(aclop_monitor_step_norm(&run->monitor, norm, report, &run->request->options));
}

static bool judge_steps(replay *run) {
    const cli_request *request = run->request;
    run->step_count = request->norms ? run->norms.shape[0] : request->file_count;
    if (!succeeded(aclop_tensor_new(ACLOP_I32, 1, &run->step_count, &run->levels))) {
        return false;
    }
    run->steps = calloc((size_t)run->step_count + 1, sizeof *run->steps);
    if (!run->steps) {
        complain("no memory for %" PRId64 " steps", run->step_count);
        return false;
    }
    for (int64_t step = 0; step < run->step_count; step++) {
        aclop_monitor_report report;
        if (!(request->norms ? judge_norm(run, step, &report)
                             : judge_gradient(run, &request->files[step], &report))) {
            return false;
        }
        run->steps[step] = (struct step){report.norm, report.trigger};
        ((int32_t *)run->levels.data)[step] = report.level;
        run->corrupt |= report.level == 1;
    }
    return true;
}

static bool flatten(aclop_tensor *tensor) {
    const int64_t count = aclop_tensor_count(tensor);
    return succeeded(aclop_reshape(tensor, 1, &count, tensor));
}

/* A bare raw file is i64 if it has just that size, which a padded i32 one may also have. The loader
 * remarks on that size, and only then is the file read again, which a pipe does not allow. */
static bool load_levels(replay *run) {
    const char *source = run->request->check;
    const aclop_tensor wide = {.dtype = ACLOP_I64, .rank = 1, .shape = {run->step_count}};
    const aclop_status status = aclop_load_dump(source, &run->levels, &run->actual, &run->padding);
    const char *remark = status == ACLOP_OK ? run->padding.chars : last_cause();
    if (!strstr(remark, " i64 would")) {
        return succeeded(status);
    }
    char first_error[2048];
    (void)snprintf(first_error, sizeof first_error, "%s", remark);
    aclop_tensor as_wide = {0};
    if (aclop_load_like(source, &wide, &as_wide) == ACLOP_OK && as_wide.dtype == ACLOP_I64 &&
        aclop_tensor_count(&as_wide) == run->step_count) {
        aclop_tensor_free(&run->actual);
        run->actual = as_wide;
        run->padding = (aclop_padding_text){""};
        return true;
    }
    aclop_tensor_free(&as_wide);
    if (status != ACLOP_OK) {
        complain("%s", first_error);
    }
    return status == ACLOP_OK;
}

static bool compare_levels(replay *run, aclop_comparison *comparison) {
    char *const dump[] = {(char *)run->request->check};
    aclop_tensor expected = {0};
    const bool compared =
        load_levels(run) && flatten(&run->actual) &&
        succeeded(aclop_convert(
            &run->levels, run->actual.dtype == ACLOP_I64 ? ACLOP_I64 : ACLOP_I32, &expected)) &&
        succeeded_on(dump, 1,
                     aclop_compare(&run->actual, &expected, &(aclop_rule){.kind = ACLOP_RULE_EXACT},
                                   comparison));
    aclop_tensor_free(&expected);
    return compared;
}

static void print_steps(const replay *run, bool json) {
    for (int64_t step = 0; step < run->step_count && !ferror(stdout); step++) {
        uint32_t bits;
        memcpy(&bits, &run->steps[step].norm, sizeof bits);
        const aclop_value_text norm = aclop_bits_text(ACLOP_F32, bits);
        const int level = ((const int32_t *)run->levels.data)[step];
        const char *trigger = aclop_trigger_name(run->steps[step].trigger);
        if (json) {
            const char *quote = isfinite(run->steps[step].norm) ? "" : "\"";
            printf("%s\n    {\"step\": %" PRId64
                   ", \"norm\": %s%s%s, \"level\": %d, \"trigger\": \"%s\"}",
                   step ? "," : "", step, quote, norm.chars, quote, level, trigger);
        } else {
            printf("step %" PRId64 ": norm %s, level %d, trigger %s\n", step, norm.chars, level,
                   trigger);
        }
    }
}

/* The comparison is NULL without --check. */
static void print_outcome(const replay *run, const aclop_comparison *comparison) {
    aclop_report report = report_on(run->request, run->request->check);
    const char *padding = run->padding.chars; /* the library's words, which need no escaping */
    if (report.format == ACLOP_REPORT_TEXT) {
        print_steps(run, false);
        if (comparison) {
            (void)aclop_report_comparison(comparison, &report);
        }
        if (*padding) {
            printf("note: padding: %s\n", padding);
        }
        return;
    }
    puts("{");
    report.format = ACLOP_REPORT_JSON_MEMBERS;
    if (comparison) {
        (void)aclop_report_comparison(comparison, &report);
        printf(",\n  \"notes\": [");
        if (*padding) {
            printf("\n    {\"name\": \"padding\", \"text\": \"%s\"}", padding);
        }
        printf("]");
    } else {
        printf("  \"passed\": %s", run->corrupt ? "false" : "true");
    }
    printf(",\n  \"steps\": [");
    print_steps(run, true);
    puts("]\n}");
}

/* Nothing is printed until the levels are saved, since the reader may go away. */
static exit_status carry_out(replay *run) {
    const cli_request *request = run->request;
    aclop_comparison comparison;
    if ((request->file_count > 0) == (request->norms != NULL)) {
        complain("silent-check takes either gradient files or --norms");
        return EXIT_BAD_INPUT;
    }
    if ((request->norms &&
         !(succeeded(aclop_load(request->norms, &run->norms)) && flatten(&run->norms))) ||
        !judge_steps(run) || (request->check && !compare_levels(run, &comparison)) ||
        (request->output && !deliver(request, &run->levels))) {
        return EXIT_BAD_INPUT;
    }
    print_outcome(run, request->check ? &comparison : NULL);
    return (request->check ? comparison.passed : !run->corrupt) ? EXIT_PASSED : EXIT_MISMATCH;
}

exit_status run_silent_check(const cli_request *request) {
    replay run = {.request = request, .monitor = {.params = request->params, .patience = -1}};
    const exit_status status = carry_out(&run);
    free(run.steps);
    aclop_tensor_free(&run.norms);
    aclop_tensor_free(&run.levels);
    aclop_tensor_free(&run.actual);
    return status;
}
