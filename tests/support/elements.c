#include "support/elements.h"

#include "support/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const int64_t origin[ACLOP_MAX_RANK] = {0};

void *must_allocate(int64_t size) {
    void *memory = calloc(size > 0 ? (size_t)size : 1, 1);
    if (!memory) {
        fprintf(stderr, "the test cannot allocate %" PRId64 " bytes\n", size);
        abort();
    }
    return memory;
}

int64_t count_of(const aclop_tensor *tensor) {
    int64_t count = 1;
    for (int dim = 0; dim < tensor->rank; dim++) {
        count *= tensor->shape[dim];
    }
    return count;
}

bool same_shape(const aclop_tensor *a, const aclop_tensor *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, (size_t)a->rank * sizeof(int64_t)) == 0;
}

aclop_tensor described(aclop_dtype dtype, int rank, const int64_t *shape) {
    aclop_tensor tensor = {.dtype = dtype, .rank = rank};
    int64_t stride = 1;
    for (int dim = rank - 1; dim >= 0; dim--) {
        tensor.shape[dim] = shape[dim];
        tensor.strides[dim] = stride;
        stride *= shape[dim];
    }
    return tensor;
}

aclop_tensor broadcast_to(const aclop_tensor *tensor, const aclop_tensor *target) {
    aclop_tensor view = described(tensor->dtype, target->rank, target->shape);
    view.data = tensor->data;
    for (int dim = 0; dim < view.rank; dim++) {
        int own = dim - (view.rank - tensor->rank);
        view.strides[dim] = own >= 0 && tensor->shape[own] != 1 ? tensor->strides[own] : 0;
    }
    return view;
}

cursor first(const aclop_tensor *tensor) {
    return (cursor){.tensor = tensor, .left = count_of(tensor)};
}

void advance(cursor *position) {
    position->left--;
    for (int dim = position->tensor->rank - 1; dim >= 0; dim--) {
        if (++position->at[dim] < position->tensor->shape[dim]) {
            return;
        }
        position->at[dim] = 0;
    }
}

unsigned char *address_of(const aclop_tensor *tensor, const int64_t *at) {
    int64_t offset = 0;
    for (int dim = 0; dim < tensor->rank; dim++) {
        offset += at[dim] * tensor->strides[dim];
    }
    return (unsigned char *)tensor->data + offset * size_of(tensor->dtype);
}

typedef union word {
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} word;

uint64_t load(const aclop_tensor *tensor, const int64_t *at) {
    const unsigned char *address = address_of(tensor, at);
    word bits;
    switch (size_of(tensor->dtype)) {
    case 1: return *address;
    case 2: memcpy(&bits.u16, address, 2); return bits.u16;
    case 4: memcpy(&bits.u32, address, 4); return bits.u32;
    default: memcpy(&bits.u64, address, 8); return bits.u64;
    }
}

bool stores_little_endian;

