#include "zoo/zoo.h"

#include "support/elements.h"

#include <stdlib.h>

const char *const formula_names[] = {"addcmul", "add_relu", "round", "gather"};

/* An index that is out of range, which only a fault brings about, wraps round. */
static uint64_t look_up(const launch *run, int64_t position) {
    const aclop_tensor *self = run->shapes[0];
    const int64_t dim = run->scalar.as.integer + (run->scalar.as.integer < 0 ? self->rank : 0);
    const int64_t index = integer_value(ACLOP_I64, run->operands[1][position]);
    int64_t source = 0;
    int64_t stride = 1;
    for (int axis = self->rank - 1; axis >= 0; axis--) {
        const int64_t extent = self->shape[axis];
        const int64_t at = axis == dim ? index : position % run->out->shape[axis];
        source += (at % extent + extent) % extent * stride;
        stride *= extent;
        position /= run->out->shape[axis];
    }
    return run->operands[0][source];
}

void compute_range(launch *run, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++) {
        uint64_t row[ACLOP_MAX_INPUTS] = {0};
        for (int k = 0; k < ACLOP_MAX_INPUTS && run->operands[k] && run->op != GATHER; k++) {
            row[k] = run->operands[k][i];
        }
        run->results[i] = run->op == GATHER
                              ? look_up(run, i)
                              : evaluate(run->op, run->dtype, &run->how, run->scalar, row);
    }
}

void compute(launch *run) {
    compute_range(run, 0, run->count);
}

static uint64_t *read_all(const aclop_tensor *tensor, aclop_dtype as) {
    uint64_t *elements = must_allocate(8 * count_of(tensor) + 8);
    uint64_t *next = elements;
    for (cursor c = first(tensor); c.left > 0; advance(&c)) {
        *next++ = converted(tensor->dtype, as, load(tensor, c.at));
    }
    return elements;
}

int zoo_kernel(const aclop_call *call, aclop_tensor *out) {
    const specimen *model = call->context;
    launch run = {.op = model->op,
                  .dtype = out->dtype,
                  .how = model->how,
                  .scalar = call->scalar,
                  .amount = model->amount,
                  .out = out,
                  .count = count_of(out),
                  .before = read_all(out, out->dtype),
                  .results = must_allocate(8 * count_of(out) + 8)};
    for (int k = 0; k < ACLOP_MAX_INPUTS && call->inputs[k]; k++) {
        const bool is_gather = model->op == GATHER;
        const aclop_tensor view = is_gather ? *call->inputs[k] : broadcast_to(call->inputs[k], out);
        run.index_dtype = view.dtype; /* the index comes last */
        run.shapes[k] = is_gather ? call->inputs[k] : out;
        run.operands[k] = read_all(&view, is_gather && k == 1 ? ACLOP_I64 : out->dtype);
    }
    if (run.count > 0) {
        (model->behave ? model->behave : compute)(&run);
    }
    const uint64_t *next = run.results;
    for (cursor c = first(out); c.left > 0; advance(&c)) {
        store(out, c.at, *next++);
    }
    for (int k = 0; k < ACLOP_MAX_INPUTS; k++) {
        free(run.operands[k]);
    }
    free(run.before);
    free(run.results);
    return 0;
}
