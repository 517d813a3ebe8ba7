/* The subcommands that compute no operator. */
#include "arguments.h"
#include "messages.h"
#include "verdict.h"

exit_status deliver(const cli_request *request, const aclop_tensor *tensor) {
    if (request->output) {
        return succeeded(aclop_save(request->output, tensor)) ? EXIT_PASSED : EXIT_BAD_INPUT;
    }
    /* main reports a failed write, with its reason, as it does for all other output. */
    const aclop_status status = aclop_print(tensor, stdout);
    return ferror(stdout) || succeeded(status) ? EXIT_PASSED : EXIT_BAD_INPUT;
}

exit_status run_show(const cli_request *request) {
    aclop_tensor tensor = {0};
    const exit_status status = succeeded(aclop_load(request->files[0], &tensor))
                                   ? deliver(request, &tensor)
                                   : EXIT_BAD_INPUT;
    aclop_tensor_free(&tensor);
    return status;
}

exit_status run_generate(const cli_request *request) {
    aclop_tensor tensor = {0};
    const bool made = succeeded(aclop_generate(
        request->dtype, request->shape.rank, request->shape.extents, &request->generator, &tensor));
    const exit_status status = made ? deliver(request, &tensor) : EXIT_BAD_INPUT;
    aclop_tensor_free(&tensor);
    return status;
}

exit_status run_compare(const cli_request *request) {
    aclop_tensor actual = {0};
    aclop_tensor expected = {0};
    verdict outcome = {.actual = request->files[0], .expected = request->files[1]};
    const aclop_rule rule = requested_rule(request, ACLOP_RULE_CLOSE);
    const bool compared =
        succeeded(aclop_load(outcome.expected, &expected)) &&
        succeeded(aclop_load_like(outcome.actual, &expected, &actual)) &&
        succeeded_on(request->files, 2,
                     aclop_compare(&actual, &expected, &rule, &outcome.comparison));
    aclop_tensor_free(&actual);
    aclop_tensor_free(&expected);
    return compared ? print_verdict(request, &outcome) : EXIT_BAD_INPUT;
}
