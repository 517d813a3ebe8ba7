/* Linked into each test that runs once for each instruction set. If ACLOP_ISA names one that the
 * CPU lacks, the test would only repeat a lower one, so it ends as skipped before main. */
#if defined(__GNUC__) && defined(__x86_64__)
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void skip_missing_isa(void) {
    enum { SKIPPED = 77 };
    const char *wanted = getenv("ACLOP_ISA");
    __builtin_cpu_init();
    if (wanted && ((strcmp(wanted, "avx2") == 0 && !__builtin_cpu_supports("avx2")) ||
                   (strcmp(wanted, "avx512") == 0 && !__builtin_cpu_supports("avx512bw")))) {
        exit(SKIPPED);
    }
}
#else
typedef int only_x86_has_several; /* ISO C forbids an empty file */
#endif
