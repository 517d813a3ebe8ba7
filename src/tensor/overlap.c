#include "tensor/overlap.h"

#include "base/error.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/broadcast.h"

enum { MAX_TERMS = 2 * ACLOP_MAX_RANK, SEARCH_STEPS = 10000 };

/* An axis adds 0 to `most` times `stride` bytes to an address. */
typedef struct term {
    uint64_t stride;
    uint64_t most;
} term;

typedef struct term_list {
    term terms[MAX_TERMS]; /* by rising stride */
    int count;
} term_list;

static void add_axes(term_list *list, const aclop_tensor *tensor) {
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] < 2) {
            continue;
        }
        const term added = {aclop_magnitude(tensor->strides[axis] * aclop_size_of(tensor->dtype)),
                            (uint64_t)tensor->shape[axis] - 1};
        int at = list->count++;
        for (; at > 0 && list->terms[at - 1].stride > added.stride; at--) {
            list->terms[at] = list->terms[at - 1];
        }
        list->terms[at] = added;
    }
}

aclop_status aclop_check_writable(const aclop_tensor *tensor, const char *argument,
                                  const aclop_footprint *footprint) {
    if (footprint->contiguous) {
        return ACLOP_OK;
    }
    term_list list = {.count = 0};
    add_axes(&list, tensor);
    uint64_t reach = 0; /* of the axes with smaller strides, which each axis must step over */
    for (int i = 0; i < list.count; i++) {
        if (list.terms[i].stride <= reach) {
            return ACLOP_FAIL(ACLOP_ERR_OVERLAP,
                              "%s has shape %s and strides %s, so its own elements may overlap",
                              argument, aclop_shape_text(tensor).chars,
                              aclop_list_text(tensor->rank, tensor->strides).chars);
        }
        reach += list.terms[i].stride * list.terms[i].most;
    }
    return ACLOP_OK;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        const uint64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

/* Drops zero strides and joins equal ones, which would only be searched twice. */
static void simplify(term_list *list) {
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        const term next = list->terms[i];
        if (kept > 0 && list->terms[kept - 1].stride == next.stride) {
            list->terms[kept - 1].most += next.most;
        } else if (next.stride != 0) {
            list->terms[kept++] = next;
        }
    }
    list->count = kept;
}

/* Whether the first `count` terms can sum to a value in [low, high]; true once out of steps. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes at most MAX_TERMS deep. */
static bool can_sum_to(const term *terms, int count, uint64_t low, uint64_t high, int *steps) {
    if (low == 0 || count == 0) {
        return low == 0;
    }
    const term largest = terms[count - 1];
    uint64_t divisor = largest.stride;
    uint64_t others_reach = 0;
    for (int i = 0; i < count - 1; i++) {
        divisor = common_divisor(divisor, terms[i].stride);
        others_reach += terms[i].stride * terms[i].most;
    }
    if (high - high % divisor < low) {
        return false;
    }
    const uint64_t fewest = low > others_reach ? (low - others_reach - 1) / largest.stride + 1 : 0;
    for (uint64_t times = fewest; times <= largest.most && times * largest.stride <= high;
         times++) {
        const uint64_t used = times * largest.stride;
        if (--*steps < 0 ||
            can_sum_to(terms, count - 1, low > used ? low - used : 0, high - used, steps)) {
            return true;
        }
    }
    return false;
}

/* Count a's elements up from its first byte and b's down from its last. Two of them touch when
 * the two distances, with the elements' own sizes, cover the gap between those bytes. */
bool aclop_shares_bytes(const aclop_tensor *a, const aclop_footprint *a_footprint,
                        const aclop_tensor *b, const aclop_footprint *b_footprint) {
    term_list list = {.count = 0};
    add_axes(&list, a);
    add_axes(&list, b);
    simplify(&list);
    const uint64_t gap = b_footprint->end - 1 - a_footprint->begin;
    const uint64_t slack = (uint64_t)(aclop_size_of(a->dtype) + aclop_size_of(b->dtype) - 2);
    int steps = SEARCH_STEPS;
    return can_sum_to(list.terms, list.count, gap > slack ? gap - slack : 0, gap, &steps);
}

bool aclop_is_same_view(const aclop_tensor *out, const aclop_tensor *input) {
    if (out->data != input->data || aclop_size_of(out->dtype) != aclop_size_of(input->dtype)) {
        return false;
    }
    for (int axis = 0; axis < out->rank; axis++) {
        if (out->shape[axis] > 1 &&
            out->strides[axis] != aclop_broadcast_stride(input, out->rank, axis)) {
            return false;
        }
    }
    return true;
}
