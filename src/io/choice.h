/* Choosing one of a file's tensors by name. A reader offers each name in turn, and keeps the entry
 * whenever it is told to. */
#ifndef ACLOP_IO_CHOICE_H
#define ACLOP_IO_CHOICE_H

#include "io/stream.h"

typedef struct aclop_choice {
    /* What follows '#', or NULL. It goes on past the name, since a name may hold ':' or '[' too:
     * the longest one that fits is meant. */
    const char *wanted;
    size_t length; /* of that name */
    int64_t offered, matches, listed;
    char list[600]; /* the first names, for messages */
} aclop_choice;

/* Whether this is the best entry so far. */
bool aclop_offer(aclop_choice *choice, aclop_span name);

/* Readers stop offering when there are too many. */
bool aclop_offers_are_over_limit(const aclop_choice *choice);

/* Fails, listing the names, unless just one entry was meant. */
aclop_status aclop_conclude_choice(const aclop_choice *choice);

#endif
