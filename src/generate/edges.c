#include "generate/edges.h"

#include "generate/random.h"
#include "numeric/dtype.h"

enum { MOST_EDGES = 24, WIDEST_SPACING = 8 };

typedef struct edge_list {
    uint64_t count;
    uint64_t bits[MOST_EDGES];
} edge_list;

static void add_with_negative(edge_list *list, uint64_t positive, uint64_t negative) {
    list->bits[list->count++] = positive;
    list->bits[list->count++] = negative;
}

static edge_list float_edges(aclop_dtype dtype) {
    const uint64_t infinity = aclop_infinity_bits(dtype);
    const uint64_t binade = infinity & (0 - infinity); /* adding it doubles a normal number */
    const uint64_t one = (infinity - binade) / 2;
    const uint64_t magnitudes[] = {
        0,
        1,                         /* the smallest subnormal */
        binade - 1,                /* the largest */
        binade,                    /* the smallest normal number */
        one - binade - 1,          /* just below 0.5 */
        one - binade,              /* 0.5 */
        one,                       /* 1 */
        one + binade / 2,          /* 1.5 */
        one + binade + binade / 4, /* 2.5 */
        infinity - 1,              /* the largest finite value */
        infinity,
    };
    edge_list list = {1, {infinity | binade / 2}}; /* NaN */
    for (size_t i = 0; i < sizeof magnitudes / sizeof *magnitudes; i++) {
        add_with_negative(&list, magnitudes[i], magnitudes[i] | aclop_sign_bit(dtype));
    }
    return list;
}

/* Only the low bytes of each are stored, so -1 is also an unsigned dtype's largest value. */
static edge_list integer_edges(aclop_dtype dtype) {
    if (dtype == ACLOP_BOOL) {
        return (edge_list){2, {0, 1}};
    }
    const uint64_t top_bit = UINT64_C(1) << (8 * aclop_dtype_size(dtype) - 1);
    const uint64_t magnitudes[] = {1, 5, 15, 25, top_bit - 1};
    edge_list list = {2, {0, top_bit}};
    for (size_t i = 0; i < sizeof magnitudes / sizeof *magnitudes; i++) {
        add_with_negative(&list, magnitudes[i], 0 - magnitudes[i]);
    }
    return list;
}

/* Each group of neighbours gets one. The first groups take the edges in turn; the later ones
 * choose freely, so that tensors from different seeds bring every pair of edges together. */
void aclop_scatter_edges(aclop_tensor *tensor, uint64_t random_state) {
    const edge_list edges = aclop_dtype_is_float(tensor->dtype) ? float_edges(tensor->dtype)
                                                                : integer_edges(tensor->dtype);
    const uint64_t count = (uint64_t)aclop_tensor_count(tensor);
    const uint64_t share = count < edges.count ? 1 : count / edges.count;
    const uint64_t spacing = share < WIDEST_SPACING ? share : WIDEST_SPACING;
    for (uint64_t group = 0; group < count / spacing; group++) {
        const uint64_t place = aclop_random_below(aclop_random(random_state, 2 * group), spacing);
        const uint64_t choice =
            group < edges.count
                ? (random_state % edges.count + group) % edges.count
                : aclop_random_below(aclop_random(random_state, 2 * group + 1), edges.count);
        aclop_store_integer(tensor->dtype, tensor->data, (int64_t)(group * spacing + place),
                            edges.bits[choice]);
    }
}
