/* The stack machine that Python's pickletools module documents, cut down to building plain data.
 *
 * A dict is a chain of links, each three cells: a key, a value and the next link. Its first link is
 * a blank, which holds the last link as its value. */
#include "io/pickle.h"

#include "base/integers.h"

#include <stdlib.h>

enum { DEEPEST_STACK = 100000, MOST_VALUES = 1 << 24, LINK_CELLS = 3, LAST = 1, NEXT = 2 };

typedef struct machine {
    aclop_pickle *pickle;
    size_t at;
    aclop_pickled_array stack, memo;
    bool (*is_allowed)(aclop_span module, aclop_span name);
} machine;

static const aclop_pickled nothing = {ACLOP_PICKLED_OTHER, 0, 0};

aclop_pickled aclop_pickled_item(const aclop_pickle *pickle, aclop_pickled value, int index) {
    const bool has_items =
        value.kind >= ACLOP_PICKLED_TUPLE && value.kind <= ACLOP_PICKLED_PERSISTENT;
    return has_items && index < value.length ? pickle->cells.values[value.number + index] : nothing;
}

aclop_span aclop_pickled_text(const aclop_pickle *pickle, aclop_pickled value) {
    return value.kind == ACLOP_PICKLED_STRING
               ? (aclop_span){pickle->bytes.chars + value.number, (size_t)value.length}
               : aclop_span_of("");
}

bool aclop_pickled_is(const aclop_pickle *pickle, aclop_pickled value, const char *name) {
    return value.kind == ACLOP_PICKLED_GLOBAL &&
           aclop_span_is(aclop_pickled_text(pickle, aclop_pickled_item(pickle, value, 1)), name);
}

bool aclop_pickled_next(const aclop_pickle *pickle, aclop_pickled *entry) {
    *entry = pickle->cells.values[entry->number + NEXT];
    return entry->kind == ACLOP_PICKLED_TUPLE;
}

static aclop_status malformed(const machine *m, const char *cause) {
    return ACLOP_FAIL(ACLOP_ERR_IO, "malformed pickle: %s, at byte %d", cause, (int)m->at);
}

static aclop_status append(aclop_pickled_array *array, aclop_pickled value) {
    if (array->count == MOST_VALUES) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "its pickle has more than 2^24 values, which is the limit");
    }
    if (array->count == array->room) {
        const int32_t room = array->room ? 2 * array->room : 256;
        aclop_pickled *values = realloc(array->values, (size_t)room * sizeof *values);
        if (!values) {
            return aclop_fail_memory("its pickle");
        }
        *array = (aclop_pickled_array){values, array->count, room};
    }
    array->values[array->count++] = value;
    return ACLOP_OK;
}

static aclop_status push(machine *m, aclop_pickled_kind kind, int64_t length, int64_t number) {
    if (m->stack.count == DEEPEST_STACK) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "its pickle nests deeper than %d, which is the limit",
                          DEEPEST_STACK);
    }
    return append(&m->stack, (aclop_pickled){kind, (int32_t)length, number});
}

/* Finds the first of the top `count` values. */
static aclop_status top(const machine *m, int32_t count, aclop_pickled **values) {
    if (count > m->stack.count || !m->stack.values) {
        return malformed(m, "too few values");
    }
    *values = m->stack.values + m->stack.count - count;
    return ACLOP_OK;
}

static aclop_status skip(machine *m, uint64_t size) {
    if (size > m->pickle->bytes.length - m->at) {
        return malformed(m, "it is truncated");
    }
    m->at += (size_t)size;
    return ACLOP_OK;
}

static aclop_status push_integer(machine *m, uint64_t bits, uint64_t size) {
    const bool negative = size > 0 && size < 8 && bits >> (8 * size - 1);
    return push(m, ACLOP_PICKLED_INTEGER, 0, (int64_t)(negative ? bits | ~0ULL << 8 * size : bits));
}

static aclop_status push_long(machine *m, uint64_t size) {
    const char *bytes = m->pickle->bytes.chars + m->at;
    ACLOP_TRY(skip(m, size));
    return size > 8 ? push(m, ACLOP_PICKLED_OTHER, 0, 0)
                    : push_integer(m, aclop_little_endian(bytes, (int)size), size);
}

static aclop_status push_string(machine *m, uint64_t length) {
    const size_t start = m->at;
    ACLOP_TRY(skip(m, length));
    return push(m, ACLOP_PICKLED_STRING, (int64_t)length, (int64_t)start);
}

static aclop_status push_line(machine *m) {
    const aclop_span *bytes = &m->pickle->bytes;
    const char *end = memchr(bytes->chars + m->at, '\n', bytes->length - m->at);
    ACLOP_TRY(push_string(m, end ? (uint64_t)(end - bytes->chars) - m->at : UINT64_MAX));
    return skip(m, 1);
}

