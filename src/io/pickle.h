/* Reading a Python pickle as data. Nothing that it names is looked up or called: a call is only
 * written down, and the caller decides what it means. */
#ifndef ACLOP_IO_PICKLE_H
#define ACLOP_IO_PICKLE_H

#include "io/stream.h"

typedef enum aclop_pickled_kind {
    ACLOP_PICKLED_OTHER,      /* None, or a float */
    ACLOP_PICKLED_INTEGER,    /* `number`; also False and True */
    ACLOP_PICKLED_STRING,     /* `length` bytes of the pickle, from `number` on */
    ACLOP_PICKLED_TUPLE,      /* `length` items, from cell `number` on, as have the next three */
    ACLOP_PICKLED_GLOBAL,     /* the names of a module and of something in it */
    ACLOP_PICKLED_CALL,       /* a global and a tuple of arguments */
    ACLOP_PICKLED_PERSISTENT, /* a reference to something outside the pickle */
    ACLOP_PICKLED_DICT,       /* or OrderedDict */
    ACLOP_PICKLED_LIST,       /* whose items are dropped */
    ACLOP_PICKLED_MARK        /* on the stack only */
} aclop_pickled_kind;

typedef struct aclop_pickled {
    aclop_pickled_kind kind;
    int32_t length;
    int64_t number;
} aclop_pickled;

typedef struct aclop_pickled_array {
    aclop_pickled *values;
    int32_t count, room;
} aclop_pickled_array;

typedef struct aclop_pickle {
    aclop_span bytes;
    aclop_pickled_array cells;
    aclop_pickled root;
} aclop_pickle;

/* Reads pickle->bytes, which protocol 2 or later wrote. It refuses any global that is_allowed does
 * not pass. Free the pickle even if this fails. */
aclop_status aclop_unpickle(aclop_pickle *pickle,
                            bool (*is_allowed)(aclop_span module, aclop_span name));
void aclop_pickle_free(aclop_pickle *pickle);

/* These take any value, and give ACLOP_PICKLED_OTHER or "" where it has no such part. */
aclop_pickled aclop_pickled_item(const aclop_pickle *pickle, aclop_pickled value, int index);
aclop_span aclop_pickled_text(const aclop_pickle *pickle, aclop_pickled value);

/* Whether it is a global with that name, in whatever module. */
bool aclop_pickled_is(const aclop_pickle *pickle, aclop_pickled value, const char *name);

/* Steps through a dict in order. Start `entry` as the dict, and read its items 0 and 1. */
bool aclop_pickled_next(const aclop_pickle *pickle, aclop_pickled *entry);

#endif
