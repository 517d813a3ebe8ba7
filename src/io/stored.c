#include "io/stored.h"

#include "iterate/copy.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/layout.h"
#include "tensor/storage.h"

#include <stdlib.h>

enum {
    PIECE_BYTES = 256 << 10, /* small enough to be still in the cache when it is used */
    SLAB_BYTES = 4 << 20,    /* wide enough for a transposed slab to fill whole cache lines */
    GAP_BYTES = 8 << 10,     /* reading through this much is as quick as seeking past it */
    MOST_REPEATED = 1 << 30
};

aclop_status aclop_store_dense(aclop_dtype dtype, int rank, const int64_t *shape, int64_t offset,
                               aclop_stored *stored, int64_t *bytes) {
    aclop_tensor view;
    int64_t count = 0;
    ACLOP_TRY(aclop_describe(dtype, rank, shape, &view, &count));
    *stored = (aclop_stored){view, offset, false};
    *bytes = count * aclop_size_of(dtype);
    return ACLOP_OK;
}

/* A box of the stored tensor, and the same box of the result. */
typedef struct transfer {
    aclop_input *input;
    aclop_stored from;
    aclop_tensor to;
    char *buffer;
    int64_t room;
} transfer;

/* From the first byte of a box to its last. */
typedef struct reach {
    aclop_extent extent;
    int widest; /* the axis that adds most to it */
} reach;

static reach reach_of(const aclop_stored *box) {
    const int64_t size = aclop_size_of(box->view.dtype);
    reach found = {{box->offset, size}, 0};
    int64_t most = -1;
    for (int axis = 0; axis < box->view.rank; axis++) {
        const int64_t across = (box->view.shape[axis] - 1) * box->view.strides[axis] * size;
        const int64_t width = (int64_t)aclop_magnitude(across);
        found.extent.offset += aclop_min(across, 0);
        found.extent.size += width;
        found.widest = width > most ? axis : found.widest;
        most = aclop_max(most, width);
    }
    return found;
}

static aclop_status read_elements(const transfer *job, aclop_extent extent, char *elements) {
    const int64_t size = aclop_size_of(job->to.dtype);
    ACLOP_TRY(aclop_input_read(job->input, extent, "the tensor", elements));
    aclop_reorder_bytes(elements, (size_t)size, (size_t)(extent.size / size), job->from.big_endian);
    return ACLOP_OK;
}

static aclop_status read_straight(const transfer *job, int64_t bytes) {
    /* One read is quickest, unless the bytes are to be swapped, summed or freed as they come. */
    const bool in_pieces = job->from.big_endian != aclop_host_is_big_endian() ||
                           job->input->checksum || job->input->chunks;
    const int64_t step = in_pieces ? PIECE_BYTES : bytes;
    for (int64_t done = 0; done < bytes; done += step) {
        const aclop_extent piece = {job->from.offset + done, aclop_min(step, bytes - done)};
        ACLOP_TRY(read_elements(job, piece, (char *)job->to.data + done));
        aclop_input_forget(job->input, piece.offset);
    }
    return ACLOP_OK;
}

static aclop_status read_through_buffer(transfer *job, aclop_extent extent) {
    ACLOP_TRY(read_elements(job, extent, job->buffer));
    job->from.view.data = job->buffer + (job->from.offset - extent.offset);
    aclop_copy_elements(&job->from.view, &job->to);
    return ACLOP_OK;
}

/* Moves the box's start along an axis, and gives it a new length there. */
static void move_box(transfer *job, int axis, int64_t steps, int64_t length) {
    const int64_t size = aclop_size_of(job->to.dtype);
    job->from.offset += steps * job->from.view.strides[axis] * size;
    job->to.data = (char *)job->to.data + steps * job->to.strides[axis] * size;
    job->from.view.shape[axis] = job->to.shape[axis] = length;
}

/* Halves the box until it fits the buffer and has no gaps worth skipping. That serves for Fortran
 * order, for PyTorch's views and for slices alike. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves an extent, and takes little stack. */
static aclop_status read_box(transfer *job) {
    const reach box = reach_of(&job->from);
    const int64_t length = job->to.shape[box.widest];
    const int64_t gaps = box.extent.size - aclop_count_of(&job->to) * aclop_size_of(job->to.dtype);
    if (box.extent.size <= job->room && gaps / length <= GAP_BYTES) {
        return read_through_buffer(job, box.extent);
    }
    const int64_t half = length / 2;
    move_box(job, box.widest, 0, half);
    ACLOP_TRY(read_box(job));
    move_box(job, box.widest, half, length - half);
    ACLOP_TRY(read_box(job));
    move_box(job, box.widest, -half, length);
    return ACLOP_OK;
}

static aclop_status fill(transfer *job, int64_t bytes) {
    const aclop_tensor *view = &job->from.view;
    bool in_order = true;
    for (int axis = 0; axis < view->rank; axis++) {
        in_order &= view->shape[axis] == 1 || view->strides[axis] == job->to.strides[axis];
    }
    if (in_order || bytes == 0) {
        return read_straight(job, bytes);
    }
    const reach whole = reach_of(&job->from);
    job->room = aclop_min(whole.extent.size, whole.widest == 0 ? PIECE_BYTES : SLAB_BYTES);
    job->buffer = malloc((size_t)job->room);
    const aclop_status status = job->buffer ? read_box(job) : aclop_fail_memory("a buffer");
    free(job->buffer);
    return status;
}

aclop_status aclop_read_stored(aclop_input *input, const aclop_stored *stored,
                               aclop_tensor *result) {
    const aclop_tensor *view = &stored->view;
    const int64_t bytes = aclop_count_of(view) * aclop_size_of(view->dtype);
    if (bytes - input->size > MOST_REPEATED) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "%s %s repeats its elements to more than 1 GiB beyond the file's size, "
                          "which is the limit; load a slice of it",
                          aclop_dtype_name(view->dtype), aclop_shape_text(view).chars);
    }
    aclop_tensor tensor;
    ACLOP_TRY(aclop_tensor_allocate(view->dtype, view->rank, view->shape, &tensor));
    const aclop_status status = fill(&(transfer){input, *stored, tensor, NULL, 0}, bytes);
    if (status == ACLOP_OK) {
        *result = tensor;
    } else {
        aclop_tensor_free(&tensor);
    }
    return status;
}
