/* GatherElements: result[i][j][k] = self[i][index[i][j][k]][k], for dim 1. */
#include <aclop/operators.h>

#include "base/error.h"
#include "call/destination.h"
#include "call/options.h"
#include "call/profile.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "ops/gather/walk.h"
#include "platform/memory.h"

#include <inttypes.h>
#include <stdio.h>

enum { LEAST_SCRATCH_LIMIT = 4 << 20, NAME_SHOWN = 60 };

typedef struct gather_call {
    aclop_form form;
    const aclop_tensor *self;
    const aclop_tensor *index;
    aclop_tensor *out;
    const aclop_options *options;
} gather_call;

/* The definition, for checked indices. Larger calls get the same result from gather/. */
static void gather_plainly(const aclop_tensor *self, int axis, const aclop_tensor *index,
                           const aclop_tensor *result) {
    for (int64_t i = 0, count = aclop_count_of(index); i < count; i++) {
        int64_t at[ACLOP_MAX_RANK];
        aclop_coordinate_at(index, i, at);
        void *element = aclop_address_of(result, at);
        const int64_t position = aclop_load_integer(index->dtype, aclop_address_of(index, at), 0);
        at[axis] = position < 0 ? position + self->shape[axis] : position;
        memcpy(element, aclop_address_of(self, at), (size_t)aclop_size_of(self->dtype));
    }
}

static aclop_tensor at_least_rank_1(const aclop_tensor *tensor) {
    aclop_tensor view = *tensor;
    if (view.rank == 0) {
        view.rank = 1;
        view.shape[0] = 1;
    }
    return view;
}

static aclop_status check_index_layout(const gather_call *call, int axis) {
    const aclop_tensor self = at_least_rank_1(call->self);
    const aclop_tensor index = at_least_rank_1(call->index);
    if (index.dtype != ACLOP_I32 && index.dtype != ACLOP_I64) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "index has dtype %s, not i32 or i64",
                          aclop_dtype_name(index.dtype));
    }
    if (index.rank != self.rank) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                          "index has shape %s and self %s, but their ranks must be equal",
                          aclop_shape_text(call->index).chars, aclop_shape_text(call->self).chars);
    }
    for (int other = 0; other < self.rank; other++) {
        if (other != axis && index.shape[other] > self.shape[other]) {
            return ACLOP_FAIL(
                ACLOP_ERR_SHAPE,
                "index has shape %s, larger than self's %s on dim %d, which is not gathered",
                aclop_shape_text(&index).chars, aclop_shape_text(&self).chars, other);
        }
    }
    return ACLOP_OK;
}

static aclop_status check_indices(const gather_call *call, const aclop_gathering *gathering) {
    const int64_t length = gathering->self.shape[gathering->axis];
    aclop_outlier outlier;
    if (!aclop_find_outlier(call->index, gathering->allowed, &outlier)) {
        return ACLOP_OK;
    }
    const bool would_wrap = outlier.value < 0 && outlier.value >= -length;
    return ACLOP_FAIL(ACLOP_ERR_INDEX,
                      "index holds %" PRId64 " at %s, but dim %d of self has length %" PRId64
                      "%s%s",
                      outlier.value, aclop_list_text(call->index->rank, outlier.coordinate).chars,
                      gathering->axis, length, would_wrap ? " and " : "",
                      would_wrap ? aclop_profile_of(call->options)->negative_index : "");
}

static aclop_status fill(const gather_call *call, int axis, const aclop_destination *output) {
    const aclop_tensor self = at_least_rank_1(call->self);
    const int64_t length = self.shape[axis];
    const int64_t result_bytes = output->footprint.count * aclop_size_of(self.dtype);
    const aclop_gathering gathering = {
        .self = self,
        .index = at_least_rank_1(call->index),
        .result = at_least_rank_1(output->target),
        .axis = axis,
        .allowed = {aclop_profile_of(call->options)->negative_index ? 0 : -length, length - 1},
        .scratch_limit = aclop_max(result_bytes, LEAST_SCRATCH_LIMIT) -
                         (output->route == ACLOP_ROUTE_STAGED ? result_bytes : 0),
        .options = call->options,
    };
    if (output->footprint.count < aclop_thresholds.tuned_gather ||
        !aclop_gather_quickly(&gathering)) {
        ACLOP_TRY(check_indices(call, &gathering));
        gather_plainly(&gathering.self, axis, &gathering.index, &gathering.result);
    }
    return ACLOP_OK;
}

