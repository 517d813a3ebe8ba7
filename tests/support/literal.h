/* Tensors and scalars written as text, for tables of examples and for the golden files. */
#ifndef TESTS_LITERAL_H
#define TESTS_LITERAL_H

#include <aclop/scalar.h>

#include "support/scene.h"

/* A row-major tensor from a dtype and nested brackets, as in "f16 [[1, -0], [inf, 0x1p-24]]" or
 * "i32 7". An element such as #3c00 gives its bits in hexadecimal. */
aclop_tensor parse_tensor(scene *memory, const char *text);

/* "2" is an integer and "2.0" a float. */
aclop_scalar parse_scalar(const char *text);

#endif
