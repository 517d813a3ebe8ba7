#include "support/models.h"
#include "support/number.h"
#include "support/plan.h"

#include <string.h>

static aclop_status invoke_gather(call_form form, const arguments *given) {
    return (form == OUT ? aclop_gather_out : aclop_gather)(
        given->inputs[0], given->scalar.as.integer, given->inputs[1], given->out, given->options);
}

static aclop_scalar draw_dim(random_source *random, aclop_dtype dtype, bool wild) {
    (void)dtype;
    return aclop_int(wild ? random_between(random, -4, 3) : random_between(random, -1, 0));
}

static aclop_tensor at_least_rank_1(const aclop_tensor *tensor) {
    aclop_tensor vector = {.data = tensor->data, .dtype = tensor->dtype, .rank = 1, .shape = {1}};
    return tensor->rank == 0 ? vector : *tensor;
}

static status_set describe_gather(const call *made, aclop_tensor *result) {
    aclop_tensor self = at_least_rank_1(&made->inputs[0]);
    aclop_tensor index = at_least_rank_1(&made->inputs[1]);
    int64_t dim = made->scalar.as.integer;
    *result = described(self.dtype, made->inputs[1].rank, index.shape);
    status_set faults = dim >= -self.rank && dim < self.rank ? 0 : just(ACLOP_ERR_PARAM);
    if (count_of(&index) == 0) {
        return faults;
    }
    bool fits = self.rank == index.rank;
    for (int other = 0; fits && other < self.rank; other++) {
        fits = other == dim || other == dim + self.rank || index.shape[other] <= self.shape[other];
    }
    return faults | (fits ? 0 : just(ACLOP_ERR_SHAPE)) |
           (index.dtype == ACLOP_I32 || index.dtype == ACLOP_I64 ? 0 : just(ACLOP_ERR_TYPE));
}

static bool wraps(aclop_numerics numerics, aclop_device device) {
    return numerics != ACLOP_TORCH && device != ACLOP_ASCEND_950;
}

static status_set compute_gather(const call *made, const aclop_tensor *result) {
    aclop_tensor self = at_least_rank_1(&made->inputs[0]);
    const aclop_tensor *index = &made->inputs[1];
    int64_t dim = (made->scalar.as.integer + self.rank) % self.rank;
    int64_t extent = self.shape[dim];
    int64_t lowest = !wraps(made->options.numerics, made->options.device) ? 0 : -extent;
    for (cursor c = first(result); c.left > 0; advance(&c)) {
        int64_t chosen = integer_value(index->dtype, load(index, c.at));
        if (chosen < lowest || chosen >= extent) {
            return just(ACLOP_ERR_INDEX);
        }
        int64_t source[ACLOP_MAX_RANK];
        memcpy(source, c.at, sizeof source);
        source[dim] = chosen < 0 ? chosen + extent : chosen;
        store(result, c.at, load(&self, source));
    }
    return 0;
}

/* Now and then, a wild plan gets one index that is just outside, or far outside. */
static void fill_indices(const aclop_tensor *index, const plan *wanted, random_source *random) {
    int extent = wanted->dim_extent;
    int lowest = !wraps(wanted->numerics, wanted->device) || one_in(random, 3) ? 0 : -extent;
    for (cursor c = first(index); c.left > 0; advance(&c)) {
        store(index, c.at, (uint64_t)random_between(random, lowest, extent - 1));
    }
    if (wanted->wild && count_of(index) > 0 && one_in(random, 4)) {
        const int64_t outside[] = {extent, -extent - 1, -1, INT32_MIN, INT64_C(1) << 32, INT64_MIN};
        int64_t at[ACLOP_MAX_RANK];
        for (int dim = 0; dim < index->rank; dim++) {
            at[dim] = random_below(random, index->shape[dim]);
        }
        store(index, at, (uint64_t)outside[random_below(random, COUNT_OF(outside))]);
    }
}

static void stage_gather(call *made, const plan *wanted, random_source *random) {
    aclop_dtype index_dtype = wanted->layouts[1] & CONVERTED ? ACLOP_I32 : ACLOP_I64;
    aclop_tensor index = described(index_dtype, wanted->rank, wanted->shape);
    aclop_tensor self = at_least_rank_1(&index);
    self.dtype = wanted->dtype;
    if (wanted->wild) {
        int larger = random_below(random, self.rank);
        self.shape[larger] += random_below(random, 3);
    }
    self.shape[wanted->dim] = wanted->dim_extent;
    made->scalar = aclop_int(wanted->dim - (one_in(random, 2) ? self.rank : 0));
    made->inputs[0] = scene_tensor(&made->memory, random, self, wanted->layouts[0]);
    made->inputs[1] = scene_tensor(&made->memory, random, index, wanted->layouts[1]);
    fill_random(&made->inputs[0], random, true);
    fill_indices(&made->inputs[1], wanted, random);
}

const operator_model gather_model = {
    .name = "aclop_gather",
    .input_count = 2,
    .input_names = {"self", "index"},
    .dtypes = (1 << DTYPE_COUNT) - 1,
    .invoke = invoke_gather,
    .draw_scalar = draw_dim,
    .describe = describe_gather,
    .compute = compute_gather,
    .stage_inputs = stage_gather,
};
