/* The four operators that compute a tensor: print it, write it, or check a device's against it. */
#include "arguments.h"
#include "messages.h"
#include "verdict.h"

enum { MOST_INPUTS = 3 };

typedef struct job {
    const cli_request *request;
    aclop_call call; /* over inputs */
    int promoted;    /* how many of the inputs decide the result's dtype */
    aclop_rule_kind usual_rule;
    aclop_tensor inputs[MOST_INPUTS];
    aclop_tensor golden, actual;
} job;

static void print_warning(const char *message, void *context) {
    (void)context;
    complain("warning: %s", message);
}

/* With keep_inputs false, each input is freed as soon as it has been converted. */
static aclop_status compute_golden(job *work, bool keep_inputs) {
    const cli_request *request = work->request;
    aclop_tensor converted[MOST_INPUTS] = {{0}};
    aclop_call call = work->call;
    aclop_status status = ACLOP_OK;
    for (int i = 0; i < request->file_count && status == ACLOP_OK; i++) {
        aclop_tensor *input = &work->inputs[i];
        if ((request->given & OPTION_AS) && aclop_dtype_is_float(input->dtype) &&
            input->dtype != request->as) {
            status = aclop_convert(input, request->as, &converted[i]);
            call.inputs[i] = &converted[i];
            if (!keep_inputs) {
                aclop_tensor_free(input);
            }
        }
    }
    aclop_options options = request->options;
    options.warn = print_warning;
    if (status == ACLOP_OK) {
        status = call.run(&call, &work->golden, &options);
    }
    for (int i = 0; i < MOST_INPUTS; i++) {
        aclop_tensor_free(&converted[i]);
    }
    return status;
}

/* The dtype that the device produced, which --as does not change. */
static aclop_status result_dtype(const job *work, aclop_dtype *dtype) {
    *dtype = work->inputs[0].dtype;
    return work->promoted > 1 ? aclop_result_type(work->call.inputs, work->promoted, dtype)
                              : ACLOP_OK;
}

/* A comparison takes only a golden that is at least as wide, which --as need not have left. */
static aclop_status widen_golden(aclop_tensor *golden, aclop_dtype dtype) {
    if (golden->dtype == dtype || aclop_dtype_size(golden->dtype) > aclop_dtype_size(dtype)) {
        return ACLOP_OK;
    }
    aclop_tensor wide = {0};
    const aclop_status status =
        aclop_convert(golden, dtype == ACLOP_F64 ? ACLOP_F64 : ACLOP_F32, &wide);
    aclop_tensor_free(golden);
    *golden = wide;
    return status;
}

static exit_status check(job *work) {
    const cli_request *request = work->request;
    char *const actual_file[] = {(char *)request->check};
    aclop_tensor like = work->golden;
    if (!succeeded_on(request->files, request->file_count, result_dtype(work, &like.dtype)) ||
        !succeeded(aclop_load_like(request->check, &like, &work->actual)) ||
        !succeeded(widen_golden(&work->golden, like.dtype))) {
        return EXIT_BAD_INPUT;
    }
    aclop_diagnosis diagnosis;
    verdict outcome = {.actual = request->check, .diagnosis = &diagnosis};
    const aclop_rule rule = requested_rule(request, work->usual_rule);
    aclop_status status = aclop_compare(&work->actual, &work->golden, &rule, &outcome.comparison);
    aclop_tensor_free(&work->golden); /* the recipes need room for a result of their own */
    if (status == ACLOP_OK) {
        status = aclop_diagnose(&work->call, &work->actual, &diagnosis, &request->options);
    }
    return succeeded_on(actual_file, 1, status) ? print_verdict(request, &outcome) : EXIT_BAD_INPUT;
}

static exit_status carry_out(job *work) {
    const cli_request *request = work->request;
    for (int i = 0; i < request->file_count; i++) {
        if (!succeeded(aclop_load(request->files[i], &work->inputs[i]))) {
            return EXIT_BAD_INPUT;
        }
    }
    if (!succeeded_on(request->files, request->file_count,
                      compute_golden(work, request->check != NULL))) {
        return EXIT_BAD_INPUT;
    }
    return request->check ? check(work) : deliver(request, &work->golden);
}

static exit_status run(job *work) {
    const exit_status status = carry_out(work);
    for (int i = 0; i < MOST_INPUTS; i++) {
        aclop_tensor_free(&work->inputs[i]);
    }
    aclop_tensor_free(&work->golden);
    aclop_tensor_free(&work->actual);
    return status;
}

exit_status run_addcmul(const cli_request *request) {
    job work = {.request = request, .promoted = 3};
    work.call =
        aclop_addcmul_call(&work.inputs[0], &work.inputs[1], &work.inputs[2], request->scalar);
    return run(&work);
}

exit_status run_add_relu(const cli_request *request) {
    job work = {.request = request, .promoted = 2};
    work.call = aclop_add_relu_call(&work.inputs[0], &work.inputs[1], request->scalar);
    return run(&work);
}

exit_status run_round(const cli_request *request) {
    job work = {.request = request, .promoted = 1};
    work.call = aclop_round_call(&work.inputs[0], request->integer);
    return run(&work);
}

exit_status run_gather(const cli_request *request) {
    job work = {.request = request, .promoted = 1, .usual_rule = ACLOP_RULE_EXACT};
    work.call = aclop_gather_call(&work.inputs[0], request->integer, &work.inputs[1]);
    return run(&work);
}
