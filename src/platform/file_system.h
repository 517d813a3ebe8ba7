/* What reading and replacing files needs, and ISO C lacks. Failures set errno.
 *
 * file_system_posix.c defines these where it can, and file_system.c everywhere else. */
#ifndef ACLOP_PLATFORM_FILE_SYSTEM_H
#define ACLOP_PLATFORM_FILE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* These three reach past 2 GiB wherever the system does. */
FILE *aclop_open_to_read(const char *path);
bool aclop_seek(FILE *stream, int64_t offset);

/* The size of a file that is at its start. 0 for a device. Negative for a pipe, or a file too large
 * to seek in. */
int64_t aclop_file_size(FILE *stream);

/* stdin, without translation of line ends. */
FILE *aclop_binary_stdin(void);

bool aclop_path_exists(const char *path);

/* Finds where a save to the path goes. A pipe, a device or an open descriptor cannot be replaced,
 * and gives *stream. Anything else gives *target, to be freed: the path of a file that may be
 * written, or of none, with symbolic links followed. ISO C knows no links. With a NULL stream it
 * opens nothing, since that would disturb a pipe, and gives no target where it would have to. */
bool aclop_find_destination(const char *path, FILE **stream, char **target);

/* Whether two paths, however they are spelt, lead to one name in one folder, which need not be
 * taken. ISO C cannot tell, and says no. It fails only for lack of memory. */
bool aclop_compare_places(const char *one, const char *other, bool *same);

/* Creates a file that must not exist yet, with the owner and permissions of `target`, if there is
 * one and as far as it can. */
FILE *aclop_create_named(const char *name, const char *target);

/* The same, but the file has no name until it is given one, so that it vanishes if the process
 * dies. It is about to take `bytes`. NULL where the system or the folder cannot do that. */
FILE *aclop_create_unnamed(const char *folder, const char *target, int64_t bytes);
bool aclop_give_name(FILE *unnamed, const char *name);

/* rename, which on Windows would refuse an existing `to`. */
bool aclop_rename_over(const char *from, const char *to);

#endif
