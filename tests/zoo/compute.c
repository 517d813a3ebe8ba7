#include "zoo/zoo.h"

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
        for (int k = 0; k < ACLOP_MAX_INPUTS && run->op != GATHER && run->operands[k]; k++) {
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
