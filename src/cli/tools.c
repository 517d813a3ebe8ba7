/* The subcommands that compute no operator. */
#include "messages.h"

bool deliver(const cli_request *request, const aclop_tensor *tensor) {
    if (request->output) {
        return succeeded(aclop_save_guarded(request->output, tensor));
    }
    /* main reports a failed write, with its reason, as it does for all other output. */
    const aclop_status status = aclop_print(tensor, stdout);
    return ferror(stdout) || succeeded(status);
}

aclop_report report_on(const cli_request *request, const char *actual_name) {
    const bool json = (request->given & OPTION_JSON) != 0;
    return (aclop_report){.stream = stdout,
                          .format = json ? ACLOP_REPORT_JSON : ACLOP_REPORT_TEXT,
                          .actual_name = actual_name};
}

exit_status run_show(const cli_request *request) {
    aclop_tensor tensor = {0};
    const bool shown =
        succeeded(aclop_load(request->files[0], &tensor)) && deliver(request, &tensor);
    aclop_tensor_free(&tensor);
    return shown ? EXIT_PASSED : EXIT_BAD_INPUT;
}

exit_status run_generate(const cli_request *request) {
    aclop_tensor tensor = {0};
    aclop_generator generator = request->generator;
    generator.options = &request->options;
    const bool written = succeeded(aclop_generate(request->dtype, request->shape.rank,
                                                  request->shape.extents, &generator, &tensor)) &&
                         deliver(request, &tensor);
    aclop_tensor_free(&tensor);
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

/* All are tried before any is written, or a bad name would leave old and new operands mixed. */
static bool can_save_all(char *const *files, int count) {
    for (int i = 0; i < count; i++) {
        if (!succeeded(aclop_check_save(files[i]))) {
            return false;
        }
        for (int earlier = 0; earlier < i; earlier++) {
            bool repeated;
            if (!succeeded(aclop_save_replaces(files[i], files[earlier], &repeated))) {
                return false;
            }
            if (repeated) {
                complain("%s: named twice, but each operand needs a file of its own", files[i]);
                return false;
            }
        }
    }
    return true;
}

exit_status run_inputs(const cli_request *request) {
    const aclop_input_request wanted = {.op = request->op->name,
                                        .dtype = request->dtype,
                                        .rank = request->shape.rank,
                                        .shape = request->shape.extents,
                                        .scalar = request->scalar,
                                        .seed = request->generator.seed,
                                        .edges = request->generator.edges,
                                        .index_dtype = request->index_dtype};
    aclop_tensor inputs[ACLOP_MAX_INPUTS] = {{0}};
    bool written = can_save_all(request->files, request->file_count) &&
                   succeeded(aclop_generate_inputs(&wanted, inputs, &request->options));
    for (int i = 0; i < request->file_count; i++) {
        written = written && succeeded(aclop_save_guarded(request->files[i], &inputs[i]));
        aclop_tensor_free(&inputs[i]);
    }
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

exit_status run_compare(const cli_request *request) {
    char *const *files = request->files;
    aclop_tensor actual = {0};
    aclop_tensor expected = {0};
    aclop_comparison comparison;
    const bool compared = succeeded(aclop_load_pair(files[0], files[1], &actual, &expected)) &&
                          succeeded_on(files, 2,
                                       aclop_compare_with(&actual, &expected, &request->rule,
                                                          &comparison, &request->options));
    aclop_tensor_free(&actual);
    aclop_tensor_free(&expected);
    if (!compared) {
        return EXIT_BAD_INPUT;
    }
    aclop_report report = report_on(request, files[0]);
    report.expected_name = files[1];
    (void)aclop_report_comparison(&comparison, &report);
    return comparison.passed ? EXIT_PASSED : EXIT_MISMATCH;
}
