/* Unlike a plan's, these strides and offsets need not be those of any slice or permutation. */
#include "support/number.h"
#include "support/plan.h"

#include <string.h>

enum { ARENA_BYTES = 4096, MOST_ELEMENTS = 1500 };

static aclop_tensor draw_common(const operator_model *model, random_source *random) {
    aclop_tensor common = {.dtype = random_result_dtype(model, random)};
    common.rank = random_below(random, one_in(random, 4) ? ACLOP_MAX_RANK + 1 : 4);
    int64_t count = 1;
    for (int dim = 0; dim < common.rank; dim++) {
        int64_t extent = 1 + random_below(random, one_in(random, 4) ? 150 : 4);
        common.shape[dim] = count * extent <= MOST_ELEMENTS ? extent : 1;
        count *= common.shape[dim];
    }
    return common;
}

/* Mostly like `common`, or a tensor that broadcasts to it. */
static aclop_tensor draw_relative(const aclop_tensor *common, random_source *random) {
    int dropped = one_in(random, 8) ? random_below(random, common->rank + 1) : 0;
    aclop_dtype dtype = one_in(random, 8) ? random_dtype(random) : common->dtype;
    aclop_tensor tensor = described(dtype, common->rank - dropped, common->shape + dropped);
    if (tensor.rank > 0 && one_in(random, 6)) {
        int dim = random_below(random, tensor.rank);
        tensor.shape[dim] = one_in(random, 2) ? 1 : random_below(random, 4);
    }
    return tensor;
}

aclop_tensor arbitrary_view(scene *memory, random_source *random, aclop_tensor like) {
    aclop_tensor view = described(like.dtype, like.rank, like.shape);
    for (int dim = 0; dim < view.rank; dim++) {
        if (one_in(random, 3)) {
            view.strides[dim] = one_in(random, 2)
                                    ? random_between(random, -24, 24)
                                    : view.strides[dim] * random_between(random, -2, 2);
        }
    }
    bool misaligned = one_in(random, 4);
    for (int dim = 0; !scene_place(memory, random, &view, misaligned);
         dim = (dim + 1) % view.rank) {
        view.strides[dim] /= 2;
    }
    return view;
}

static void spoil(aclop_tensor *tensor, random_source *random) {
    if (count_of(tensor) == 0) {
        tensor->data = NULL;
        return;
    }
    switch (random_below(random, 6)) {
    case 0: tensor->data = NULL; break;
    case 1: tensor->dtype = (aclop_dtype)random_between(random, DTYPE_COUNT, 255); break;
    case 2: tensor->rank = one_in(random, 2) ? -1 : ACLOP_MAX_RANK + 1; break;
    case 3: *tensor = (aclop_tensor){tensor->data, tensor->dtype, 1, .shape = {-1}}; break;
    case 4:
        *tensor = (aclop_tensor){tensor->data, tensor->dtype, 2, .shape = {INT64_MAX, 3}};
        break;
    default:
        *tensor = (aclop_tensor){tensor->data, tensor->dtype, 1, {3}, .strides = {INT64_MIN}};
        break;
    }
}

/* Small integers, since an index of arbitrary bits is all but certain to be refused. */
static void fill_small(const aclop_tensor *tensor, random_source *random) {
    int lowest = -random_below(random, 3);
    int highest = random_below(random, 3);
    for (cursor c = first(tensor); c.left > 0; advance(&c)) {
        store(tensor, c.at, (uint64_t)random_between(random, lowest, highest));
    }
}

static void draw_output(call *made, random_source *random) {
    aclop_tensor result;
    describe_result(made, &result);
    made->form = (call_form)random_below(random, made->model->formula ? INPLACE + 1 : INPLACE);
    if (made->form == PLAIN) {
        memset(&made->out, POISON, sizeof made->out);
    } else if (made->form == OUT && one_in(random, 8)) {
        made->out = made->inputs[random_below(random, made->model->input_count)];
    } else if (made->form == OUT) {
        made->out = arbitrary_view(&made->memory, random, draw_relative(&result, random));
    }
}

call arbitrary_call(const operator_model *model, random_source *random) {
    call made = {.model = model};
    scene_allocate(&made.memory, ARENA_BYTES >> random_below(random, 5));
    aclop_tensor common = draw_common(model, random);
    made.scalar = model->draw_scalar(random, common.dtype, one_in(random, 2));
    made.options = random_arithmetic(random);
    made.options.threads = one_in(random, 64) ? -1 : random_below(random, 3);
    for (int i = 0; i < model->input_count; i++) {
        made.inputs[i] = arbitrary_view(&made.memory, random, draw_relative(&common, random));
        if (!model->formula) {
            common.dtype = one_in(random, 2) ? ACLOP_I32 : ACLOP_I64;
        }
    }
    draw_output(&made, random);
    aclop_tensor *last = &made.inputs[model->input_count - 1];
    aclop_tensor *spoiled = made.form == OUT && one_in(random, 2) ? &made.out : last;
    bool spoils = one_in(random, 16);
    for (int i = 0; i < model->input_count; i++) {
        fill_random(&made.inputs[i], random, true);
    }
    if (!model->formula) {
        fill_small(last, random);
    }
    if (spoils) {
        spoil(spoiled, random);
    }
    return made;
}
