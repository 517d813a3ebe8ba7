#include "base/scan.h"

#include "base/error.h"

#include <string.h>

void aclop_skip_spaces(const char **at) {
    *at += strspn(*at, " \t\r\n");
}

bool aclop_take(const char **at, const char *word) {
    aclop_skip_spaces(at);
    const size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0) {
        return false;
    }
    *at += length;
    return true;
}

bool aclop_take_count(const char **at, uint64_t *count) {
    aclop_skip_spaces(at);
    const size_t length = strspn(*at, "0123456789");
    if (length == 0 || (length > 1 && **at == '0')) {
        return false;
    }
    uint64_t value = 0;
    for (size_t i = 0; i < length; i++) {
        const uint64_t digit = (uint64_t)((*at)[i] - '0');
        if (value > (UINT64_MAX - digit) / 10) {
            return false;
        }
        value = value * 10 + digit;
    }
    *at += length;
    *count = value;
    return true;
}

static aclop_status take_extent(const char **at, int *rank, int64_t shape[ACLOP_MAX_RANK]) {
    uint64_t extent;
    if (!aclop_take_count(at, &extent) || extent > INT64_MAX) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM,
                          "extent %d of the shape is not a whole number from 0 to 2^63 - 1", *rank);
    }
    if (*rank == ACLOP_MAX_RANK) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "the shape has more than %d dimensions", ACLOP_MAX_RANK);
    }
    shape[(*rank)++] = (int64_t)extent;
    return ACLOP_OK;
}

static aclop_status take_list(const char **at, const char *closer, int *rank,
                              int64_t shape[ACLOP_MAX_RANK]) {
    for (bool separated = true; !aclop_take(at, closer); separated = aclop_take(at, ",")) {
        if (!separated) {
            return ACLOP_FAIL(ACLOP_ERR_PARAM, "the shape lacks ',' or '%s' after extent %d",
                              closer, *rank - 1);
        }
        ACLOP_TRY(take_extent(at, rank, shape));
        (void)aclop_take(at, "L");
    }
    return ACLOP_OK;
}

aclop_status aclop_take_shape(const char **at, int *rank, int64_t shape[ACLOP_MAX_RANK]) {
    *rank = 0;
    if (aclop_take(at, "(")) {
        return take_list(at, ")", rank, shape);
    }
    if (aclop_take(at, "[")) {
        return take_list(at, "]", rank, shape);
    }
    /* Commas do not mix with x, since 2x16,384 may have a thousands separator. */
    const bool commas = (*at)[strspn(*at, "0123456789 ")] == ',';
    do {
        ACLOP_TRY(take_extent(at, rank, shape));
    } while (commas ? aclop_take(at, ",") && **at : aclop_take(at, "x") || aclop_take(at, "X"));
    return ACLOP_OK;
}
