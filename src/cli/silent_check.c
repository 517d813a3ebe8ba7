/* Runs the monitor over a training run's gradients, or their norms. Its result is the levels. */
#include "messages.h"
#include "verdict.h"

#include <inttypes.h>
#include <string.h>

typedef struct replay {
    const cli_request *request;
    aclop_monitor monitor;
    aclop_tensor norms; /* under --norms, as a vector */
    aclop_tensor levels, actual;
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
    const int64_t steps = request->norms ? run->norms.shape[0] : request->file_count;
    if (!succeeded(aclop_tensor_new(ACLOP_I32, 1, &steps, &run->levels))) {
        return false;
    }
    for (int64_t step = 0; step < steps; step++) {
        aclop_monitor_report report;
        if (!(request->norms ? judge_norm(run, step, &report)
                             : judge_gradient(run, &request->files[step], &report))) {
            return false;
        }
        uint32_t bits;
        memcpy(&bits, &report.norm, sizeof bits);
        printf("step %" PRId64 ": norm %s, level %d, trigger %s\n", step,
               aclop_bits_text(ACLOP_F32, bits).chars, report.level,
               aclop_trigger_name(report.trigger));
        ((int32_t *)run->levels.data)[step] = report.level;
        run->corrupt |= report.level == 1;
    }
    return true;
}

static bool load_norms(const char *file, aclop_tensor *norms) {
    if (!succeeded(aclop_load(file, norms))) {
        return false;
    }
    const int64_t count = aclop_tensor_count(norms);
    return succeeded(aclop_reshape(norms, 1, &count, norms));
}

static exit_status check_levels(replay *run) {
    char *const actual_file[] = {(char *)run->request->check};
    verdict outcome = {.actual = run->request->check};
    const bool compared =
        succeeded(aclop_load_like(outcome.actual, &run->levels, &run->actual)) &&
        succeeded_on(actual_file, 1,
                     aclop_compare(&run->actual, &run->levels, NULL, &outcome.comparison));
    return compared ? print_verdict(run->request, &outcome) : EXIT_BAD_INPUT;
}

static exit_status carry_out(replay *run) {
    const cli_request *request = run->request;
    if ((request->file_count > 0) == (request->norms != NULL)) {
        complain("silent-check takes either gradient files or --norms");
        return EXIT_BAD_INPUT;
    }
    if ((request->norms && !load_norms(request->norms, &run->norms)) || !judge_steps(run)) {
        return EXIT_BAD_INPUT;
    }
    const exit_status status = request->check    ? check_levels(run)
                               : request->output ? deliver(request, &run->levels)
                                                 : EXIT_PASSED;
    return status == EXIT_PASSED && run->corrupt ? EXIT_MISMATCH : status;
}

exit_status run_silent_check(const cli_request *request) {
    replay run = {.request = request, .monitor = {.params = request->params}};
    const exit_status status = carry_out(&run);
    aclop_tensor_free(&run.norms);
    aclop_tensor_free(&run.levels);
    aclop_tensor_free(&run.actual);
    return status;
}
