/* Python's indexing with integers, slices and an ellipsis, applied before anything is read. */
#include "io/stored.h"

#include "base/scan.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <inttypes.h>

/* One pair of brackets, part way through. */
typedef struct indexing {
    const char *text; /* all of it, for messages */
    const char *at;
    aclop_tensor before;
    int axis;            /* the next one of `before` */
    aclop_stored *after; /* which gains an axis for each that is kept */
    bool had_ellipsis;
} indexing;

static aclop_status malformed(const indexing *index) {
    return ACLOP_FAIL(ACLOP_ERR_PARAM, "'%s' is not an index such as [41, 270:280] or [..., ::2]",
                      aclop_show(aclop_span_of(index->text)).chars);
}

/* One too large for int64_t acts as the largest does. */
static bool take_integer(const char **at, int64_t *value) {
    const char *next = *at;
    const bool negative = !aclop_take(&next, "+") && aclop_take(&next, "-");
    uint64_t magnitude = 0;
    if (!aclop_take_count(&next, &magnitude)) {
        return false;
    }
    *value = (negative ? -1 : 1) * (magnitude > INT64_MAX ? INT64_MAX : (int64_t)magnitude);
    *at = next;
    return true;
}

/* An empty tensor's strides were not checked, and nothing will be read of it. */
static void start_at(indexing *index, int64_t position) {
    const aclop_tensor *before = &index->before;
    if (aclop_count_of(before) > 0) {
        index->after->offset +=
            position * before->strides[index->axis] * aclop_size_of(before->dtype);
    }
}

static void keep_axis(indexing *index, int64_t start, int64_t stop, int64_t step) {
    aclop_tensor *view = &index->after->view;
    int64_t first = 0;
    const int64_t length =
        aclop_slice_extent(index->before.shape[index->axis], start, stop, step, &first);
    start_at(index, length > 0 ? first : 0);
    view->shape[view->rank] = length;
    view->strides[view->rank++] = index->before.strides[index->axis++] * (length > 1 ? step : 1);
}

static void keep_axes_until(indexing *index, int end) {
    while (index->axis < end) {
        keep_axis(index, 0, INT64_MAX, 1);
    }
}

static aclop_status drop_axis(indexing *index, int64_t position) {
    const int64_t extent = index->before.shape[index->axis];
    if (position < -extent || position >= extent) {
        return ACLOP_FAIL(ACLOP_ERR_INDEX, "index %" PRId64 " is out of range along axis %d of %s",
                          position, index->axis, aclop_shape_text(&index->before).chars);
    }
    start_at(index, position < 0 ? position + extent : position);
    index->axis++;
    return ACLOP_OK;
}

/* How many more items come before the closing bracket, up to one more than any tensor takes. */
static int items_left(const char *at) {
    int items = 0;
    while (items <= ACLOP_MAX_RANK && aclop_take(&at, ",") && !aclop_take(&at, "]")) {
        at += strcspn(at, ",]");
        items++;
    }
    return items;
}

static aclop_status take_item(indexing *index) {
    const char **at = &index->at;
    if (!index->had_ellipsis && aclop_take(at, "...")) {
        index->had_ellipsis = true;
        keep_axes_until(index, index->before.rank - items_left(*at));
        return ACLOP_OK;
    }
    int64_t start = 0;
    int64_t stop = 0;
    int64_t step = 1;
    const bool has_start = take_integer(at, &start);
    const bool is_slice = aclop_take(at, ":");
    const bool has_stop = is_slice && take_integer(at, &stop);
    if (is_slice && aclop_take(at, ":") && take_integer(at, &step) && step == 0) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "a slice's step cannot be 0");
    }
    if (!is_slice && !has_start) {
        return malformed(index);
    }
    if (index->axis == index->before.rank) {
        return ACLOP_FAIL(ACLOP_ERR_INDEX, "'%s' has too many indices for shape %s",
                          aclop_show(aclop_span_of(index->text)).chars,
                          aclop_shape_text(&index->before).chars);
    }
    if (!is_slice) {
        return drop_axis(index, start);
    }
    const int64_t from = step > 0 ? INT64_MIN : INT64_MAX;
    const int64_t to = step > 0 ? INT64_MAX : INT64_MIN;
    keep_axis(index, has_start ? start : from, has_stop ? stop : to, step);
    return ACLOP_OK;
}

static aclop_status take_brackets(indexing *index) {
    if (!aclop_take(&index->at, "[")) {
        return malformed(index);
    }
    index->after->view.rank = 0;
    for (bool closed = false; !closed;) {
        ACLOP_TRY(take_item(index));
        const bool separated = aclop_take(&index->at, ",");
        closed = aclop_take(&index->at, "]");
        if (!separated && !closed) {
            return malformed(index);
        }
    }
    keep_axes_until(index, index->before.rank);
    return ACLOP_OK;
}

aclop_status aclop_apply_slices(const char *text, aclop_stored *stored) {
    for (const char *at = text; *at;) {
        indexing index = {text, at, stored->view, 0, stored, false};
        ACLOP_TRY(take_brackets(&index));
        at = index.at;
    }
    return ACLOP_OK;
}
