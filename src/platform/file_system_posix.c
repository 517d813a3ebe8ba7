#include "platform/posix.h"

#include "platform/file_system.h"

#if ACLOP_POSIX

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LONGEST_LINK = 4096, WORTH_RESERVING = 1 << 20 };

FILE *aclop_open_to_read(const char *path) {
    return fopen(path, "rb");
}

bool aclop_seek(FILE *stream, int64_t offset) {
    return fseeko(stream, offset, SEEK_SET) == 0;
}

int64_t aclop_file_size(FILE *stream) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0 || ftello(stream) != 0) {
        return -1;
    }
    return S_ISREG(status.st_mode) ? status.st_size : 0;
}

FILE *aclop_binary_stdin(void) {
    return stdin;
}

bool aclop_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* Such a path stands for a file that is already open, and that its holder reads by descriptor. */
static bool is_descriptor(const char *path) {
    return strstr(path, "/dev/fd/") == path ||
           (strstr(path, "/proc/") == path && strstr(path, "/fd/"));
}

/* The first `kept` bytes of path and then `rest`, to be freed. */
static char *joined(const char *path, size_t kept, const char *rest, size_t rest_length) {
    char *result = calloc(kept + rest_length + 1, 1);
    if (result) {
        memcpy(result, path, kept);
        memcpy(result + kept, rest, rest_length);
    }
    return result;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static char *follow_links(const char *start) {
    char *path = joined(start, strlen(start), "", 0);
    for (int links = 0; path && links < MOST_LINKS && !is_descriptor(path); links++) {
        char link[LONGEST_LINK];
        const ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0) {
            break;
        }
        const char *slash = link[0] == '/' ? NULL : strrchr(path, '/');
        char *next = joined(path, slash ? (size_t)(slash + 1 - path) : 0, link, (size_t)length);
        free(path);
        path = next;
    }
    errno = path ? 0 : ENOMEM;
    return path;
}

bool aclop_find_destination(const char *path, FILE **stream, char **target) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) {
        return false;
    }
    *target = follow_links(path);
    if (*target && exists && (!S_ISREG(status.st_mode) || is_descriptor(*target))) {
        free(*target);
        *target = NULL;
        if (!stream) {
            errno = EISDIR;
            return !S_ISDIR(status.st_mode);
        }
        *stream = fopen(path, "ab");
        return *stream != NULL;
    }
    return *target != NULL;
}

/* The last part of the path, or NULL if its folder does not exist. */
static const char *name_in_folder(char *path, struct stat *folder) {
    char *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path;
    const char first = *name;
    *name = '\0';
    const bool found = stat(slash ? path : ".", folder) == 0;
    *name = first;
    return found ? name : NULL;
}

bool aclop_compare_places(const char *one, const char *other, bool *same) {
    char *paths[] = {follow_links(one), follow_links(other)};
    const bool known = paths[0] && paths[1];
    if (known) {
        struct stat folders[2];
        const char *names[] = {name_in_folder(paths[0], &folders[0]),
                               name_in_folder(paths[1], &folders[1])};
        *same = names[0] && names[1] && strcmp(names[0], names[1]) == 0 &&
                folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino;
    }
    free(paths[0]);
    free(paths[1]);
    return known;
}

/* A file that replaces another is private until it has the other's permissions. */
static FILE *create(const char *path, int flags, const char *target) {
    struct stat old;
    const bool replaces = stat(target, &old) == 0;
    const int descriptor = open(path, flags | O_WRONLY | O_CLOEXEC, replaces ? 0600 : 0666);
    if (descriptor < 0) {
        return NULL;
    }
    if (replaces) {
        const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        /* Another group gets only what everybody had. */
        (void)fchmod(descriptor, old.st_mode & (same_group ? 0777 : 0707 | (old.st_mode & 7) << 3));
    }
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        (void)close(descriptor);
        if (flags & O_CREAT) {
            (void)unlink(path);
        }
        errno = ENOMEM;
    }
    return stream;
}

FILE *aclop_create_named(const char *name, const char *target) {
    return create(name, O_CREAT | O_EXCL, target);
}

FILE *aclop_create_unnamed(const char *folder, const char *target, int64_t bytes) {
#ifdef O_TMPFILE
    FILE *stream = aclop_path_exists("/proc/self/fd") ? create(folder, O_TMPFILE, target) : NULL;
    /* Without reserved space, ext4 writes a file out to the disk when it is renamed over another,
     * which takes four times as long. A named file would keep that space after a kill. */
    if (stream && bytes >= WORTH_RESERVING) {
        (void)fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, 0, bytes);
    }
    return stream;
#else
    (void)folder, (void)target, (void)bytes;
    return NULL;
#endif
}

bool aclop_give_name(FILE *unnamed, const char *name) {
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(unnamed));
    return linkat(AT_FDCWD, path, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

bool aclop_rename_over(const char *from, const char *to) {
    return rename(from, to) == 0;
}

#endif
