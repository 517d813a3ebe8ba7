/* An operator of the library's table: print its result, write it, or judge a device's. */
#include "messages.h"

#include <string.h>

typedef struct job {
    const cli_request *request;
    aclop_options options;
    char warning[512];
    aclop_call call; /* over inputs */
    aclop_tensor inputs[ACLOP_MAX_INPUTS];
    aclop_tensor result, actual;
} job;

/* It waits until the work has succeeded, so that an error stays the only line. */
static void keep_warning(const char *message, void *context) {
    job *work = context;
    (void)snprintf(work->warning, sizeof work->warning, "%s", message);
}

static bool succeeded_on_inputs(const job *work, aclop_status status) {
    return succeeded_on(work->request->files, work->request->file_count, status);
}

/* With keep_inputs false, each input is freed as soon as --as has converted it. */
static bool compute(job *work, bool keep_inputs) {
    const cli_request *request = work->request;
    aclop_tensor converted[ACLOP_MAX_INPUTS] = {{0}};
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
    if (status == ACLOP_OK) {
        status = call.run(&call, &work->result, &work->options);
    }
    for (int i = 0; i < ACLOP_MAX_INPUTS; i++) {
        aclop_tensor_free(&converted[i]);
    }
    return succeeded_on_inputs(work, status);
}

/* The dtype and shape that the device should have produced, without the time and memory of
 * computing them. A lookup has self's dtype and its index's shape. */
static aclop_status describe_result(const job *work, aclop_tensor *like) {
    const aclop_operator *op = work->request->op;
    *like = (aclop_tensor){.dtype = work->inputs[0].dtype};
    if (!op->elementwise) {
        like->rank = work->inputs[1].rank;
        memcpy(like->shape, work->inputs[1].shape, sizeof like->shape);
        return ACLOP_OK;
    }
    const aclop_status status = aclop_result_type(work->call.inputs, op->input_count, &like->dtype);
    return status ? status
                  : aclop_broadcast_shape(work->call.inputs, op->input_count, &like->rank,
                                          like->shape);
}

/* A comparison takes only a golden that is at least as wide, which --as need not have left. */
static aclop_status check_against_result(job *work, aclop_verdict *verdict) {
    const aclop_dtype dtype = work->actual.dtype;
    const aclop_tensor *golden = &work->result;
    aclop_tensor wide = {0};
    aclop_status status = ACLOP_OK;
    if (golden->dtype != dtype && aclop_dtype_size(golden->dtype) <= aclop_dtype_size(dtype)) {
        status = aclop_convert(golden, dtype == ACLOP_F64 ? ACLOP_F64 : ACLOP_F32, &wide);
        golden = &wide;
    }
    if (status == ACLOP_OK) {
        status = aclop_check_against(&work->call, &work->actual, golden, &work->request->rule,
                                     verdict, &work->options);
    }
    aclop_tensor_free(&wide);
    return status;
}

/* Operands that the operator refuses come first, whatever else they made go wrong. If it takes
 * them, the library's last error still stands, and is put down to `file` if that is not NULL. */
static bool explain_failure(job *work, const char *file, aclop_status status) {
    char *const files[] = {(char *)file};
    aclop_tensor_free(&work->result);
    return compute(work, true) && succeeded_on(files, file != NULL, status);
}

static void note_padding(const aclop_padding_text *padding, aclop_verdict *verdict) {
    if (*padding->chars && verdict->note_count < ACLOP_MOST_NOTES) {
        aclop_finding *note = &verdict->notes[verdict->note_count++];
        *note = (aclop_finding){.name = "padding"};
        (void)snprintf(note->text, sizeof note->text, "%s", padding->chars);
    }
}

static bool judge(job *work, aclop_verdict *verdict) {
    const cli_request *request = work->request;
    aclop_tensor like;
    aclop_padding_text padding;
    aclop_status status = describe_result(work, &like);
    status = status ? status : aclop_load_dump(request->check, &like, &work->actual, &padding);
    if (status != ACLOP_OK) {
        return explain_failure(work, NULL, status);
    }
    if (!(request->given & OPTION_AS) || request->rule.kind == ACLOP_RULE_ROUNDING) {
        status = aclop_check(&work->call, &work->actual, &request->rule, verdict, &work->options);
    } else if (compute(work, true)) {
        status = check_against_result(work, verdict);
    } else {
        return false;
    }
    if (status != ACLOP_OK) {
        return explain_failure(work, request->check, status);
    }
    note_padding(&padding, verdict);
    return true;
}

/* --output waits for the verdict, so that bad input changes no file, but comes before the report,
 * whose reader may go away. */
static exit_status carry_out(job *work) {
    const cli_request *request = work->request;
    aclop_verdict verdict = {0};
    for (int i = 0; i < request->file_count; i++) {
        work->call.inputs[i] = &work->inputs[i];
        if (!succeeded(aclop_load(request->files[i], &work->inputs[i]))) {
            return EXIT_BAD_INPUT;
        }
    }
    if (request->check && !judge(work, &verdict)) {
        return EXIT_BAD_INPUT;
    }
    aclop_tensor_free(&work->actual);
    if ((request->output || !request->check) &&
        !((work->result.data || compute(work, false)) && deliver(request, &work->result))) {
        return EXIT_BAD_INPUT;
    }
    if (*work->warning) {
        complain("warning: %s", work->warning);
    }
    if (!request->check) {
        return EXIT_PASSED;
    }
    aclop_report report = report_on(request, request->check);
    (void)aclop_report_verdict(&verdict, &report);
    return verdict.passed ? EXIT_PASSED : EXIT_MISMATCH;
}

exit_status run_operator(const cli_request *request) {
    job work = {.request = request,
                .options = request->options,
                .call = {.run = request->op->run, .scalar = request->scalar}};
    work.options.warn = keep_warning;
    work.options.warn_context = &work;
    const exit_status status = carry_out(&work);
    for (int i = 0; i < ACLOP_MAX_INPUTS; i++) {
        aclop_tensor_free(&work.inputs[i]);
    }
    aclop_tensor_free(&work.result);
    aclop_tensor_free(&work.actual);
    return status;
}
