/* Reading a file whose size is known before anything is allocated. */
#include "io/stream.h"

#include "base/error.h"
#include "tensor/layout.h"
#include "tensor/storage.h"

#include <aclop/view.h>

#include <errno.h>

enum {
    SWAP_BYTES = 256 << 10, /* small enough to be still in the cache when its bytes are swapped */
    SLAB_BYTES = 4 << 20    /* wide enough for a transposed slab to fill whole cache lines */
};

static aclop_status measure(aclop_input *input) {
    /* Seeking comes first, so that a pipe or a terminal is refused without waiting on it. */
    const long size = fseek(input->stream, 0, SEEK_END) == 0 ? ftell(input->stream) : -1;
    if (fseek(input->stream, 0, SEEK_SET) != 0) {
        return aclop_fail_errno("tell its size, so it is not a regular file");
    }
    const size_t head_size = fread(input->head, 1, sizeof input->head, input->stream);
    if (ferror(input->stream)) {
        return aclop_fail_errno("read");
    }
    if (size < (long)head_size || fseek(input->stream, 0, SEEK_SET) != 0) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "cannot tell its size, so it is not a regular file");
    }
    input->remaining = size;
    return ACLOP_OK;
}

aclop_status aclop_input_open(const char *path, aclop_input *input) {
    errno = 0;
    *input = (aclop_input){.stream = fopen(path, "rb")};
    if (!input->stream) {
        return aclop_fail_errno("open");
    }
    const aclop_status status = measure(input);
    if (status != ACLOP_OK) {
        aclop_input_close(input);
    }
    return status;
}

void aclop_input_close(aclop_input *input) {
    (void)fclose(input->stream);
}

aclop_status aclop_input_read(aclop_input *input, void *bytes, size_t size) {
    const size_t got = fread(bytes, 1, size, input->stream);
    if (ferror(input->stream)) {
        return aclop_fail_errno("read");
    }
    if (got != size) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "it ends before the size that it had when opened");
    }
    input->remaining -= (int64_t)size;
    return ACLOP_OK;
}

aclop_status aclop_stored_size(const aclop_stored *stored, int64_t *bytes) {
    aclop_tensor described;
    int64_t count;
    ACLOP_TRY(aclop_describe(stored->dtype, stored->rank, stored->shape, &described, &count));
    *bytes = count * (int64_t)aclop_dtype_size(stored->dtype);
    return ACLOP_OK;
}

static aclop_status read_elements(aclop_input *input, const aclop_stored *stored, void *elements,
                                  size_t bytes) {
    const size_t size = aclop_dtype_size(stored->dtype);
    const size_t step = stored->big_endian == aclop_host_is_big_endian() ? bytes : SWAP_BYTES;
    for (size_t done = 0; done < bytes; done += step) {
        char *piece = (char *)elements + done;
        const size_t piece_bytes = bytes - done < step ? bytes - done : step;
        ACLOP_TRY(aclop_input_read(input, piece, piece_bytes));
        aclop_reorder_bytes(piece, size, piece_bytes / size, stored->big_endian);
    }
    return ACLOP_OK;
}

/* The largest box of at most `room` elements that starts at a row-major position of the tensor.
 * Taken one after another from position 0, the boxes cover the tensor in order. */
static aclop_tensor slab_at(const aclop_tensor *tensor, int64_t position, int64_t room) {
    int64_t coordinate[ACLOP_MAX_RANK];
    aclop_coordinate_at(tensor, position, coordinate);
    aclop_tensor slab = *tensor;
    slab.data = aclop_address_of(tensor, coordinate);
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        const int64_t left = tensor->shape[axis] - coordinate[axis];
        slab.shape[axis] = aclop_min(left, room);
        room = slab.shape[axis] == tensor->shape[axis] ? room / slab.shape[axis] : 1;
    }
    return slab;
}

/* A column-major file is the row-major file of the tensor with its axes reversed. Filling that
 * view a slab at a time transposes it without a second copy of the whole. */
static aclop_status read_slabs(aclop_input *input, const aclop_stored *stored,
                               const aclop_tensor *buffer, const aclop_tensor *tensor) {
    int64_t order[ACLOP_MAX_RANK] = {0};
    for (int axis = 0; axis < tensor->rank; axis++) {
        order[axis] = tensor->rank - 1 - axis;
    }
    aclop_tensor reversed;
    ACLOP_TRY(aclop_permute(tensor, order, &reversed));
    const size_t size = aclop_dtype_size(tensor->dtype);
    for (int64_t position = 0; input->remaining > 0;) {
        aclop_tensor slab = slab_at(&reversed, position, buffer->shape[0]);
        const int64_t count = aclop_tensor_count(&slab);
        aclop_tensor dense;
        ACLOP_TRY(aclop_tensor_wrap(buffer->data, slab.dtype, slab.rank, slab.shape, NULL, &dense));
        ACLOP_TRY(read_elements(input, stored, dense.data, (size_t)count * size));
        ACLOP_TRY(aclop_copy(&dense, &slab));
        position += count;
    }
    return ACLOP_OK;
}

static aclop_status fill(aclop_input *input, const aclop_stored *stored,
                         const aclop_tensor *tensor) {
    if (!stored->column_major || input->remaining == 0) {
        return read_elements(input, stored, tensor->data, (size_t)input->remaining);
    }
    const int64_t room =
        aclop_min(input->remaining, SLAB_BYTES) / (int64_t)aclop_dtype_size(stored->dtype);
    aclop_tensor buffer;
    ACLOP_TRY(aclop_tensor_allocate(stored->dtype, 1, &room, &buffer));
    const aclop_status status = read_slabs(input, stored, &buffer, tensor);
    aclop_tensor_free(&buffer);
    return status;
}

aclop_status aclop_input_read_tensor(aclop_input *input, const aclop_stored *stored,
                                     aclop_tensor *result) {
    aclop_tensor tensor;
    ACLOP_TRY(aclop_tensor_allocate(stored->dtype, stored->rank, stored->shape, &tensor));
    const aclop_status status = fill(input, stored, &tensor);
    if (status == ACLOP_OK) {
        *result = tensor;
    } else {
        aclop_tensor_free(&tensor);
    }
    return status;
}
