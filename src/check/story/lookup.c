/* Loading a gather's story: the element that each index, as the story reads it, leads to. */
#include "check/story/story.h"

#include "iterate/cursor.h"
#include "tensor/layout.h"

static void read_indices(const aclop_story *story, int64_t first, int count, aclop_bench *bench) {
    const bool halves = story->lookup.halves;
    const int64_t from = halves ? first / 2 : first;
    const int64_t length = halves ? (first + count + 1) / 2 - from : count;
    const void *read =
        aclop_read_elements(&story->inputs[1], from, length, ACLOP_I64, bench->scratch[0]);
    for (int i = 0; i < count; i++) {
        const int64_t index = aclop_load_i64(read, halves ? (first + i) / 2 - from : i);
        bench->indices[bench->count + i] =
            halves ? (int32_t)((uint64_t)index >> (first + i) % 2 * 32) : index;
    }
}

static int64_t position_of(const aclop_lookup_faults *faults, int64_t index, int64_t length) {
    if (faults->cut_to) {
        uint64_t cut = 0;
        index += faults->wraps_first && index < 0 ? length : 0;
        aclop_store_integer(faults->cut_to, &cut, 0, (uint64_t)index);
        index = aclop_load_integer(faults->cut_to, &cut, 0);
    }
    return index < 0 ? index + length : index;
}

static int64_t modulo(int64_t value, int64_t length) {
    return (value % length + length) % length;
}

/* Brings a coordinate that may lie outside the tensor back inside it. */
static void rein_in(const aclop_tensor *self, aclop_straying straying, int64_t *coordinate) {
    int64_t carry = 0;
    for (int axis = self->rank - 1; axis >= 0; axis--) {
        const int64_t extent = self->shape[axis];
        const int64_t at = coordinate[axis] + carry;
        carry = 0;
        coordinate[axis] = at;
        if (at < 0 || at >= extent) {
            const int64_t edge = at < 0 ? 0 : extent - 1;
            coordinate[axis] = straying == ACLOP_STRAYS_TO_EDGE ? edge : modulo(at, extent);
            carry = straying == ACLOP_STRAYS_ON ? (at - coordinate[axis]) / extent : 0;
        }
    }
}

void aclop_look_up(const aclop_story *story, int64_t first, int count, aclop_bench *bench) {
    const aclop_tensor *self = &story->inputs[0];
    const aclop_tensor *index = &story->inputs[1];
    int axis = 0;
    (void)aclop_check_dim(story->arithmetic.scalar.as.integer, self->rank, &axis);
    int64_t own[ACLOP_MAX_RANK] = {0};
    aclop_coordinate_at(index, first, own);
    read_indices(story, first, count, bench);
    for (int i = bench->count; i < bench->count + count; i++) {
        int64_t coordinate[ACLOP_MAX_RANK];
        memcpy(coordinate, own, sizeof own);
        coordinate[axis] =
            self->rank ? position_of(&story->lookup, bench->indices[i], self->shape[axis]) : 0;
        rein_in(self, story->lookup.straying, coordinate);
        aclop_store_integer(self->dtype, bench->operands[0], i, aclop_bits_at(self, coordinate));
        for (int inner = index->rank - 1; inner >= 0 && ++own[inner] == index->shape[inner];
             inner--) {
            own[inner] = 0;
        }
    }
}
