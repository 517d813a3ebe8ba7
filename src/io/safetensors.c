/* A .safetensors file is the length of its header in 8 bytes, the header, and then the tensors end
 * to end. The header is JSON, and no deeper than this:
 *
 *     {"__metadata__": {"key": "text"}, "x": {"dtype": "F16", "shape": [3], "data_offsets": [0,
 * 6]}}
 */
#include "io/formats.h"

#include "base/integers.h"
#include "base/scan.h"
#include "numeric/dtype.h"
#include "numeric/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LENGTH_BYTES = 8 };

static const char *const type_names[ACLOP_DTYPE_COUNT] = {
    [ACLOP_BOOL] = "BOOL", [ACLOP_U8] = "U8",   [ACLOP_I8] = "I8",     [ACLOP_U16] = "U16",
    [ACLOP_I16] = "I16",   [ACLOP_U32] = "U32", [ACLOP_I32] = "I32",   [ACLOP_U64] = "U64",
    [ACLOP_I64] = "I64",   [ACLOP_F16] = "F16", [ACLOP_BF16] = "BF16", [ACLOP_F32] = "F32",
    [ACLOP_F64] = "F64"};

typedef struct numbers {
    int count; /* which may be more than are kept */
    int64_t values[ACLOP_MAX_RANK];
} numbers;

typedef struct tensor_entry {
    aclop_span name, dtype;
    numbers shape, offsets;
} tensor_entry;

typedef struct parser {
    char *text; /* strings are unescaped where they lie */
    const char *at;
    aclop_choice *choice;
    tensor_entry current, chosen;
    int64_t room;     /* the bytes that follow the header */
    uint64_t claimed; /* by all the tensors so far */
} parser;

static aclop_status malformed(const parser *json, const char *expected) {
    return ACLOP_FAIL(ACLOP_ERR_IO, "malformed .safetensors header: expected %s at byte %d",
                      expected, (int)(json->at - json->text) + LENGTH_BYTES);
}

static bool take_hex_unit(const char **at, uint32_t *unit) {
    char digits[5] = "";
    if (strncmp(*at, "\\u", 2) != 0) {
        return false;
    }
    strncat(digits, *at + 2, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4) {
        return false;
    }
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    *at += 6;
    return true;
}

/* Takes what starts with a backslash. A character beyond 16 bits is a pair of UTF-16 units. */
static bool take_escape(const char **at, uint32_t *code) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = (*at)[1] ? strchr(letters, (*at)[1]) : NULL;
    if (letter) {
        *code = (unsigned char)meanings[letter - letters];
        *at += 2;
        return true;
    }
    uint32_t low = 0;
    if (!take_hex_unit(at, code)) {
        return false;
    }
    if (*code >> 10 == 0xD800 >> 10 && take_hex_unit(at, &low) && low >> 10 == 0xDC00 >> 10) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
    }
    return *code >> 11 != 0xD800 >> 11;
}

static char *put_utf8(char *end, uint32_t code) {
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)(leads[more] | code >> 6 * more);
    for (int i = more - 1; i >= 0; i--) {
        *end++ = (char)(0x80 | (code >> 6 * i & 0x3F));
    }
    return end;
}

static aclop_status take_string(parser *json, aclop_span *string) {
    if (!aclop_take(&json->at, "\"")) {
        return malformed(json, "a string");
    }
    char *const start = json->text + (json->at - json->text);
    char *end = start;
    while (*json->at != '"') {
        uint32_t code = 0;
        if ((unsigned char)*json->at < ' ') {
            return malformed(json, "the end of a string");
        }
        if (*json->at != '\\') {
            *end++ = *json->at++;
        } else if (take_escape(&json->at, &code)) {
            end = put_utf8(end, code);
        } else {
            return malformed(json, "a valid escape");
        }
    }
    json->at++;
    *string = (aclop_span){start, (size_t)(end - start)};
    return ACLOP_OK;
}

static aclop_status take_numbers(parser *json, numbers *list) {
    if (!aclop_take(&json->at, "[")) {
        return malformed(json, "a list");
    }
    for (list->count = 0; !aclop_take(&json->at, "]"); list->count++) {
        uint64_t value = 0;
        if ((list->count > 0 && !aclop_take(&json->at, ",")) ||
            !aclop_take_count(&json->at, &value) || value > INT64_MAX) {
            return malformed(json, "a whole number below 2^63");
        }
        list->values[list->count % ACLOP_MAX_RANK] = (int64_t)value;
    }
    return ACLOP_OK;
}

