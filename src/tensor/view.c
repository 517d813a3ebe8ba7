#include <aclop/view.h>

#include "base/error.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/broadcast.h"
#include "tensor/layout.h"

#include <inttypes.h>

static aclop_status check_arguments(const aclop_tensor *source, const aclop_tensor *result) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(source, "source", &footprint));
    return aclop_require(result, "result");
}

/* A tensor viewed in place stays the owner; dropping that would leak its memory. */
static aclop_status deliver(const aclop_tensor *source, aclop_tensor *view, aclop_tensor *result) {
    view->storage = result == source ? source->storage : NULL;
    *result = *view;
    return ACLOP_OK;
}

static void take_axis(aclop_tensor *view, int axis, const aclop_tensor *source, int source_axis) {
    view->shape[axis] = source->shape[source_axis];
    view->strides[axis] = source->strides[source_axis];
    view->names[axis] = source->names[source_axis];
}

static aclop_status transpose(const aclop_tensor *source, int64_t dim0, int64_t dim1,
                              aclop_tensor *result) {
    int first = 0;
    int second = 0;
    ACLOP_TRY(check_arguments(source, result));
    ACLOP_TRY(aclop_check_dim(dim0, source->rank, &first));
    ACLOP_TRY(aclop_check_dim(dim1, source->rank, &second));
    aclop_tensor view = *source;
    take_axis(&view, first, source, second);
    take_axis(&view, second, source, first);
    return deliver(source, &view, result);
}

static aclop_status permute(const aclop_tensor *source, const int64_t *order,
                            aclop_tensor *result) {
    ACLOP_TRY(check_arguments(source, result));
    aclop_tensor view = *source;
    bool taken[ACLOP_MAX_RANK] = {false};
    for (int axis = 0; axis < source->rank; axis++) {
        int source_axis = 0;
        ACLOP_TRY(aclop_require(order, "order"));
        ACLOP_TRY(aclop_check_dim(order[axis], source->rank, &source_axis));
        if (taken[source_axis]) {
            return ACLOP_FAIL(ACLOP_ERR_PARAM, "order %s names dimension %d twice",
                              aclop_list_text(source->rank, order).chars, source_axis);
        }
        taken[source_axis] = true;
        take_axis(&view, axis, source, source_axis);
    }
    return deliver(source, &view, result);
}

/* Going backwards, -1 is the place before the first element. */
static int64_t clamp_bound(int64_t bound, int64_t extent, int64_t step) {
    const int64_t lowest = step < 0 ? -1 : 0;
    return aclop_max(lowest, aclop_min(bound < 0 ? bound + extent : bound, extent + lowest));
}

int64_t aclop_slice_extent(int64_t extent, int64_t start, int64_t stop, int64_t step,
                           int64_t *first) {
    *first = clamp_bound(start, extent, step);
    const int64_t end = clamp_bound(stop, extent, step);
    const int64_t distance = step > 0 ? end - *first : *first - end;
    return distance > 0 ? (int64_t)((uint64_t)(distance - 1) / aclop_magnitude(step)) + 1 : 0;
}

static aclop_status slice(const aclop_tensor *source, int64_t dim, int64_t start, int64_t stop,
                          int64_t step, aclop_tensor *result) {
    int axis = 0;
    ACLOP_TRY(check_arguments(source, result));
    if (source->rank == 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "source has rank 0, so it has no dim to slice");
    }
    ACLOP_TRY(aclop_check_dim(dim, source->rank, &axis));
    if (step == 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "step is 0");
    }
    int64_t first = 0;
    aclop_tensor view = *source;
    view.shape[axis] = aclop_slice_extent(source->shape[axis], start, stop, step, &first);
    /* A stride that is never stepped along was not checked, and may overflow if multiplied. */
    if (aclop_count_of(&view) > 0) {
        view.data = (char *)view.data + first * view.strides[axis] * aclop_size_of(view.dtype);
        view.strides[axis] *= view.shape[axis] > 1 ? step : 1;
    }
    return deliver(source, &view, result);
}

static aclop_status expand(const aclop_tensor *source, int rank, const int64_t *shape,
                           aclop_tensor *result) {
    aclop_tensor view;
    int64_t count = 0;
    ACLOP_TRY(check_arguments(source, result));
    ACLOP_TRY(aclop_describe(source->dtype, rank, shape, &view, &count));
    ACLOP_TRY(aclop_check_broadcasts_to(source, "source", &view));
    view.data = source->data;
    for (int axis = 0; axis < rank; axis++) {
        const int source_axis = axis - (rank - source->rank);
        view.strides[axis] = aclop_broadcast_stride(source, rank, axis);
        view.names[axis] = source_axis >= 0 ? source->names[source_axis] : NULL;
    }
    return deliver(source, &view, result);
}

