/* Values as text for messages and printing, the same in every locale.
 *
 * Each function returns a struct, so that aclop_list_text(...).chars can be a printf argument. */
#ifndef ACLOP_NUMERIC_TEXT_H
#define ACLOP_NUMERIC_TEXT_H

#include "base/ascii.h"

#include <aclop/scalar.h>
#include <aclop/tensor.h>

typedef struct aclop_text {
    char chars[ACLOP_MAX_RANK * 22 + 3]; /* room for the longest list */
} aclop_text;

/* A shape or coordinate, such as "[41, 277]". */
aclop_text aclop_list_text(int count, const int64_t *values);
aclop_text aclop_shape_text(const aclop_tensor *tensor);

/* Floats get the fewest digits that identify them in their dtype, or "nan", "inf" or "-inf". */
aclop_text aclop_element_text(aclop_dtype dtype, const void *element);
aclop_text aclop_scalar_text(aclop_scalar scalar);

#endif
