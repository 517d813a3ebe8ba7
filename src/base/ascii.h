/* Comparing names that users type. tolower would depend on the locale. */
#ifndef ACLOP_BASE_ASCII_H
#define ACLOP_BASE_ASCII_H

#include <stdbool.h>
#include <stddef.h>

/* Letter case makes no difference to a name, and nor does '-' for '_'. */
static inline int aclop_plain_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter == '-' ? '_' : letter;
}

/* What follows the prefix, in any letter case, or NULL if the text does not start with it. */
static inline const char *aclop_after_prefix(const char *text, const char *prefix) {
    while (*prefix && aclop_plain_letter(*text) == aclop_plain_letter(*prefix)) {
        text++;
        prefix++;
    }
    return *prefix ? NULL : text;
}

static inline bool aclop_same_word(const char *a, const char *b) {
    const char *rest = aclop_after_prefix(a, b);
    return rest && !*rest;
}

#endif
