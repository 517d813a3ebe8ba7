/* A tensor between guards, which show whether a kernel wrote where it should not. */
#ifndef ACLOP_CHECK_KERNEL_BUFFER_H
#define ACLOP_CHECK_KERNEL_BUFFER_H

#include "check/kernel/trials.h"
#include "generate/fill.h"

typedef struct aclop_buffer {
    aclop_tensor view;  /* what the kernel is given */
    char *body;         /* 64-byte aligned; it holds the view's elements and any gaps among them */
    int64_t length;     /* of the body, in elements */
    int64_t after;      /* bytes of guard that follow the body */
    uint64_t guard;     /* the bits of each element of the guards */
    aclop_tensor block; /* owns it all */
} aclop_buffer;

/* Allocates for the dtype and shape that buffer->view has, and fills the guards, the last of which
 * is `slack` bytes longer. Free the block afterwards. */
aclop_status aclop_make_buffer(aclop_buffer *buffer, aclop_layout layout, uint64_t guard,
                               size_t slack);

typedef struct aclop_damage {
    int64_t before, after; /* bytes from the body to the furthest one that changed, inclusive */
    int64_t inside;        /* how many elements of the body changed, */
    int64_t first, last;   /* and the first and last bytes of those, from the view's data */
} aclop_damage;

aclop_damage aclop_inspect_guards(const aclop_buffer *buffer);

/* Finds the elements that no longer hold these values, and puts them right. */
void aclop_restore_body(const aclop_buffer *buffer, aclop_sequence values, aclop_damage *damage);

#endif
