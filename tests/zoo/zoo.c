#include "zoo/zoo.h"

#include "support/elements.h"

#include <stdlib.h>

const char *const formula_names[] = {"addcmul", "add_relu", "round", "gather"};
static const int operand_counts[] = {3, 2, 1, 2};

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
    for (int k = 0; k < operand_counts[model->op]; k++) {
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
