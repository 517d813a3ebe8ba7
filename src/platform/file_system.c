#if !defined(ACLOP_PORTABLE) && (defined(__unix__) || defined(__APPLE__))
#undef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for realpath and fallocate */
#define HAVE_POSIX
#include <fcntl.h>
#include <sys/stat.h>
#elif !defined(ACLOP_PORTABLE) && defined(_WIN32)
#define HAVE_WINDOWS
#include <windows.h>
#endif

#include "platform/file_system.h"

#include <stdlib.h>

bool aclop_follow_links(const char *path, char **resolved) {
#ifdef HAVE_POSIX
    *resolved = realpath(path, NULL);
    return *resolved != NULL;
#else
    (void)path;
    *resolved = NULL;
    return true;
#endif
}

void aclop_copy_permissions(const char *from, const char *to) {
#ifdef HAVE_POSIX
    struct stat status;
    if (stat(from, &status) == 0) {
        (void)chmod(to, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
#else
    (void)from;
    (void)to;
#endif
}

void aclop_reserve_space(FILE *stream, int64_t bytes) {
#if defined(HAVE_POSIX) && defined(__linux__)
    (void)fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, 0, (off_t)bytes);
#else
    (void)stream;
    (void)bytes;
#endif
}

bool aclop_rename_over(const char *from, const char *to) {
#ifdef HAVE_WINDOWS
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0;
#else
    return rename(from, to) == 0;
#endif
}
