/* Tensors, one coordinate at a time, without the library's help. */
#ifndef TESTS_ELEMENTS_H
#define TESTS_ELEMENTS_H

#include <aclop/tensor.h>

#include "support/random.h"

/* Zero-filled memory, or the end of the test program. */
void *must_allocate(int64_t size);

int64_t count_of(const aclop_tensor *tensor);
bool same_shape(const aclop_tensor *a, const aclop_tensor *b);

/* A row-major descriptor with no data. */
aclop_tensor described(aclop_dtype dtype, int rank, const int64_t *shape);

/* A view of tensor with the shape of target, to which it must broadcast. */
aclop_tensor broadcast_to(const aclop_tensor *tensor, const aclop_tensor *target);

/* Visits coordinates in row-major order: for (cursor c = first(t); c.left > 0; advance(&c)). */
typedef struct cursor {
    const aclop_tensor *tensor;
    int64_t left;
    int64_t at[ACLOP_MAX_RANK];
} cursor;

cursor first(const aclop_tensor *tensor);
void advance(cursor *position);

/* The coordinate of the first element, at any rank. */
extern const int64_t origin[ACLOP_MAX_RANK];

unsigned char *address_of(const aclop_tensor *tensor, const int64_t *at);
uint64_t load(const aclop_tensor *tensor, const int64_t *at);
void store(const aclop_tensor *tensor, const int64_t *at, uint64_t bits);

/* While it is set, `store` writes the low byte first on every CPU. */
extern bool stores_little_endian;

void fill_random(const aclop_tensor *tensor, random_source *random, bool wild);
void copy_elements(const aclop_tensor *source, const aclop_tensor *destination);

/* Compares dtypes, shapes and bits, and prints the first difference. */
bool same_elements(const aclop_tensor *actual, const aclop_tensor *expected);

/* The bytes from data + *low up to data + *high hold every element. */
void byte_range(const aclop_tensor *tensor, int64_t *low, int64_t *high);

/* By brute force, so only for small tensors. */
bool overlaps_itself(const aclop_tensor *tensor);
bool share_bytes(const aclop_tensor *a, const aclop_tensor *b);

/* True if each dimension steps over all those with smaller strides, as in every slice and
 * permutation of a dense tensor. The library must accept these as outputs. */
bool is_nested(const aclop_tensor *tensor);

void print_descriptor(const char *label, const aclop_tensor *tensor);

#endif
