/* What replacing a file needs, and ISO C lacks. */
#ifndef ACLOP_PLATFORM_FILE_SYSTEM_H
#define ACLOP_PLATFORM_FILE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Gives the path of an existing file with symbolic links followed, to be freed, or fails with
 * errno set. ISO C knows no links, and gives NULL. */
bool aclop_follow_links(const char *path, char **resolved);

/* Gives `to` the permissions of `from`, as far as it can. In ISO C it does nothing. */
void aclop_copy_permissions(const char *from, const char *to);

/* A hint that this much is about to be written. Without it ext4 writes a file out to the disk
 * when it is renamed over another, which takes four times as long. In ISO C it does nothing. */
void aclop_reserve_space(FILE *stream, int64_t bytes);

/* rename, which on Windows would refuse an existing `to`. */
bool aclop_rename_over(const char *from, const char *to);

#endif
