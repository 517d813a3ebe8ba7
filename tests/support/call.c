#include "support/call.h"

#include "support/elementwise.h"
#include "support/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

status_set just(aclop_status status) {
    return 1U << status;
}

status_set with_faults(status_set allowed, status_set faults) {
    return faults ? (allowed & ~just(ACLOP_OK)) | faults : allowed;
}

/* Estimates sizes in floating point, so the tests keep well clear of the exact limit. */
static bool is_valid(const aclop_tensor *tensor) {
    if ((unsigned)tensor->dtype >= DTYPE_COUNT || tensor->rank < 0 ||
        tensor->rank > ACLOP_MAX_RANK) {
        return false;
    }
    double count = 1;
    double reach = 0;
    for (int dim = 0; dim < tensor->rank; dim++) {
        if (tensor->shape[dim] < 0) {
            return false;
        }
        double stride = (double)tensor->strides[dim];
        count *= (double)tensor->shape[dim];
        reach += ((double)tensor->shape[dim] - 1) * (stride < 0 ? -stride : stride);
    }
    return count == 0 || (tensor->data && count < 0x1p63 && reach < 0x1p63);
}

bool are_valid_options(const aclop_options *options) {
    return (unsigned)options->numerics <= ACLOP_TORCH && options->threads >= 0 &&
           (unsigned)options->device <= ACLOP_ASCEND_950 &&
           (options->device == ACLOP_NO_DEVICE || options->numerics == ACLOP_REFERENCE) &&
           !(options->device == ACLOP_ASCEND_950 && options->saturate);
}

status_set device_faults(const aclop_options *options, aclop_dtype dtype) {
    return options->device == ACLOP_ASCEND_910 && dtype == ACLOP_BF16 ? just(ACLOP_ERR_TYPE) : 0;
}

static bool has_valid_arguments(const call *made) {
    for (int i = 0; i < made->model->input_count; i++) {
        if (!is_valid(&made->inputs[i])) {
            return false;
        }
    }
    return are_valid_options(&made->options);
}

const aclop_tensor *written(const call *made) {
    return made->form == INPLACE ? &made->inputs[0] : &made->out;
}

static bool is_blank(const aclop_tensor *tensor) {
    return !tensor->data && tensor->rank == 0 && tensor->dtype == ACLOP_BOOL;
}

/* Whether the library is to choose where the result goes. */
static bool gets_new_layout(call_form form, const aclop_tensor *out, const aclop_tensor *result) {
    return form == PLAIN ||
           (form == OUT && (is_blank(out) || (out->storage && !same_shape(out, result))));
}

status_set writable_statuses(const aclop_tensor *tensor) {
    if (is_nested(tensor)) {
        return just(ACLOP_OK);
    }
    return just(ACLOP_ERR_OVERLAP) | (overlaps_itself(tensor) ? 0 : just(ACLOP_OK));
}

static status_set output_statuses(const call *made, const aclop_tensor *result) {
    const aclop_tensor *out = written(made);
    if (made->form == PLAIN || (made->form == OUT && is_blank(out))) {
        return just(ACLOP_OK);
    }
    if (!is_valid(out)) {
        return just(ACLOP_ERR_PARAM);
    }
    status_set faults = out->dtype == result->dtype ? 0 : just(ACLOP_ERR_TYPE);
    if (!same_shape(out, result) && !gets_new_layout(made->form, out, result)) {
        faults |= just(ACLOP_ERR_SHAPE);
    }
    return with_faults(writable_statuses(out), faults);
}

status_set describe_result(const call *made, aclop_tensor *result) {
    return (made->model->formula ? describe_elementwise : made->model->describe)(made, result);
}

prediction predict(call *made) {
    prediction expected = {.allowed = just(ACLOP_ERR_PARAM), .out = made->out};
    memcpy(expected.inputs, made->inputs, sizeof expected.inputs);
    scene_snapshot(&made->memory);
    status_set faults = 0;
    for (int i = 0; i < made->model->input_count; i++) {
        faults |= device_faults(&made->options, made->inputs[i].dtype);
    }
    if (!has_valid_arguments(made)) {
        expected.allowed |= faults;
        return expected;
    }
    aclop_tensor *result = &expected.result;
    faults |= describe_result(made, result);
    if (!faults) {
        result->data = must_allocate(count_of(result) * size_of(result->dtype));
        faults = (made->model->formula ? compute_elementwise : made->model->compute)(made, result);
    }
    expected.allowed = with_faults(output_statuses(made, result), faults);
    return expected;
}

