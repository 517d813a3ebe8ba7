#include "support/literal.h"

#include "support/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *text) {
    if (!condition) {
        fprintf(stderr, "cannot parse \"%s\"\n", text);
        abort();
    }
}

static aclop_dtype parse_dtype(const char *text) {
    static const char *const names[DTYPE_COUNT] = {"bool ", "u8 ",  "i8 ",  "u16 ", "i16 ",
                                                   "u32 ",  "i32 ", "u64 ", "i64 ", "f16 ",
                                                   "bf16 ", "f32 ", "f64 "};
    int dtype = 0;
    while (strncmp(text, names[dtype], strlen(names[dtype])) != 0) {
        require(++dtype < DTYPE_COUNT, text);
    }
    return (aclop_dtype)dtype;
}

/* Takes each extent from the last bracket at its depth. Returns the rank. */
static int parse_shape(const char *text, int64_t *shape) {
    int rank = 0;
    int depth = 0;
    for (const char *next = text; *next; next++) {
        if (*next == '[') {
            require(depth >= 0 && depth < ACLOP_MAX_RANK, text);
            shape[depth++] = next[1] != ']';
            rank = depth > rank ? depth : rank;
        } else if (*next == ',' && depth > 0) {
            shape[depth - 1]++;
        }
        depth -= *next == ']';
    }
    return rank;
}

static uint64_t parse_element(aclop_dtype dtype, const char *text, char **end) {
    if (*text == '#') {
        return strtoull(text + 1, end, 16);
    }
    return is_float(dtype) ? float_bits(dtype, strtod(text, end)) : strtoull(text, end, 10);
}

aclop_tensor parse_tensor(scene *memory, const char *text) {
    int64_t shape[ACLOP_MAX_RANK];
    int rank = parse_shape(text, shape);
    aclop_tensor tensor = described(parse_dtype(text), rank, shape);
    tensor.data = scene_allocate(memory, count_of(&tensor) * size_of(tensor.dtype));
    char *next = strchr(text, ' ');
    for (cursor c = first(&tensor); c.left > 0; advance(&c)) {
        const char *start = next + strspn(next, " [],");
        store(&tensor, c.at, parse_element(tensor.dtype, start, &next));
        require(next != start, text);
    }
    require(next[strspn(next, " [],\n")] == '\0', text);
    return tensor;
}

aclop_scalar parse_scalar(const char *text) {
    char *end;
    long long integer = strtoll(text, &end, 10);
    return *end == '\0' ? aclop_int(integer) : aclop_float(strtod(text, NULL));
}