static aclop_status take_object(parser *json, aclop_status (*take_value)(parser *, aclop_span)) {
    if (!aclop_take(&json->at, "{")) {
        return malformed(json, "'{'");
    }
    for (bool first = true; !aclop_take(&json->at, "}"); first = false) {
        aclop_span key;
        ACLOP_TRY(first || aclop_take(&json->at, ",") ? take_string(json, &key)
                                                      : malformed(json, "',' or '}'"));
        ACLOP_TRY(aclop_take(&json->at, ":") ? take_value(json, key) : malformed(json, "':'"));
    }
    return ACLOP_OK;
}

static aclop_status take_metadata(parser *json, aclop_span key) {
    return take_string(json, &key);
}

static aclop_status take_property(parser *json, aclop_span key) {
    tensor_entry *entry = &json->current;
    if (aclop_span_is(key, "dtype") && !entry->dtype.chars) {
        return take_string(json, &entry->dtype);
    }
    if (aclop_span_is(key, "shape") && entry->shape.count < 0) {
        return take_numbers(json, &entry->shape);
    }
    return aclop_span_is(key, "data_offsets") && entry->offsets.count < 0
               ? take_numbers(json, &entry->offsets)
               : malformed(json, "dtype, shape and data_offsets, once each,");
}

static aclop_status take_entry(parser *json, aclop_span name) {
    if (aclop_span_is(name, "__metadata__")) {
        return aclop_take(&json->at, "null") ? ACLOP_OK : take_object(json, take_metadata);
    }
    tensor_entry *entry = &json->current;
    *entry = (tensor_entry){.name = name, .shape.count = -1, .offsets.count = -1};
    ACLOP_TRY(take_object(json, take_property));
    const int64_t *offsets = entry->offsets.values;
    if (!entry->dtype.chars || entry->shape.count < 0 || entry->offsets.count != 2 ||
        offsets[0] > offsets[1]) {
        return malformed(json, "a dtype, a shape and two data_offsets in order");
    }
    if (offsets[1] > json->room) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "truncated: '%s' needs %" PRId64 " bytes after the header, but %" PRId64
                          " follow it",
                          aclop_show(name).chars, offsets[1], json->room);
    }
    json->claimed += (uint64_t)(offsets[1] - offsets[0]);
    if (aclop_offer(json->choice, name)) {
        json->chosen = *entry;
    }
    return aclop_offers_are_over_limit(json->choice) ? aclop_conclude_choice(json->choice)
                                                     : ACLOP_OK;
}

static aclop_status describe(const tensor_entry *entry, int64_t start, aclop_stored *stored) {
    int dtype = 0;
    while (dtype < ACLOP_DTYPE_COUNT && !aclop_span_is(entry->dtype, type_names[dtype])) {
        dtype++;
    }
    if (dtype == ACLOP_DTYPE_COUNT) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "'%s' has dtype %s, which is not supported",
                          aclop_show(entry->name).chars, aclop_show(entry->dtype).chars);
    }
    const int64_t *offsets = entry->offsets.values;
    int64_t bytes = 0;
    if (aclop_store_dense((aclop_dtype)dtype, entry->shape.count, entry->shape.values,
                          start + offsets[0], stored, &bytes) != ACLOP_OK) {
        return ACLOP_ERR_IO;
    }
    if (bytes != offsets[1] - offsets[0]) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "'%s' is %s %s and needs %" PRId64
                          " bytes, but its data_offsets give it %" PRId64,
                          aclop_show(entry->name).chars, aclop_dtype_name(stored->view.dtype),
                          aclop_shape_text(&stored->view).chars, bytes, offsets[1] - offsets[0]);
    }
    return ACLOP_OK;
}

static aclop_status locate(parser *json, int64_t length, aclop_stored *stored) {
    ACLOP_TRY(take_object(json, take_entry));
    aclop_skip_spaces(&json->at);
    if (json->at != json->text + length) {
        return malformed(json, "only spaces after '}'");
    }
    if (json->claimed != (uint64_t)json->room) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "malformed .safetensors file: its tensors take %" PRIu64
                          " bytes, but %" PRId64 " follow the header",
                          json->claimed, json->room);
    }
    ACLOP_TRY(aclop_conclude_choice(json->choice));
    return describe(&json->chosen, LENGTH_BYTES + length, stored);
}

aclop_status aclop_locate_in_safetensors(aclop_input *input, aclop_choice *choice,
                                         aclop_stored *stored) {
    const int64_t length = (int64_t)aclop_little_endian(input->head, LENGTH_BYTES);
    char *text = NULL;
    ACLOP_TRY(
        aclop_input_read_text(input, (aclop_extent){LENGTH_BYTES, length}, "the header", &text));
    parser json = {text, text, choice, .room = input->size - LENGTH_BYTES - length};
    const aclop_status status = locate(&json, length, stored);
    free(text);
    return status;
}
