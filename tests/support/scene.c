#include "support/scene.h"

#include "support/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 128, CACHE_LINE = 64 };

unsigned random_layout(random_source *random) {
    unsigned layout = one_in(random, 4) ? MISALIGNED : DENSE;
    while (one_in(random, 2)) {
        layout |= 1U << random_below(random, 6);
    }
    return layout;
}

/* Tiles and vectors have sizes that are powers of two, so their edges are near those. */
static int64_t random_extent(random_source *random, int64_t limit) {
    int64_t power = 1;
    while (power * 2 <= limit) {
        power *= 2;
    }
    int64_t extent = one_in(random, 2) ? power + random_between(random, -1, 1)
                                       : limit - random_below(random, limit / 2 + 1);
    return extent > 0 ? extent : 1;
}

int random_shape(random_source *random, int64_t count, int64_t *shape) {
    int rank = one_in(random, 4) ? random_between(random, count > 64, ACLOP_MAX_RANK)
                                 : random_between(random, 1, 3);
    int longest = random_below(random, rank > 0 ? rank : 1);
    for (int dim = 0; dim < rank; dim++) {
        int64_t limit = one_in(random, 2) ? random_between(random, 1, 8) : 1;
        while (limit * limit < count && !one_in(random, 6) && limit > 1) {
            limit *= 2;
        }
        shape[dim] = dim == longest ? 1 : random_extent(random, limit < count ? limit : count);
        count = (count + shape[dim] - 1) / shape[dim];
    }
    shape[longest] = random_extent(random, count);
    return rank;
}

static void add_buffer(scene *memory, buffer added) {
    if (memory->count == MAX_BUFFERS) {
        abort();
    }
    memset(added.bytes, POISON, (size_t)added.size);
    memory->buffers[memory->count++] = added;
}

unsigned char *scene_allocate(scene *memory, int64_t size) {
    unsigned char *bytes = must_allocate(size);
    add_buffer(memory, (buffer){.bytes = bytes, .size = size});
    return bytes;
}

void scene_borrow(scene *memory, void *bytes, int64_t size) {
    if (size > 0) {
        add_buffer(memory, (buffer){.bytes = bytes, .size = size, .borrowed = true});
    }
}

/* Lists the dimensions from the innermost in memory to the outermost. */
static void draw_order(random_source *random, int rank, unsigned layout, int *order) {
    for (int i = 0; i < rank; i++) {
        int place = i == 1 && (layout & TRANSPOSED) ? 0 : i;
        if (layout & PERMUTED) {
            place = random_below(random, i + 1);
        }
        order[i] = order[place];
        order[place] = rank - 1 - i;
    }
}

static bool draw_repeated(random_source *random, unsigned layout, bool is_last) {
    return (layout & (is_last ? COLUMN : ROW)) || ((layout & REPEATED) && one_in(random, 2));
}

static bool draw_flag(random_source *random, unsigned layout, unsigned flag, bool is_innermost) {
    return (is_innermost && (layout & flag)) || ((layout & SLICED) && one_in(random, 4));
}

static void draw_strides(random_source *random, aclop_tensor *tensor, unsigned layout) {
    int order[ACLOP_MAX_RANK] = {0};
    draw_order(random, tensor->rank, layout, order);
    int64_t pitch = 1;
    int64_t dense_pitch = 1;
    for (int i = 0; i < tensor->rank; i++) {
        int dim = order[i];
        /* Gaps on all eight dimensions would make the buffer thousands of times larger. */
        if (pitch > 16 * dense_pitch) {
            layout &= ~(unsigned)SLICED;
        }
        if (draw_repeated(random, layout, dim == tensor->rank - 1)) {
            tensor->strides[dim] = 0;
        } else if (tensor->shape[dim] <= 1) {
            tensor->strides[dim] = one_in(random, 2) ? pitch : random_between(random, -9, 9);
        } else {
            int step =
                draw_flag(random, layout, STEPPED, i == 0) ? random_between(random, 2, 3) : 1;
            int pad = draw_flag(random, layout, PADDED, i == 0) ? random_between(random, 1, 3) : 0;
            tensor->strides[dim] =
                pitch * (draw_flag(random, layout, REVERSED, i == 0) ? -step : step);
            pitch *= (tensor->shape[dim] - 1) * step + 1 + pad;
            dense_pitch *= tensor->shape[dim];
        }
    }
}

bool scene_place(scene *memory, random_source *random, aclop_tensor *tensor, bool misaligned) {
    int64_t low;
    int64_t high;
    byte_range(tensor, &low, &high);
    if (memory->count == 0 || memory->buffers[0].size < high - low) {
        return false;
    }
    int unit = misaligned ? 1 : size_of(tensor->dtype);
    int64_t place = random_below(random, (memory->buffers[0].size - (high - low)) / unit + 1);
    tensor->data = memory->buffers[0].bytes + place * unit - low;
    return true;
}

aclop_tensor scene_tensor(scene *memory, random_source *random, aclop_tensor like,
                          unsigned layout) {
    aclop_tensor tensor = described(like.dtype, like.rank, like.shape);
    draw_strides(random, &tensor, layout);
    if ((count_of(&tensor) == 0 && one_in(random, 2)) ||
        ((layout & SHARED) && scene_place(memory, random, &tensor, layout & MISALIGNED))) {
        return tensor;
    }
    int64_t low;
    int64_t high;
    byte_range(&tensor, &low, &high);
    int64_t guard = layout & GUARDED ? GUARD_BYTES : 0;
    int64_t size = size_of(tensor.dtype);
    int64_t shift = one_in(random, 2) ? 0 : size * random_below(random, CACHE_LINE / size);
    if (layout & MISALIGNED) {
        shift += 1 + random_below(random, size > 1 ? size - 1 : 1);
    }
    tensor.data = scene_allocate(memory, shift + high - low + 2 * guard) + shift + guard - low;
    return tensor;
}

void scene_snapshot(scene *memory) {
    for (buffer *b = memory->buffers; b < memory->buffers + memory->count; b++) {
        free(b->expected);
        b->expected = memcpy(must_allocate(b->size), b->bytes, (size_t)b->size);
    }
}

void scene_expect(scene *memory, const aclop_tensor *view, const aclop_tensor *values) {
    for (buffer *b = memory->buffers; b < memory->buffers + memory->count; b++) {
        uintptr_t offset = (uintptr_t)view->data - (uintptr_t)b->bytes;
        if (offset < (uintptr_t)b->size) {
            aclop_tensor twin = *view;
            twin.data = b->expected + offset;
            copy_elements(values, &twin);
        }
    }
}

bool scene_as_expected(const scene *memory) {
    for (const buffer *b = memory->buffers; b < memory->buffers + memory->count; b++) {
        if (memcmp(b->bytes, b->expected, (size_t)b->size) != 0) {
            size_t at = 0;
            while (b->bytes[at] == b->expected[at]) {
                at++;
            }
            fprintf(stderr, "the byte at %p is %#x, not %#x\n", (void *)(b->bytes + at),
                    b->bytes[at], b->expected[at]);
            return false;
        }
    }
    return true;
}

void scene_free(scene *memory) {
    for (buffer *b = memory->buffers; b < memory->buffers + memory->count; b++) {
        free(b->borrowed ? NULL : b->bytes);
        free(b->expected);
    }
    memory->count = 0;
}
