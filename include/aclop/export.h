/* Marks what the shared library exports. For a program that uses aclop it expands to nothing. */
#ifndef ACLOP_EXPORT_H
#define ACLOP_EXPORT_H

#if defined(ACLOP_BUILDING_SHARED) && defined(_WIN32)
#define ACLOP_API __declspec(dllexport)
#elif defined(ACLOP_BUILDING_SHARED) && defined(__GNUC__)
#define ACLOP_API __attribute__((visibility("default")))
#else
#define ACLOP_API
#endif

#endif
