/* The file system in ISO C, with Windows' own calls where its C library falls short. */
#include "platform/posix.h"

#include "platform/file_system.h"

#if !ACLOP_POSIX

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32) && !defined(ACLOP_PORTABLE)
#define HAVE_WINDOWS
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#endif

enum { SOME_OFFSET = 1 << 20 };

FILE *aclop_open_to_read(const char *path) {
    return fopen(path, "rb");
}

bool aclop_seek(FILE *stream, int64_t offset) {
#ifdef HAVE_WINDOWS
    return _fseeki64(stream, offset, SEEK_SET) == 0;
#else
    return offset == (long)offset && fseek(stream, (long)offset, SEEK_SET) == 0;
#endif
}

int64_t aclop_file_size(FILE *stream) {
#ifdef HAVE_WINDOWS
    const bool regular = GetFileType((HANDLE)_get_osfhandle(_fileno(stream))) == FILE_TYPE_DISK;
    return regular && _ftelli64(stream) == 0 ? _filelengthi64(_fileno(stream)) : -1;
#else
    if (ftell(stream) != 0 || fseek(stream, 0, SEEK_END) != 0) {
        return -1;
    }
    /* A size that overflows long may wrap silently, so make sure that nothing lies beyond it. */
    const long size = ftell(stream);
    const bool ends_there = aclop_seek(stream, size) && getc(stream) == EOF && !ferror(stream);
    rewind(stream);
    return ends_there || size == 0 ? size : -1;
#endif
}

FILE *aclop_binary_stdin(void) {
#ifdef HAVE_WINDOWS
    (void)_setmode(_fileno(stdin), _O_BINARY);
#endif
    return stdin;
}

bool aclop_path_exists(const char *path) {
#ifdef HAVE_WINDOWS
    return _access(path, 0) == 0;
#else
    /* Opening the path to find out would disturb a pipe. Renaming it to itself changes nothing, and
     * only where that is forbidden does opening have to tell. */
    if (rename(path, path) == 0) {
        return true;
    }
    FILE *stream = fopen(path, "rb");
    return stream ? fclose(stream) == 0 : errno == EACCES;
#endif
}

/* A pipe cannot seek, and a device such as /dev/null stays at 0. /dev/stdout may lead to a file,
 * but a rename would land on the link. */
static bool is_replaceable(const char *path, FILE *stream) {
    return strstr(path, "/dev/std") != path && strstr(path, "/dev/fd/") != path &&
           aclop_seek(stream, SOME_OFFSET) && ftell(stream) == SOME_OFFSET;
}

bool aclop_find_destination(const char *path, FILE **stream, char **target) {
    if (aclop_path_exists(path)) {
        if (!stream) {
            return true;
        }
        FILE *opened = fopen(path, "ab");
        if (!opened || !is_replaceable(path, opened)) {
            *stream = opened;
            return opened != NULL;
        }
        (void)fclose(opened);
    }
    const size_t size = strlen(path) + 1;
    *target = malloc(size);
    errno = *target ? 0 : ENOMEM;
    return *target && memcpy(*target, path, size);
}

bool aclop_compare_places(const char *one, const char *other, bool *same) {
    (void)one, (void)other;
    *same = false;
    return true;
}

FILE *aclop_create_named(const char *name, const char *target) {
    (void)target;
#ifdef HAVE_WINDOWS /* whose older C library ignores "x" */
    const int descriptor =
        _open(name, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
#else
    return fopen(name, "wbx");
#endif
}

FILE *aclop_create_unnamed(const char *folder, const char *target, int64_t bytes) {
    (void)folder, (void)target, (void)bytes;
    return NULL;
}

bool aclop_give_name(FILE *unnamed, const char *name) {
    (void)unnamed, (void)name;
    return false;
}

bool aclop_rename_over(const char *from, const char *to) {
#ifdef HAVE_WINDOWS
    errno = EACCES; /* the usual cause: another program has the file open */
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0;
#else
    return rename(from, to) == 0;
#endif
}

#endif
