/* Comparing names that users type. tolower would depend on the locale. */
#ifndef ACLOP_PLATFORM_ASCII_H
#define ACLOP_PLATFORM_ASCII_H

#include <stdbool.h>

static inline int aclop_ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool aclop_same_word(const char *a, const char *b) {
    while (*a && aclop_ascii_lower(*a) == aclop_ascii_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

#endif
