/* What replacing a file needs to know, and ISO C cannot ask. */
#ifndef ACLOP_PLATFORM_FILE_SYSTEM_H
#define ACLOP_PLATFORM_FILE_SYSTEM_H

#include <stdbool.h>

/* The path of an existing file with symbolic links followed, to be freed, or NULL with errno set.
 * In ISO C it is a copy of path. */
char *aclop_follow_links(const char *path);

/* Gives `to` the permissions of `from`, as far as it can. In ISO C it does nothing. */
void aclop_copy_permissions(const char *from, const char *to);

/* rename, which on Windows would refuse an existing `to`. */
bool aclop_rename_over(const char *from, const char *to);

#endif
