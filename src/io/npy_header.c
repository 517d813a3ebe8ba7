#include "io/npy_header.h"

#include "base/error.h"
#include "base/scan.h"
#include "numeric/dtype.h"

#include <inttypes.h>
#include <string.h>

enum {
    ALIGNMENT = 64,
    GROWTH_DIGITS = 21, /* NumPy leaves this much room for the first extent */
    LONGEST_STRING = 31
};

/* NumPy's spellings of each type, the one that it writes first. They are not aclop's: 'i8' has
 * eight bytes and 'float' is f64. Those that follow C's long are read as on 64-bit Linux. */
static const char *const spellings[ACLOP_DTYPE_COUNT] = {
    [ACLOP_BOOL] = "b1 ? bool bool_",
    [ACLOP_U8] = "u1 B uint8 ubyte",
    [ACLOP_I8] = "i1 b int8 byte",
    [ACLOP_U16] = "u2 H uint16 ushort",
    [ACLOP_I16] = "i2 h int16 short",
    [ACLOP_U32] = "u4 I uint32 uintc",
    [ACLOP_I32] = "i4 i int32 intc",
    [ACLOP_U64] = "u8 Q L P N uint64 ulonglong ulong uint uintp",
    [ACLOP_I64] = "i8 q l p n int64 longlong long int int_ intp",
    [ACLOP_F16] = "f2 e float16 half",
    [ACLOP_BF16] = "V2 bfloat16",
    [ACLOP_F32] = "f4 f float32 single",
    [ACLOP_F64] = "f8 d float64 double float"};

static bool is_among(const char *word, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (aclop_span_is((aclop_span){words, length}, word)) {
            return true;
        }
    }
    return false;
}

static aclop_status malformed(const char *expected) {
    return ACLOP_FAIL(ACLOP_ERR_IO, "malformed .npy header: expected %s", expected);
}

/* Takes a short, quoted string of printable ASCII, which is all that a supported header has. */
static bool take_string(const char **at, char string[LONGEST_STRING + 1]) {
    if (!aclop_take(at, "u")) { /* Python 2's mark of Unicode */
        aclop_skip_spaces(at);
    }
    const char quote = **at;
    if (quote != '\'' && quote != '"') {
        return false;
    }
    const char *first = *at + 1;
    size_t length = 0;
    for (; first[length] != quote; length++) {
        if (length == LONGEST_STRING || first[length] < ' ' || first[length] > '~') {
            return false;
        }
        string[length] = first[length];
    }
    string[length] = '\0';
    *at = first + length + 1;
    return true;
}

static const char *unsupported_kind(char code) {
    switch (code) {
    case 'O': return "object arrays";
    case 'c': return "complex arrays";
    case 'S':
    case 'U': return "string arrays";
    case 'M':
    case 'm': return "datetime arrays";
    case 'V': return "void arrays other than bf16";
    default: return "arrays of this type";
    }
}

static aclop_status take_descr(const char **at, aclop_npy_header *header) {
    if (aclop_take(at, "[")) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "structured arrays are not supported");
    }
    char descr[LONGEST_STRING + 1];
    if (!take_string(at, descr)) {
        return malformed("a type such as '<f4' for descr");
    }
    const char *code = descr + strspn(descr, "<>|=");
    /* '|V2' has no byte order, and bf16 comes from little-endian machines. */
    header->big_endian = descr[0] == '>';
    for (int dtype = 0; dtype < ACLOP_DTYPE_COUNT && code <= descr + 1; dtype++) {
        if (is_among(code, spellings[dtype])) {
            header->dtype = (aclop_dtype)dtype;
            return ACLOP_OK;
        }
    }
    return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s are not supported (descr '%s')", unsupported_kind(*code),
                      descr);
}

static aclop_status take_fortran_order(const char **at, aclop_npy_header *header) {
    header->column_major = aclop_take(at, "True");
    return header->column_major || aclop_take(at, "False")
               ? ACLOP_OK
               : malformed("True or False for fortran_order");
}

static aclop_status take_shape(const char **at, aclop_npy_header *header) {
    aclop_skip_spaces(at);
    if (**at != '(') {
        return malformed("a tuple for shape");
    }
    return aclop_take_shape(at, &header->rank, header->shape) == ACLOP_OK ? ACLOP_OK : ACLOP_ERR_IO;
}

static const struct {
    const char *key;
    aclop_status (*take_value)(const char **at, aclop_npy_header *header);
} entries[] = {{"descr", take_descr}, {"fortran_order", take_fortran_order}, {"shape", take_shape}};

enum { ENTRY_COUNT = sizeof entries / sizeof *entries };

static aclop_status take_entry(const char **at, bool seen[ENTRY_COUNT], aclop_npy_header *header) {
    char key[LONGEST_STRING + 1];
    if (!take_string(at, key) || !aclop_take(at, ":")) {
        return malformed("a quoted key and ':'");
    }
    for (int i = 0; i < ENTRY_COUNT; i++) {
        if (!seen[i] && strcmp(key, entries[i].key) == 0) {
            seen[i] = true;
            return entries[i].take_value(at, header);
        }
    }
    return ACLOP_FAIL(ACLOP_ERR_IO, "malformed .npy header: unknown or repeated key '%s'", key);
}

aclop_status aclop_npy_parse_header(const char *text, size_t length, aclop_npy_header *header) {
    const char *at = text;
    if (!aclop_take(&at, "{")) {
        return malformed("'{'");
    }
    bool seen[ENTRY_COUNT] = {false};
    for (bool separated = true; !aclop_take(&at, "}"); separated = aclop_take(&at, ",")) {
        ACLOP_TRY(separated ? take_entry(&at, seen, header) : malformed("',' or '}'"));
    }
    for (int i = 0; i < ENTRY_COUNT; i++) {
        if (!seen[i]) {
            return ACLOP_FAIL(ACLOP_ERR_IO, "malformed .npy header: no '%s'", entries[i].key);
        }
    }
    aclop_skip_spaces(&at);
    return at == text + length ? ACLOP_OK : malformed("only spaces after '}'");
}

size_t aclop_npy_format_header(const aclop_tensor *tensor, char start[ACLOP_NPY_HEADER_ROOM]) {
    const size_t offset = ACLOP_NPY_LENGTH_AT + 2;
    char *text = start + offset;
    const char order = aclop_dtype_size(tensor->dtype) == 1 ? '|' : '<';
    char *end = text + sprintf(text, "{'descr': '%c%.2s', 'fortran_order': False, 'shape': (",
                               order, spellings[tensor->dtype]);
    int spare = 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        const int written = sprintf(end, "%s%" PRId64, axis ? ", " : "", tensor->shape[axis]);
        spare = axis == 0 ? GROWTH_DIGITS - written : spare;
        end += written;
    }
    end += sprintf(end, "%s), }", tensor->rank == 1 ? "," : "");

    const size_t used = (size_t)(end - text);
    const size_t unpadded = offset + used + (size_t)spare + 1;
    const size_t length = (unpadded / ALIGNMENT + 1) * ALIGNMENT - offset;
    memset(end, ' ', length - used - 1);
    text[length - 1] = '\n';
    memcpy(start, ACLOP_NPY_SIGNATURE "\1", ACLOP_NPY_LENGTH_AT); /* version 1.0 */
    start[ACLOP_NPY_LENGTH_AT] = (char)(length & 0xFF);
    start[ACLOP_NPY_LENGTH_AT + 1] = (char)(length >> 8);
    return offset + length;
}