static aclop_status check_inputs(gather_call call, int64_t dim, aclop_footprint *footprints,
                                 int *axis) {
    ACLOP_TRY(aclop_check_tensor(call.self, "self", &footprints[0]));
    ACLOP_TRY(aclop_check_on_device(aclop_profile_of(call.options), call.self, "self"));
    ACLOP_TRY(aclop_check_tensor(call.index, "index", &footprints[1]));
    ACLOP_TRY(aclop_check_dim(dim, call.self->rank, axis));
    return footprints[1].count == 0 ? ACLOP_OK : check_index_layout(&call, *axis);
}

static aclop_status gather(gather_call call, int64_t dim) {
    aclop_footprint footprints[2];
    int axis = 0;
    ACLOP_TRY(aclop_check_options(&call.options));
    ACLOP_TRY(check_inputs(call, dim, footprints, &axis));
    const aclop_request request = {.form = call.form,
                                   .out = call.out,
                                   .argument = aclop_destination_argument(call.form),
                                   .dtype = call.self->dtype,
                                   .rank = call.index->rank,
                                   .shape = call.index->shape,
                                   .input_count = 2,
                                   .inputs = (const aclop_tensor *[]){call.self, call.index},
                                   .footprints = footprints};
    aclop_destination output;
    ACLOP_TRY(aclop_open_destination(&request, &output));
    const aclop_status status = footprints[1].count == 0 ? ACLOP_OK : fill(&call, axis, &output);
    if (status != ACLOP_OK) {
        aclop_abandon_destination(&output);
        return status;
    }
    aclop_commit_destination(&output);
    if (request.dtype == ACLOP_I64) {
        aclop_warn(call.options,
                   "gather of i64 data: 64-bit gather is slow on the NPU, and 32 bits are faster");
    }
    return ACLOP_OK;
}

static aclop_status refuse_name(const aclop_tensor *self, const char *dim, int matches) {
    char names[ACLOP_MAX_RANK * (NAME_SHOWN + sizeof ", \"\"")] = "";
    size_t length = 0;
    for (int axis = 0; axis < self->rank; axis++) {
        const char *name = self->names[axis];
        length +=
            (size_t)snprintf(names + length, sizeof names - length, name ? "%s\"%.*s\"" : "%s%.*s",
                             axis > 0 ? ", " : "", NAME_SHOWN, name ? name : "NULL");
    }
    return ACLOP_FAIL(ACLOP_ERR_PARAM, "dim \"%.*s\" %s self's names, [%s]", NAME_SHOWN, dim,
                      matches == 0 ? "is not among" : "is repeated in", names);
}

static aclop_status gather_named(gather_call call, const char *dim) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(call.self, "self", &footprint));
    ACLOP_TRY(aclop_require(dim, "dim"));
    int matches = 0;
    int found = 0;
    for (int axis = 0; axis < call.self->rank; axis++) {
        if (call.self->names[axis] && strcmp(call.self->names[axis], dim) == 0) {
            matches++;
            found = axis;
        }
    }
    return matches == 1 ? gather(call, found) : refuse_name(call.self, dim, matches);
}

aclop_status aclop_gather(const aclop_tensor *self, int64_t dim, const aclop_tensor *index,
                          aclop_tensor *result, const aclop_options *options) {
    const gather_call call = {ACLOP_FORM_PLAIN, self, index, result, options};
    return aclop_finish(__func__, gather(call, dim));
}

aclop_status aclop_gather_out(const aclop_tensor *self, int64_t dim, const aclop_tensor *index,
                              aclop_tensor *out, const aclop_options *options) {
    const gather_call call = {ACLOP_FORM_OUT, self, index, out, options};
    return aclop_finish(__func__, gather(call, dim));
}

aclop_status aclop_gather_named(const aclop_tensor *self, const char *dim,
                                const aclop_tensor *index, aclop_tensor *result,
                                const aclop_options *options) {
    const gather_call call = {ACLOP_FORM_PLAIN, self, index, result, options};
    return aclop_finish(__func__, gather_named(call, dim));
}

aclop_status aclop_gather_named_out(const aclop_tensor *self, const char *dim,
                                    const aclop_tensor *index, aclop_tensor *out,
                                    const aclop_options *options) {
    const gather_call call = {ACLOP_FORM_OUT, self, index, out, options};
    return aclop_finish(__func__, gather_named(call, dim));
}
