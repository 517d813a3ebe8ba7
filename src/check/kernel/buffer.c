#include "check/kernel/buffer.h"

#include "base/error.h"
#include "base/integers.h"
#include "numeric/dtype.h"
#include "tensor/storage.h"

enum { PATTERN_BYTES = 1024, ROW_PADDING = 3 };

/* Sets the strides and the body's length, and returns the place in it of coordinate 0. */
static int64_t lay_out(aclop_buffer *buffer, aclop_layout layout) {
    aclop_tensor *view = &buffer->view;
    int64_t length = layout == ACLOP_EVERY_OTHER ? 2 : 1;
    if (view->rank == 0) { /* so that a gather may look at dim 0, as it does at any rank */
        view->shape[0] = view->strides[0] = 1;
    }
    for (int step = 0; step < view->rank; step++) {
        const int axis = layout == ACLOP_COLUMN_MAJOR ? step : view->rank - 1 - step;
        const bool repeats = layout == ACLOP_REPEATED && axis == 0;
        view->strides[axis] = repeats ? 0 : layout == ACLOP_REVERSED ? -length : length;
        length *= repeats ? 1 : view->shape[axis];
        length += layout == ACLOP_PADDED_ROWS && step == 0 ? ROW_PADDING : 0;
    }
    buffer->length = length + (layout == ACLOP_UNALIGNED);
    return layout == ACLOP_REVERSED ? length - 1 : layout == ACLOP_UNALIGNED;
}

static void make_pattern(const aclop_buffer *buffer, char *pattern) {
    for (int64_t i = 0; i < PATTERN_BYTES / aclop_size_of(buffer->view.dtype); i++) {
        aclop_store_integer(buffer->view.dtype, pattern, i, buffer->guard);
    }
}

static char *end_of(const aclop_buffer *buffer) {
    return buffer->body + buffer->length * aclop_size_of(buffer->view.dtype);
}

static void fill_guard(char *guard, int64_t bytes, const char *pattern) {
    for (int64_t done = 0; done < bytes; done += PATTERN_BYTES) {
        memcpy(guard + done, pattern, PATTERN_BYTES);
    }
}

aclop_status aclop_make_buffer(aclop_buffer *buffer, aclop_layout layout, uint64_t guard,
                               size_t slack) {
    const int64_t size = aclop_size_of(buffer->view.dtype);
    const int64_t origin = lay_out(buffer, layout);
    char pattern[PATTERN_BYTES];
    buffer->guard = guard;
    buffer->after =
        ACLOP_GUARD_BYTES + ((int64_t)slack + PATTERN_BYTES - 1) / PATTERN_BYTES * PATTERN_BYTES;
    const int64_t bytes = ACLOP_GUARD_BYTES + buffer->length * size + buffer->after;
    ACLOP_TRY(aclop_tensor_allocate(ACLOP_U8, 1, &bytes, &buffer->block));
    buffer->body = (char *)buffer->block.data + ACLOP_GUARD_BYTES;
    buffer->view.data = buffer->body + origin * size;
    make_pattern(buffer, pattern);
    fill_guard(buffer->block.data, ACLOP_GUARD_BYTES, pattern);
    fill_guard(end_of(buffer), buffer->after, pattern);
    return ACLOP_OK;
}

/* How many bytes of a guard are as they were, counting from its first or from its last. */
static int64_t intact(const char *guard, int64_t bytes, const char *pattern, bool from_last) {
    int64_t done = 0;
    while (done < bytes && !memcmp(guard + (from_last ? bytes - done - PATTERN_BYTES : done),
                                   pattern, PATTERN_BYTES)) {
        done += PATTERN_BYTES;
    }
    for (; done < bytes; done++) {
        const int64_t place = from_last ? bytes - 1 - done : done;
        if (guard[place] != pattern[place % PATTERN_BYTES]) {
            break;
        }
    }
    return done;
}

aclop_damage aclop_inspect_guards(const aclop_buffer *buffer) {
    char pattern[PATTERN_BYTES] = {0};
    make_pattern(buffer, pattern);
    return (aclop_damage){
        .before = ACLOP_GUARD_BYTES - intact(buffer->block.data, ACLOP_GUARD_BYTES, pattern, false),
        .after = buffer->after - intact(end_of(buffer), buffer->after, pattern, true)};
}

/* The values are drawn again, since copies of the largest operands would double the memory. */
void aclop_restore_body(const aclop_buffer *buffer, aclop_sequence values, aclop_damage *damage) {
    const aclop_dtype dtype = buffer->view.dtype;
    const size_t size = aclop_dtype_size(dtype);
    for (int64_t first = 0; first < buffer->length; first += ACLOP_FILL_BATCH) {
        const int64_t count = aclop_min(ACLOP_FILL_BATCH, buffer->length - first);
        char *held = buffer->body + first * aclop_size_of(dtype);
        uint64_t due[ACLOP_FILL_BATCH];
        aclop_fill(due, dtype, first, count, values, NULL);
        if (memcmp(held, due, (size_t)count * size) == 0) {
            continue;
        }
        for (int64_t i = 0; i < count; i++) {
            if (aclop_load_bits(held, size, i) != aclop_load_bits(due, size, i)) {
                const int64_t offset = held + i * (int64_t)size - (char *)buffer->view.data;
                damage->first = damage->inside++ == 0 ? offset : damage->first;
                damage->last = offset + (int64_t)size - 1;
            }
        }
        memcpy(held, due, (size_t)count * size);
    }
}