/* Replaces the top `count` values by one that has them as its items. */
static aclop_status gather(machine *m, aclop_pickled_kind kind, int32_t count) {
    const int32_t first = m->pickle->cells.count;
    aclop_pickled *items = NULL;
    ACLOP_TRY(count > 0 ? top(m, count, &items) : ACLOP_OK);
    for (int32_t i = 0; i < count; i++) {
        ACLOP_TRY(append(&m->pickle->cells, items[i]));
    }
    m->stack.count -= count;
    return push(m, kind, count, first);
}

/* Takes the topmost mark out of the stack, and counts the values that were above it. */
static aclop_status remove_mark(machine *m, int32_t *count) {
    for (int32_t at = m->stack.count - 1; at >= 0; at--) {
        aclop_pickled *value = &m->stack.values[at];
        if (value->kind == ACLOP_PICKLED_MARK) {
            *count = --m->stack.count - at;
            memmove(value, value + 1, (size_t)*count * sizeof *value);
            return ACLOP_OK;
        }
    }
    return malformed(m, "a mark is missing");
}

static aclop_status add_link(aclop_pickle *pickle, aclop_pickled key, aclop_pickled value,
                             aclop_pickled *link) {
    *link = (aclop_pickled){ACLOP_PICKLED_TUPLE, LINK_CELLS, pickle->cells.count};
    ACLOP_TRY(append(&pickle->cells, key));
    ACLOP_TRY(append(&pickle->cells, value));
    return append(&pickle->cells, nothing);
}

static aclop_status push_dict(machine *m) {
    aclop_pickled blank;
    ACLOP_TRY(add_link(m->pickle, nothing, nothing, &blank));
    m->pickle->cells.values[blank.number + LAST] = blank;
    return push(m, ACLOP_PICKLED_DICT, 0, blank.number);
}

/* Pops `count` values, which belong to the one below them. It must be of that kind. */
static aclop_status pop_into(machine *m, aclop_pickled_kind kind, int32_t count,
                             aclop_pickled **owner) {
    ACLOP_TRY(top(m, count + 1, owner));
    m->stack.count -= count;
    return (*owner)->kind == kind ? ACLOP_OK : malformed(m, "it alters what is no dict or list");
}

static aclop_status set_items(machine *m, int32_t count) {
    aclop_pickled *dict = NULL;
    ACLOP_TRY(count % 2 ? malformed(m, "a key has no value")
                        : pop_into(m, ACLOP_PICKLED_DICT, count, &dict));
    for (int32_t i = 1; i < count; i += 2) {
        aclop_pickled link;
        ACLOP_TRY(add_link(m->pickle, dict[i], dict[i + 1], &link));
        aclop_pickled *cells = m->pickle->cells.values;
        cells[cells[dict->number + LAST].number + NEXT] = link;
        cells[dict->number + LAST] = link;
    }
    return ACLOP_OK;
}

static aclop_status make_global(machine *m) {
    aclop_pickled *names = NULL;
    ACLOP_TRY(top(m, 2, &names));
    const aclop_span module = aclop_pickled_text(m->pickle, names[0]);
    const aclop_span name = aclop_pickled_text(m->pickle, names[1]);
    if (!m->is_allowed(module, name)) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "it holds more than plain tensors: its pickle names %s.%s; save a dense "
                          "tensor.cpu(), or a flat dict of them such as model.state_dict()",
                          aclop_show(module).chars, aclop_show(name).chars);
    }
    return gather(m, ACLOP_PICKLED_GLOBAL, 2);
}

static aclop_status make_call(machine *m) {
    aclop_pickled *call = NULL;
    ACLOP_TRY(top(m, 2, &call));
    if (call[0].kind != ACLOP_PICKLED_GLOBAL || call[1].kind != ACLOP_PICKLED_TUPLE) {
        return malformed(m, "a call lacks its function or its arguments");
    }
    if (aclop_pickled_is(m->pickle, call[0], "OrderedDict") && call[1].length == 0) {
        m->stack.count -= 2;
        return push_dict(m);
    }
    return gather(m, ACLOP_PICKLED_CALL, 2);
}

/* Picklers number the memo from 0 or 1 up, so it need be no longer than the pickle so far. */
static aclop_status remember(machine *m, uint64_t key) {
    aclop_pickled *value = NULL;
    ACLOP_TRY(key > m->at ? malformed(m, "a memo key is out of turn") : top(m, 1, &value));
    while ((uint64_t)m->memo.count <= key) {
        ACLOP_TRY(append(&m->memo, nothing));
    }
    m->memo.values[key] = *value;
    return ACLOP_OK;
}

static aclop_status recall(machine *m, uint64_t key) {
    if (key >= (uint64_t)m->memo.count) {
        return malformed(m, "a memo key is unknown");
    }
    const aclop_pickled value = m->memo.values[key];
    return push(m, value.kind, value.length, value.number);
}

