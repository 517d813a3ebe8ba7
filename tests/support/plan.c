#include "support/plan.h"

#include "support/number.h"

#include <stdlib.h>
#include <string.h>

aclop_dtype random_result_dtype(const operator_model *model, random_source *random) {
    aclop_dtype dtype = random_dtype(random);
    while (!(model->dtypes >> dtype & 1)) {
        dtype = random_dtype(random);
    }
    return dtype;
}

static unsigned random_input_layout(random_source *random) {
    static const unsigned broadcasts[] = {ROW, COLUMN, ROW | COLUMN, REPEATED};
    unsigned layout = random_layout(random);
    if (one_in(random, 3)) {
        layout |= broadcasts[random_below(random, COUNT_OF(broadcasts))];
    }
    layout |= one_in(random, 2) ? SQUEEZED : 0;
    layout |= one_in(random, 4) ? CONVERTED : 0;
    return layout | (one_in(random, 8) ? SHARED : 0);
}

plan random_plan(const operator_model *model, random_source *random, int64_t count) {
    plan drawn = {.dtype = random_result_dtype(model, random)};
    drawn.other_dtype =
        one_in(random, 4) ? random_dtype(random) : random_result_dtype(model, random);
    drawn.rank = random_shape(random, count, drawn.shape);
    drawn.dim = random_below(random, drawn.rank > 0 ? drawn.rank : 1);
    drawn.dim_extent = 1 + random_below(random, 2 * drawn.shape[drawn.dim] + 4);
    if (drawn.rank > 0 && one_in(random, 32)) {
        drawn.shape[random_below(random, drawn.rank)] = 0;
    }
    for (int i = 0; i < MAX_INPUTS; i++) {
        drawn.layouts[i] = random_input_layout(random);
    }
    drawn.out_layout = random_layout(random);
    drawn.out_layout |= one_in(random, 4) ? SHARED : 0;
    drawn.to = one_in(random, 3) ? TO_VIEW : (destination)random_below(random, DESTINATION_COUNT);
    if (!model->formula && (drawn.to == TO_SELF || drawn.to == TO_LAST_INPUT)) {
        drawn.to = TO_VIEW;
    }
    drawn.numerics = (aclop_numerics)random_below(random, ACLOP_TORCH + 1);
    drawn.threads = random_below(random, 4);
    drawn.wild = one_in(random, 2);
    return drawn;
}

const aclop_options arithmetics[ARITHMETIC_COUNT] = {
    {.numerics = ACLOP_REFERENCE},
    {.numerics = ACLOP_STEPWISE},
    {.numerics = ACLOP_FUSED},
    {.numerics = ACLOP_TORCH},
    {.numerics = ACLOP_REFERENCE, .saturate = true},
    {.numerics = ACLOP_STEPWISE, .saturate = true},
    {.numerics = ACLOP_FUSED, .saturate = true},
    {.numerics = ACLOP_TORCH, .saturate = true},
    {.device = ACLOP_ASCEND_910},
    {.device = ACLOP_ASCEND_910, .saturate = true},
    {.device = ACLOP_ASCEND_910B},
    {.device = ACLOP_ASCEND_910B, .saturate = true},
    {.device = ACLOP_ASCEND_950},
};

void set_arithmetic(plan *wanted, const aclop_options *arithmetic) {
    wanted->numerics = arithmetic->numerics;
    wanted->device = arithmetic->device;
    wanted->saturate = arithmetic->saturate;
}

aclop_options random_arithmetic(random_source *random) {
    aclop_options drawn = arithmetics[random_below(random, ARITHMETIC_COUNT)];
    if (one_in(random, 16)) {
        drawn.device = (aclop_device)random_below(random, ACLOP_ASCEND_950 + 2);
    }
    return drawn;
}

plan plan_for_threads(const operator_model *model) {
    enum { COLUMNS = 1031, BYTES = 26 << 20 };
    int operands = model->formula ? model->input_count + 1 : 2;
    int rows = BYTES / (size_of(ACLOP_F64) * operands * COLUMNS);
    return (plan){ACLOP_F64, 2, {rows, COLUMNS}, .dim = 1, .dim_extent = COLUMNS, .threads = 8};
}

/* Leaves it to broadcasting to repeat what a stride of 0 did. */
static void squeeze(aclop_tensor *tensor) {
    aclop_tensor full = *tensor;
    tensor->rank = 0;
    for (int dim = 0; dim < full.rank; dim++) {
        bool repeats = full.strides[dim] == 0 && full.shape[dim] > 0;
        if (!repeats || tensor->rank > 0) {
            tensor->shape[tensor->rank] = repeats ? 1 : full.shape[dim];
            tensor->strides[tensor->rank++] = full.strides[dim];
        }
    }
}

static void stage_elementwise(call *made, const plan *wanted, random_source *random) {
    int count = made->model->input_count;
    made->scalar = made->model->draw_scalar(random, wanted->dtype, wanted->wild);
    for (int i = 0; i < count; i++) {
        unsigned layout = wanted->layouts[i] | (wanted->out_layout & SHARED ? GUARDED : 0);
        if ((wanted->to == TO_SELF && i == 0) || (wanted->to == TO_LAST_INPUT && i == count - 1)) {
            layout = (layout & ~(unsigned)(BROADCAST_LAYOUTS | CONVERTED | SQUEEZED)) | GUARDED;
        }
        aclop_dtype dtype = layout & CONVERTED ? wanted->other_dtype : wanted->dtype;
        aclop_tensor like = described(dtype, wanted->rank, wanted->shape);
        made->inputs[i] = scene_tensor(&made->memory, random, like, layout);
        if ((layout & SQUEEZED) && count > 1) {
            squeeze(&made->inputs[i]);
        }
        fill_random(&made->inputs[i], random, wanted->wild || is_float(dtype));
    }
}

static void stage_owner(call *made, const aclop_tensor *like) {
    if (aclop_tensor_new(like->dtype, like->rank, like->shape, &made->out) != ACLOP_OK) {
        abort();
    }
    made->out.names[0] = "old";
    scene_borrow(&made->memory, made->out.data, count_of(like) * size_of(like->dtype));
}

static void stage_output(call *made, const plan *wanted, random_source *random) {
    aclop_tensor result;
    describe_result(made, &result);
    switch (wanted->to) {
    case TO_VIEW:
        made->out = scene_tensor(&made->memory, random, result, wanted->out_layout | GUARDED);
        break;
    case TO_RESULT:
        made->form = PLAIN;
        memset(&made->out, POISON, sizeof made->out);
        break;
    case TO_SELF: made->form = INPLACE; break;
    case TO_LAST_INPUT: made->out = made->inputs[made->model->input_count - 1]; break;
    case TO_OWNER: stage_owner(made, &result); break;
    case TO_OTHER_SHAPE:
        result = described(result.dtype, 2, (int64_t[]){random_below(random, 50), 3});
        stage_owner(made, &result);
        break;
    default: break;
    }
}

call stage(const operator_model *model, const plan *wanted, random_source *random) {
    call made = {.model = model,
                 .form = OUT,
                 .options = {.numerics = wanted->numerics,
                             .threads = wanted->threads,
                             .device = wanted->device,
                             .saturate = wanted->saturate}};
    (model->formula ? stage_elementwise : model->stage_inputs)(&made, wanted, random);
    stage_output(&made, wanted, random);
    return made;
}