void store(const aclop_tensor *tensor, const int64_t *at, uint64_t bits) {
    unsigned char *address = address_of(tensor, at);
    if (stores_little_endian) {
        for (int i = 0; i < size_of(tensor->dtype); i++) {
            address[i] = (unsigned char)(bits >> 8 * i);
        }
        return;
    }
    switch (size_of(tensor->dtype)) {
    case 1: *address = (unsigned char)bits; break;
    case 2: memcpy(address, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(address, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(address, &bits, 8); break;
    }
}

void fill_random(const aclop_tensor *tensor, random_source *random, bool wild) {
    /* Picking from the values drawn first is much quicker than drawing more. */
    enum { POOL_SIZE = 4096 };
    uint64_t pool[POOL_SIZE];
    int drawn = 0;
    for (cursor c = first(tensor); c.left > 0; advance(&c)) {
        if (drawn < POOL_SIZE) {
            pool[drawn] = random_value(random, tensor->dtype, wild);
            store(tensor, c.at, pool[drawn++]);
        } else {
            store(tensor, c.at, pool[random_bits(random) % POOL_SIZE]);
        }
    }
}

void copy_elements(const aclop_tensor *source, const aclop_tensor *destination) {
    aclop_tensor view = broadcast_to(source, destination);
    for (cursor c = first(&view); c.left > 0; advance(&c)) {
        store(destination, c.at, converted(view.dtype, destination->dtype, load(&view, c.at)));
    }
}

static void print_list(const char *label, int count, const int64_t *values) {
    fprintf(stderr, " %s [", label);
    for (int i = 0; i < count && i < ACLOP_MAX_RANK; i++) {
        fprintf(stderr, "%s%" PRId64, i > 0 ? ", " : "", values[i]);
    }
    fputc(']', stderr);
}

void print_descriptor(const char *label, const aclop_tensor *tensor) {
    fprintf(stderr, "  %s: %s at %p,%s", label, aclop_dtype_name(tensor->dtype), tensor->data,
            tensor->storage ? " owning," : "");
    print_list("shape", tensor->rank, tensor->shape);
    print_list("strides", tensor->rank, tensor->strides);
    fputc('\n', stderr);
}

bool same_elements(const aclop_tensor *actual, const aclop_tensor *expected) {
    if (actual->dtype != expected->dtype || !same_shape(actual, expected)) {
        print_descriptor("actual", actual);
        print_descriptor("expected", expected);
        return false;
    }
    for (cursor c = first(actual); c.left > 0; advance(&c)) {
        if (load(actual, c.at) != load(expected, c.at)) {
            print_list("element", actual->rank, c.at);
            fprintf(stderr, " has bits %#" PRIx64 ", not %#" PRIx64 "\n", load(actual, c.at),
                    load(expected, c.at));
            return false;
        }
    }
    return true;
}

void byte_range(const aclop_tensor *tensor, int64_t *low, int64_t *high) {
    *low = *high = 0;
    if (count_of(tensor) == 0) {
        return;
    }
    *high = size_of(tensor->dtype);
    for (int dim = 0; dim < tensor->rank; dim++) {
        int64_t reach = (tensor->shape[dim] - 1) * tensor->strides[dim] * size_of(tensor->dtype);
        *(reach < 0 ? low : high) += reach;
    }
}

bool overlaps_itself(const aclop_tensor *tensor) {
    int64_t low;
    int64_t high;
    byte_range(tensor, &low, &high);
    bool *visited = must_allocate(high - low);
    bool repeated = false;
    for (cursor c = first(tensor); c.left > 0; advance(&c)) {
        bool *mark = &visited[address_of(tensor, c.at) - (unsigned char *)tensor->data - low];
        repeated |= *mark;
        *mark = true;
    }
    free(visited);
    return repeated;
}

bool share_bytes(const aclop_tensor *a, const aclop_tensor *b) {
    for (cursor in_a = first(a); in_a.left > 0; advance(&in_a)) {
        uintptr_t start_a = (uintptr_t)address_of(a, in_a.at);
        for (cursor in_b = first(b); in_b.left > 0; advance(&in_b)) {
            uintptr_t start_b = (uintptr_t)address_of(b, in_b.at);
            if (start_a < start_b + (uintptr_t)size_of(b->dtype) &&
                start_b < start_a + (uintptr_t)size_of(a->dtype)) {
                return true;
            }
        }
    }
    return false;
}

bool is_nested(const aclop_tensor *tensor) {
    for (int outer = 0; outer < tensor->rank && count_of(tensor) > 0; outer++) {
        int64_t step = llabs(tensor->strides[outer]);
        int64_t reach = 0;
        for (int inner = 0; inner < tensor->rank; inner++) {
            if (inner != outer && llabs(tensor->strides[inner]) <= step) {
                reach += (tensor->shape[inner] - 1) * llabs(tensor->strides[inner]);
            }
        }
        if (tensor->shape[outer] > 1 && step <= reach) {
            return false;
        }
    }
    return true;
}