/* The opcodes, by pickletools' names. */
/* clang-format off */
enum {
    MARK = '(', EMPTY_TUPLE = ')', STOP = '.', BINFLOAT = 'G', BININT = 'J', BININT1 = 'K',
    BININT2 = 'M', NONE = 'N', BINPERSID = 'Q', REDUCE = 'R', BINUNICODE = 'X', EMPTY_LIST = ']',
    APPEND = 'a', BUILD = 'b', GLOBAL = 'c', APPENDS = 'e', BINGET = 'h', LONG_BINGET = 'j',
    BINPUT = 'q', LONG_BINPUT = 'r', SETITEM = 's', TUPLE = 't', SETITEMS = 'u', EMPTY_DICT = '}',
    PROTO = 0x80, TUPLE1 = 0x85, TUPLE2 = 0x86, TUPLE3 = 0x87, NEWTRUE = 0x88, NEWFALSE = 0x89,
    LONG1 = 0x8A, SHORT_BINUNICODE = 0x8C, STACK_GLOBAL = 0x93, MEMOIZE = 0x94, FRAME = 0x95
};
/* clang-format on */

/* The size of the number that follows each. */
static const unsigned char argument_bytes[256] = {
    [BINFLOAT] = 8, [BININT] = 4,           [BININT1] = 1, [BININT2] = 2,     [BINUNICODE] = 4,
    [BINGET] = 1,   [LONG_BINGET] = 4,      [BINPUT] = 1,  [LONG_BINPUT] = 4, [PROTO] = 1,
    [LONG1] = 1,    [SHORT_BINUNICODE] = 1, [FRAME] = 8};

static aclop_status step(machine *m, int opcode, uint64_t argument) {
    int32_t marked = 0;
    aclop_pickled *owner = NULL;
    if (opcode == TUPLE || opcode == SETITEMS || opcode == APPENDS) {
        ACLOP_TRY(remove_mark(m, &marked));
    }
    switch (opcode) {
    case PROTO:
    case FRAME: return ACLOP_OK;
    case MARK: return push(m, ACLOP_PICKLED_MARK, 0, 0);
    case NONE:
    case BINFLOAT: return push(m, ACLOP_PICKLED_OTHER, 0, 0);
    case NEWFALSE:
    case NEWTRUE: return push_integer(m, opcode == NEWTRUE, 8);
    case BININT1:
    case BININT2: return push_integer(m, argument, 8);
    case BININT: return push_integer(m, argument, 4);
    case LONG1: return push_long(m, argument);
    case BINUNICODE:
    case SHORT_BINUNICODE: return push_string(m, argument);
    case EMPTY_TUPLE:
    case TUPLE: return gather(m, ACLOP_PICKLED_TUPLE, marked);
    case TUPLE1:
    case TUPLE2:
    case TUPLE3: return gather(m, ACLOP_PICKLED_TUPLE, opcode - TUPLE1 + 1);
    case EMPTY_LIST: return push(m, ACLOP_PICKLED_LIST, 0, 0);
    case APPEND: return pop_into(m, ACLOP_PICKLED_LIST, 1, &owner);
    case APPENDS: return pop_into(m, ACLOP_PICKLED_LIST, marked, &owner);
    case EMPTY_DICT: return push_dict(m);
    case SETITEM: return set_items(m, 2);
    case SETITEMS: return set_items(m, marked);
    case BUILD: return pop_into(m, ACLOP_PICKLED_DICT, 1, &owner); /* a state_dict's _metadata */
    case GLOBAL:
        ACLOP_TRY(push_line(m));
        ACLOP_TRY(push_line(m));
        return make_global(m);
    case STACK_GLOBAL: return make_global(m);
    case REDUCE: return make_call(m);
    case BINPERSID: return gather(m, ACLOP_PICKLED_PERSISTENT, 1);
    case BINPUT:
    case LONG_BINPUT: return remember(m, argument);
    case MEMOIZE: return remember(m, (uint64_t)m->memo.count);
    case BINGET:
    case LONG_BINGET: return recall(m, argument);
    default:
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "it holds more than plain tensors, or its pickle_protocol is below 2: "
                          "its pickle has opcode 0x%02x at byte %d",
                          (unsigned)opcode, (int)m->at - 1);
    }
}

static aclop_status run(machine *m) {
    for (;;) {
        const char *instruction = m->pickle->bytes.chars + m->at;
        ACLOP_TRY(skip(m, 1));
        const int opcode = (unsigned char)*instruction;
        if (opcode == STOP) {
            break;
        }
        const int size = argument_bytes[opcode];
        ACLOP_TRY(skip(m, (uint64_t)size));
        ACLOP_TRY(step(m, opcode, aclop_little_endian(instruction + 1, size)));
    }
    if (m->stack.count != 1) {
        return malformed(m, "it does not end with one value");
    }
    m->pickle->root = m->stack.values[0];
    return ACLOP_OK;
}

aclop_status aclop_unpickle(aclop_pickle *pickle,
                            bool (*is_allowed)(aclop_span module, aclop_span name)) {
    machine m = {.pickle = pickle, .is_allowed = is_allowed};
    const aclop_status status = run(&m);
    free(m.stack.values);
    free(m.memo.values);
    return status;
}

void aclop_pickle_free(aclop_pickle *pickle) {
    free(pickle->cells.values);
}
