/* Says whether POSIX may be used, and reveals it. Include it before any other header. */
#ifndef ACLOP_PLATFORM_POSIX_H
#define ACLOP_PLATFORM_POSIX_H

#if !defined(ACLOP_PORTABLE) && (defined(__unix__) || defined(__APPLE__))
#define ACLOP_POSIX 1
#undef _GNU_SOURCE
#undef _FILE_OFFSET_BITS
#define _GNU_SOURCE          /* NOLINT(bugprone-reserved-identifier) */
#define _FILE_OFFSET_BITS 64 /* NOLINT(bugprone-reserved-identifier) */
#else
#define ACLOP_POSIX 0
#endif

#endif
