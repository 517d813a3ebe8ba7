/* The memory that a call can reach, so that every byte of it can be checked afterwards. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "support/elements.h"

/* How a tensor lies in memory. The flags combine, and the details are drawn at random. */
enum layout {
    DENSE = 0,
    TRANSPOSED = 1 << 0, /* the last two dimensions are swapped in memory */
    PERMUTED = 1 << 1,
    PADDED = 1 << 2,  /* gaps follow the runs of the innermost dimension */
    STEPPED = 1 << 3, /* gaps follow the elements */
    REVERSED = 1 << 4,
    SLICED = 1 << 5,     /* any dimension may be padded, stepped or reversed */
    MISALIGNED = 1 << 6, /* data is not a multiple of the element size */
    ROW = 1 << 7,        /* stride 0 on all but the last dimension */
    COLUMN = 1 << 8,     /* stride 0 on the last dimension */
    REPEATED = 1 << 9,   /* stride 0 on any dimensions */
    GUARDED = 1 << 10,   /* spare bytes on both sides; without them, sanitizers see stray reads */
    SHARED = 1 << 11     /* somewhere in the first buffer, if it fits there */
};
enum { BROADCAST_LAYOUTS = ROW | COLUMN | REPEATED, POISON = 0xa5, MAX_BUFFERS = 8 };

typedef struct buffer {
    unsigned char *bytes;
    unsigned char *expected; /* NULL before the snapshot */
    int64_t size;
    bool borrowed;
} buffer;

typedef struct scene {
    buffer buffers[MAX_BUFFERS];
    int count;
} scene;

/* Dense half the time, and never with a stride of 0. */
unsigned random_layout(random_source *random);

/* Draws a shape of about `count` elements, or fewer. Returns the rank. */
int random_shape(random_source *random, int64_t count, int64_t *shape);

/* Adds poisoned memory. */
unsigned char *scene_allocate(scene *memory, int64_t size);

/* Adds memory that something else owns, and poisons it. */
void scene_borrow(scene *memory, void *bytes, int64_t size);

/* A poisoned tensor with the dtype and shape of `like`. */
aclop_tensor scene_tensor(scene *memory, random_source *random, aclop_tensor like, unsigned layout);

/* Points a tensor, whose strides are set, at a random place in the first buffer, if it fits. */
bool scene_place(scene *memory, random_source *random, aclop_tensor *tensor, bool misaligned);

/* From here on every byte is expected to stay as it is, except as scene_expect says. */
void scene_snapshot(scene *memory);

/* Expects the view's elements to become `values`, broadcast and converted. */
void scene_expect(scene *memory, const aclop_tensor *view, const aclop_tensor *values);

/* Prints the first byte that is not as expected. */
bool scene_as_expected(const scene *memory);

void scene_free(scene *memory);

#endif
