#include "io/stream.h"

#include "base/error.h"
#include "platform/isa.h"

#include <string.h>

enum { LONGEST_PATH_SHOWN = 501, LONGEST_CAUSE = 1000 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

aclop_status aclop_blame_file(const char *path, aclop_status status) {
    if (status == ACLOP_OK) {
        return ACLOP_OK;
    }
    char cause[LONGEST_CAUSE];
    aclop_record_function(""); /* replaces an inner function's name, if there is one, by ": " */
    (void)snprintf(cause, sizeof cause, "%s", aclop_last_error());
    /* A long path loses its start, so that the message has room for the cause. */
    const size_t length = strlen(path);
    const char *shown = length > LONGEST_PATH_SHOWN ? path + length - LONGEST_PATH_SHOWN : path;
    while (shown != path && continues_character(*shown)) {
        shown++;
    }
    return ACLOP_FAIL(status, "%s%s%s", shown == path ? "" : "...", *path ? shown : "''", cause);
}

bool aclop_cut_ending(aclop_span *span, const char *ending) {
    const size_t length = strlen(ending);
    const bool ends =
        span->length >= length && memcmp(span->chars + span->length - length, ending, length) == 0;
    span->length -= ends ? length : 0;
    return ends;
}

aclop_shown aclop_show(aclop_span span) {
    aclop_shown shown = {""};
    size_t length = span.length;
    if (length > sizeof shown.chars - sizeof "...") {
        length = sizeof shown.chars - sizeof "...";
        while (length > 0 && continues_character(span.chars[length])) {
            length--;
        }
        memcpy(shown.chars + length, "...", sizeof "...");
    }
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)span.chars[i];
        shown.chars[i] = (char)(byte < ' ' || byte == 0x7F ? '?' : span.chars[i]);
    }
    return shown;
}

size_t aclop_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') {
        length--;
    }
    return length;
}

uint64_t aclop_little_endian(const void *bytes, int size) {
    uint64_t value = 0;
    for (int i = size - 1; i >= 0; i--) {
        value = value << 8 | ((const unsigned char *)bytes)[i];
    }
    return value;
}

bool aclop_host_is_big_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 0;
}

ACLOP_INLINE void reverse_each(unsigned char *bytes, size_t size, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t low = 0; low < size / 2; low++) {
            const unsigned char byte = bytes[i * size + low];
            bytes[i * size + low] = bytes[i * size + size - 1 - low];
            bytes[i * size + size - 1 - low] = byte;
        }
    }
}

ACLOP_INLINE void reverse_by_size(unsigned char *bytes, size_t size, size_t count) {
    switch (size) {
    case 2: reverse_each(bytes, 2, count); break;
    case 4: reverse_each(bytes, 4, count); break;
    case 8: reverse_each(bytes, 8, count); break;
    default: break;
    }
}

ACLOP_PER_ISA(reversers, (void *bytes, size_t size, size_t count),
              reverse_by_size(bytes, size, count));

void aclop_reorder_bytes(void *elements, size_t size, size_t count, bool big_endian_file) {
    if (big_endian_file != aclop_host_is_big_endian()) {
        reversers[aclop_isa_in_use()](elements, size, count);
    }
}