arguments arguments_of(call *made) {
    return (arguments){{&made->inputs[0], &made->inputs[1], &made->inputs[2]},
                       made->scalar,
                       &made->out,
                       &made->options};
}

aclop_status invoke(call *made) {
    arguments given = arguments_of(made);
    return made->model->invoke(made->form, &given);
}

static bool holds(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
    }
    return condition;
}

static bool names_the_function(const call *made) {
    static const char *const suffixes[] = {[PLAIN] = "", [OUT] = "_out", [INPLACE] = "_inplace"};
    char prefix[64];
    int length = snprintf(prefix, sizeof prefix, "%s%s: ", made->model->name, suffixes[made->form]);
    return strncmp(aclop_last_error(), prefix, (size_t)length) == 0;
}

static bool is_fresh(const aclop_tensor *tensor) {
    aclop_tensor dense = described(tensor->dtype, tensor->rank, tensor->shape);
    bool fresh = count_of(tensor) == 0 || tensor->storage;
    for (int dim = 0; dim < tensor->rank; dim++) {
        fresh &= !tensor->names[dim];
        fresh &= tensor->strides[dim] == dense.strides[dim] || count_of(tensor) == 0;
    }
    return fresh;
}

/* Resizing may reuse the old elements' memory, and is free to leave anything in the rest. */
static void stop_watching_old_storage(scene *memory) {
    for (buffer *b = memory->buffers; b < memory->buffers + memory->count; b++) {
        if (b->borrowed) {
            memcpy(b->expected, b->bytes, (size_t)b->size);
        }
    }
}

static bool verify_output(call *made, const prediction *expected, aclop_status status) {
    if (status == ACLOP_OK && gets_new_layout(made->form, &expected->out, &expected->result)) {
        stop_watching_old_storage(&made->memory);
        return holds(is_fresh(&made->out), "the result is not owning, row-major and unnamed") &&
               same_elements(&made->out, &expected->result);
    }
    if (!holds(memcmp(&made->out, &expected->out, sizeof made->out) == 0, "out's struct changed")) {
        return false;
    }
    if (status != ACLOP_OK) {
        return holds(names_the_function(made), "the message does not start with the function");
    }
    scene_expect(&made->memory, written(made), &expected->result);
    return same_elements(written(made), &expected->result);
}

static void print_call(const call *made, const prediction *expected, aclop_status status) {
    static const char *const forms[] = {[PLAIN] = "plain", [OUT] = "out", [INPLACE] = "in place"};
    fprintf(stderr, "%s, %s, %s, device %s%s, %d threads, ", made->model->name, forms[made->form],
            aclop_numerics_name(made->options.numerics), aclop_device_name(made->options.device),
            made->options.saturate ? ", saturating" : "", made->options.threads);
    if (made->scalar.kind == ACLOP_SCALAR_INT) {
        fprintf(stderr, "scalar %" PRId64 "\n", made->scalar.as.integer);
    } else {
        fprintf(stderr, "scalar %a\n", made->scalar.as.real);
    }
    for (int i = 0; i < made->model->input_count; i++) {
        print_descriptor(made->model->input_names[i], &expected->inputs[i]);
    }
    if (made->form == OUT) {
        print_descriptor("out", &expected->out);
    }
    fprintf(stderr, "  gave %s (%s); allowed:", aclop_status_name(status),
            status == ACLOP_OK ? aclop_isa() : aclop_last_error());
    for (aclop_status s = ACLOP_OK; s <= ACLOP_ERR_IO; s++) {
        if (expected->allowed & just(s)) {
            fprintf(stderr, " %s", aclop_status_name(s));
        }
    }
    fputc('\n', stderr);
}

static bool verify(call *made, const prediction *expected, aclop_status status) {
    bool passed = holds(expected->allowed & just(status), "the status is wrong") &&
                  holds(memcmp(made->inputs, expected->inputs, sizeof made->inputs) == 0,
                        "an input's struct changed") &&
                  verify_output(made, expected, status) && scene_as_expected(&made->memory);
    if (!passed) {
        print_call(made, expected, status);
    }
    return passed;
}

void call_free(call *made) {
    /* Until it is written, the plain form's result is poison. */
    if (made->out.rank >= 0) {
        aclop_tensor_free(&made->out);
    }
    scene_free(&made->memory);
}

bool conclude(call *made, const prediction *expected, aclop_status status) {
    bool passed = verify(made, expected, status);
    free(expected->result.data);
    call_free(made);
    return passed;
}

bool check_call(call *made, int *successes) {
    prediction expected = predict(made);
    aclop_status status = invoke(made);
    if (successes) {
        *successes += status == ACLOP_OK;
    }
    return conclude(made, &expected, status);
}
