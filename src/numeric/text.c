#include "numeric/text.h"

#include "numeric/convert.h"
#include "numeric/dtype.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

aclop_text aclop_list_text(int count, const int64_t *values) {
    aclop_text text = {"["};
    size_t length = 1;
    for (int i = 0; i < count; i++) {
        length += (size_t)snprintf(text.chars + length, sizeof text.chars - length, "%s%" PRId64,
                                   i > 0 ? ", " : "", values[i]);
    }
    text.chars[length] = ']';
    return text;
}

aclop_text aclop_shape_text(const aclop_tensor *tensor) {
    return aclop_list_text(tensor->rank, tensor->shape);
}

static bool reads_back_as(const char *digits, aclop_dtype dtype, const void *element) {
    const double parsed = strtod(digits, NULL);
    char narrowed[sizeof(double)];
    aclop_convert_elements(narrowed, dtype, &parsed, ACLOP_F64, 1);
    return memcmp(narrowed, element, aclop_dtype_size(dtype)) == 0;
}

/* printf writes the locale's decimal point, which may be a comma or several bytes. */
static void use_full_stop(char *number) {
    char *point = number + strspn(number, "-0123456789");
    if (*point && *point != 'e') {
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
}

static void write_float(aclop_text *text, aclop_dtype dtype, const void *element) {
    double value = 0;
    aclop_convert_elements(&value, ACLOP_F64, element, dtype, 1);
    if (value != value || fabs(value) > DBL_MAX) {
        (void)snprintf(text->chars, sizeof text->chars, "%s",
                       value > 0   ? "inf"
                       : value < 0 ? "-inf"
                                   : "nan");
        return;
    }
    if (fabs(value) < 1e9 && value == trunc(value)) { /* 100, not 1e+02 */
        (void)snprintf(text->chars, sizeof text->chars, "%.0f", value);
        return;
    }
    int digits = 0;
    do {
        (void)snprintf(text->chars, sizeof text->chars, "%.*g", ++digits, value);
    } while (digits < DBL_DECIMAL_DIG && !reads_back_as(text->chars, dtype, element));
    use_full_stop(text->chars);
}

aclop_text aclop_element_text(aclop_dtype dtype, const void *element) {
    aclop_text text;
    if (aclop_is_float(dtype)) {
        /* The whole environment, since printf and strtod follow parts that arithmetic ignores. */
        fenv_t saved;
        (void)fegetenv(&saved);
        (void)fesetenv(FE_DFL_ENV);
        write_float(&text, dtype, element);
        (void)fesetenv(&saved);
    } else if (dtype == ACLOP_BOOL) {
        (void)snprintf(text.chars, sizeof text.chars, "%s",
                       aclop_load_u8(element, 0) ? "true" : "false");
    } else if (dtype == ACLOP_U64) {
        (void)snprintf(text.chars, sizeof text.chars, "%" PRIu64, aclop_load_u64(element, 0));
    } else {
        (void)snprintf(text.chars, sizeof text.chars, "%" PRId64,
                       aclop_load_integer(dtype, element, 0));
    }
    return text;
}

aclop_text aclop_scalar_text(aclop_scalar scalar) {
    return aclop_element_text(scalar.kind == ACLOP_SCALAR_INT ? ACLOP_I64 : ACLOP_F64, &scalar.as);
}
