#include "platform/isa.h"

#include <aclop/version.h>

#include <stdlib.h>

static const char *const isa_names[] = {"baseline", "avx2", "avx512"};

#if ACLOP_X86
#include "base/ascii.h"

#include <cpuid.h>
#include <stdatomic.h>

/* The compiler's query also checks that the OS saves the wide registers. Clang's lacks F16C. */
static aclop_isa_level best_supported(void) {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_F16C)) {
        return ACLOP_ISA_BASELINE;
    }
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl")) {
        return ACLOP_ISA_AVX2;
    }
    return ACLOP_ISA_AVX512;
}

static aclop_isa_level best_allowed(void) {
    const aclop_isa_level best = best_supported();
    const char *cap = getenv("ACLOP_ISA");
    for (aclop_isa_level level = ACLOP_ISA_BASELINE; cap && level < best; level++) {
        if (aclop_same_word(cap, isa_names[level])) {
            return level;
        }
    }
    return best;
}

aclop_isa_level aclop_isa_in_use(void) {
    static atomic_int chosen = -1; /* threads that race here store the same value */
    int level = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (level < 0) {
        level = (int)best_allowed();
        atomic_store_explicit(&chosen, level, memory_order_relaxed);
    }
    return (aclop_isa_level)level;
}
#else
aclop_isa_level aclop_isa_in_use(void) {
    return ACLOP_ISA_BASELINE;
}
#endif

const char *aclop_isa(void) {
    return isa_names[aclop_isa_in_use()];
}
