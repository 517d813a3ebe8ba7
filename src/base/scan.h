/* Taking text apart from left to right, the same in every locale. Each function moves *at past
 * what it took, and leaves it at the trouble when it fails. */
#ifndef ACLOP_BASE_SCAN_H
#define ACLOP_BASE_SCAN_H

#include <aclop/tensor.h>

void aclop_skip_spaces(const char **at);

/* Takes the word if it comes next, after any spaces. */
bool aclop_take(const char **at, const char *word);

/* Takes decimal digits that fit. A leading zero is refused: Python 2 reads it as octal. */
bool aclop_take_count(const char **at, uint64_t *count);

/* Takes "(2, 3)", "(2,)", "()", "(2L, 3L)", the same in square brackets, "2x3" or "2,3". */
aclop_status aclop_take_shape(const char **at, int *rank, int64_t shape[ACLOP_MAX_RANK]);

#endif