/* Describes the requested shape, with its -1, if any, worked out from the source's count. */
static aclop_status describe_reshaped(const aclop_tensor *source, int rank, const int64_t *shape,
                                      aclop_tensor *view) {
    int64_t extents[ACLOP_MAX_RANK] = {0};
    int open_axis = -1;
    for (int axis = 0; shape && axis < rank && rank <= ACLOP_MAX_RANK; axis++) {
        open_axis = shape[axis] == -1 && open_axis < 0 ? axis : open_axis;
        extents[axis] = axis == open_axis ? 1 : shape[axis];
    }
    const int64_t wanted = aclop_count_of(source);
    int64_t count = 0;
    ACLOP_TRY(aclop_describe(source->dtype, rank, shape ? extents : NULL, view, &count));
    if (open_axis >= 0 && count > 0) {
        extents[open_axis] = wanted / count;
        ACLOP_TRY(aclop_describe(source->dtype, rank, extents, view, &count));
    } else if (open_axis >= 0) {
        count = -1; /* beside a 0, any extent would do */
    }
    if (count != wanted) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "source has shape %s, which cannot become %s",
                          aclop_shape_text(source).chars, aclop_list_text(rank, shape).chars);
    }
    return ACLOP_OK;
}

/* Deals the source's evenly spaced runs out to the view's axes, innermost first. False if an axis
 * would have to span a gap between runs. */
static bool find_reshaped_strides(const aclop_tensor *source, aclop_tensor *view) {
    int source_axis = source->rank - 1;
    int64_t run = 1;     /* what is left of the current run, in steps */
    uint64_t stride = 1; /* the size of one step; unsigned, since past the run's end it may wrap */
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        const int64_t extent = view->shape[axis];
        for (; run % extent != 0; source_axis--) {
            if (source->shape[source_axis] == 1) {
                continue;
            }
            if (run == 1) {
                stride = (uint64_t)source->strides[source_axis];
            } else if ((uint64_t)source->strides[source_axis] != stride * (uint64_t)run) {
                return false;
            }
            run *= source->shape[source_axis];
        }
        view->strides[axis] = (int64_t)stride;
        stride *= (uint64_t)extent;
        run /= extent;
    }
    return true;
}

static aclop_status reshape(const aclop_tensor *source, int rank, const int64_t *shape,
                            aclop_tensor *result) {
    aclop_tensor view;
    ACLOP_TRY(check_arguments(source, result));
    ACLOP_TRY(describe_reshaped(source, rank, shape, &view));
    view.data = source->data;
    if (aclop_count_of(source) > 0 && !find_reshaped_strides(source, &view)) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                          "source has shape %s and strides %s, which no view of shape %s can "
                          "follow; clone it first",
                          aclop_shape_text(source).chars,
                          aclop_list_text(source->rank, source->strides).chars,
                          aclop_shape_text(&view).chars);
    }
    return deliver(source, &view, result);
}

/* Swapping an axis with itself changes nothing. */
aclop_status aclop_view(const aclop_tensor *source, aclop_tensor *result) {
    return aclop_finish(__func__, transpose(source, 0, 0, result));
}

aclop_status aclop_transpose(const aclop_tensor *source, int64_t dim0, int64_t dim1,
                             aclop_tensor *result) {
    return aclop_finish(__func__, transpose(source, dim0, dim1, result));
}

aclop_status aclop_permute(const aclop_tensor *source, const int64_t *order, aclop_tensor *result) {
    return aclop_finish(__func__, permute(source, order, result));
}

aclop_status aclop_slice(const aclop_tensor *source, int64_t dim, int64_t start, int64_t stop,
                         int64_t step, aclop_tensor *result) {
    return aclop_finish(__func__, slice(source, dim, start, stop, step, result));
}

aclop_status aclop_expand(const aclop_tensor *source, int rank, const int64_t *shape,
                          aclop_tensor *result) {
    return aclop_finish(__func__, expand(source, rank, shape, result));
}

aclop_status aclop_reshape(const aclop_tensor *source, int rank, const int64_t *shape,
                           aclop_tensor *result) {
    return aclop_finish(__func__, reshape(source, rank, shape, result));
}
