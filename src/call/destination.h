/* The rules for where an operator's result goes: the plain, _out and _inplace forms.
 *
 * Open the output, write *target, then commit. The caller's tensor changes only from the first
 * write on, so a call may still abandon the output and fail until then. */
#ifndef ACLOP_CALL_DESTINATION_H
#define ACLOP_CALL_DESTINATION_H

#include "tensor/layout.h"

typedef enum aclop_form { ACLOP_FORM_PLAIN, ACLOP_FORM_OUT, ACLOP_FORM_INPLACE } aclop_form;

/* A result that is wanted, and the checked inputs that it is computed from. */
typedef struct aclop_request {
    aclop_form form;
    aclop_tensor *out;
    const char *argument; /* out's name in messages */
    aclop_dtype dtype;
    int rank;
    const int64_t *shape;
    int input_count;
    const aclop_tensor *const *inputs;
    const aclop_footprint *footprints;
    bool elementwise; /* each element is read only to compute the one at its own coordinate */
} aclop_request;

typedef enum aclop_route {
    ACLOP_ROUTE_DIRECT,   /* target is out */
    ACLOP_ROUTE_RESHAPED, /* out's memory, under a new shape */
    ACLOP_ROUTE_NEW,      /* new memory, which becomes out */
    ACLOP_ROUTE_GROWN,    /* new memory, which becomes out and keeps out's old memory alive */
    ACLOP_ROUTE_STAGED    /* new memory, which is copied to out, since out overlaps an input */
} aclop_route;

typedef struct aclop_destination {
    const aclop_tensor *target;
    aclop_footprint footprint; /* of the target */
    aclop_route route;
    aclop_tensor *out;
    aclop_tensor replacement;
} aclop_destination;

/* The name of the written argument in that form of an operator. */
static inline const char *aclop_destination_argument(aclop_form form) {
    return form == ACLOP_FORM_PLAIN ? "result" : form == ACLOP_FORM_OUT ? "out" : "self";
}

aclop_status aclop_open_destination(const aclop_request *request, aclop_destination *output);
void aclop_commit_destination(aclop_destination *output);
void aclop_abandon_destination(aclop_destination *output);

#endif
