/* The command never calls setlocale, so the C library reads numbers the same everywhere. */
#include "values.h"

#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *read_text(const char *text, void *field) {
    *(const char **)field = text;
    return NULL;
}

static const char not_an_integer[] = "is not an integer";

/* These two read a number that must end at `stop`. */
static const char *integer_until(const char *text, const char *stop, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || end != stop) {
        return not_an_integer;
    }
    return errno == ERANGE ? "does not fit in 64 bits; write a float as 1e20" : NULL;
}

static const char *real_until(const char *text, const char *stop, double *value) {
    char *end;
    errno = 0;
    *value = strtod(text, &end);
    if (end == text || end != stop) {
        return "is not a number such as 2, -0.5 or 1e-3";
    }
    return errno == ERANGE && fabs(*value) > DBL_MAX ? "is too large for a double" : NULL;
}

static const char *scalar_until(const char *text, const char *stop, aclop_scalar *scalar) {
    *scalar = aclop_int(0);
    const char *complaint = integer_until(text, stop, &scalar->as.integer);
    if (complaint != not_an_integer) {
        return complaint;
    }
    *scalar = aclop_float(0);
    return real_until(text, stop, &scalar->as.real);
}

const char *read_integer(const char *text, void *field) {
    return integer_until(text, text + strlen(text), field);
}

const char *read_tolerance(const char *text, void *field) {
    double *value = field;
    const char *complaint = real_until(text, text + strlen(text), value);
    return complaint || (*value >= 0 && *value <= DBL_MAX) ? complaint
                                                           : "must be finite and at least 0";
}

const char *read_positive(const char *text, void *field) {
    double *value = field;
    const char *complaint = real_until(text, text + strlen(text), value);
    return complaint || *value > 0 ? complaint : "must be above 0";
}

const char *read_scalar(const char *text, void *field) {
    return scalar_until(text, text + strlen(text), field);
}

const char *read_integer_scalar(const char *text, void *field) {
    aclop_scalar *scalar = field;
    *scalar = aclop_int(0);
    return read_integer(text, &scalar->as.integer);
}

/* A bare 1 is refused: it may be meant as one element or as 1%, and would forgive everything. */
const char *read_share(const char *text, void *field) {
    double *share = field;
    const size_t length = strlen(text);
    const bool percent = length > 0 && text[length - 1] == '%';
    if (real_until(text, text + length - percent, share) ||
        !(*share >= 0 && (percent ? *share <= 100 : *share < 1))) {
        return "is not a share of the elements, such as 0.1% or 0.001";
    }
    *share /= percent ? 100 : 1;
    return NULL;
}

const char *read_threads(const char *text, void *field) {
    int64_t threads;
    if (read_integer(text, &threads) || threads < 0 || threads > INT_MAX) {
        return "is not a number of threads";
    }
    *(int *)field = (int)threads;
    return NULL;
}

const char *read_seed(const char *text, void *field) {
    char *end;
    errno = 0;
    *(uint64_t *)field = strtoull(text, &end, 10);
    return end == text || *end || errno == ERANGE || strchr(text, '-')
               ? "is not a whole number from 0 to 2^64 - 1"
               : NULL;
}

static bool is_zero(aclop_scalar scalar) {
    return scalar.kind == ACLOP_SCALAR_FLOAT ? scalar.as.real == 0 : scalar.as.integer == 0;
}

const char *read_range(const char *text, void *field) {
    aclop_generator *generator = field;
    const char *colon = strchr(text, ':');
    if (!colon || scalar_until(text, colon, &generator->low) ||
        read_scalar(colon + 1, &generator->high)) {
        return "is not LO:HI, such as -1:1, with floats or 64-bit integers";
    }
    /* The library refuses other empty ranges, but takes this one to mean the default. */
    return is_zero(generator->low) && is_zero(generator->high) ? "is empty: HI is excluded" : NULL;
}

const char *read_dtype(const char *text, void *field) {
    return aclop_dtype_from_name(text, field) == ACLOP_OK
               ? NULL
               : "is not a dtype: f16, bf16, f32, f64, i8 to i64, u8 to u64 or bool";
}

const char *read_float_dtype(const char *text, void *field) {
    return read_dtype(text, field) || !aclop_dtype_is_float(*(aclop_dtype *)field)
               ? "is not a float dtype: f16, bf16, f32 or f64"
               : NULL;
}

const char *read_index_dtype(const char *text, void *field) {
    const aclop_dtype *dtype = field;
    return read_dtype(text, field) || (*dtype != ACLOP_I32 && *dtype != ACLOP_I64)
               ? "is not i32 or i64"
               : NULL;
}

const char *read_device(const char *text, void *field) {
    return aclop_device_from_name(text, field) == ACLOP_OK
               ? NULL
               : "is not ascend910, ascend910b (also 910b, a2 or a3) or ascend950";
}

static bool spells(const char *text, const char *lower_case) {
    while (*lower_case && tolower((unsigned char)*text) == *lower_case) {
        text++;
        lower_case++;
    }
    return !*text && !*lower_case;
}

const char *read_numerics(const char *text, void *field) {
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        if (spells(text, aclop_numerics_name((aclop_numerics)recipe))) {
            *(aclop_numerics *)field = (aclop_numerics)recipe;
            return NULL;
        }
    }
    return "is not reference, stepwise, fused or torch";
}

const char *read_rule(const char *text, void *field) {
    return aclop_rule_from_text(text, field) == ACLOP_OK
               ? NULL
               : "is not rounding, close, exact, torch, ascend or ulp=N with a whole N";
}

const char *read_shape(const char *text, void *field) {
    cli_shape *result = field;
    return aclop_shape_from_text(text, &result->rank, result->extents) == ACLOP_OK
               ? NULL
               : "is not a shape of up to 8 extents, such as 2x3, 7 or scalar";
}
