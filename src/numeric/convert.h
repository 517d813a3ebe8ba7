/* Converting contiguous elements between dtypes, by aclop_convert's rules. */
#ifndef ACLOP_NUMERIC_CONVERT_H
#define ACLOP_NUMERIC_CONVERT_H

#include <aclop/dtype.h>

/* The arrays may have any alignment and do not overlap. Needs the default float environment. */
void aclop_convert_elements(void *to, aclop_dtype to_dtype, const void *from,
                            aclop_dtype from_dtype, int64_t count);

/* One element, in any float environment. */
void aclop_convert_one(void *to, aclop_dtype to_dtype, const void *from, aclop_dtype from_dtype);

#endif
