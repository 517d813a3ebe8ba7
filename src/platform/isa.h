/* Compiling one loop for each instruction set, and choosing among them at run time. */
#ifndef ACLOP_PLATFORM_ISA_H
#define ACLOP_PLATFORM_ISA_H

#include "platform/compiler.h"

typedef enum aclop_isa_level {
    ACLOP_ISA_BASELINE,
    ACLOP_ISA_AVX2,
    ACLOP_ISA_AVX512
} aclop_isa_level;

#if defined(__aarch64__) && ACLOP_GNU_C
#define ACLOP_BASELINE_HAS_RINT_AND_FMA 1
#else
#define ACLOP_BASELINE_HAS_RINT_AND_FMA 0
#endif

/* The best level that the CPU has and ACLOP_ISA allows. */
aclop_isa_level aclop_isa_in_use(void);

/* ACLOP_PER_ISA(table, (parameters), statement) defines an array of void functions, indexed by
 * aclop_isa_level, that each run the statement. It should call an ACLOP_INLINE function, and may
 * pass it the constant `isa`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators and attributes. */
#define ACLOP_ISA_CLONE(target, name, level, parameters, ...)                                      \
    target static void name parameters {                                                           \
        const aclop_isa_level isa = level;                                                         \
        (void)isa;                                                                                 \
        __VA_ARGS__;                                                                               \
    }

#if ACLOP_X86
#define ACLOP_TARGET_AVX2 __attribute__((target("avx2,fma,f16c")))
#define ACLOP_TARGET_AVX512                                                                        \
    __attribute__((target("avx2,fma,f16c,avx512f,avx512bw,avx512dq,avx512vl")))
#define ACLOP_PER_ISA(table, parameters, ...)                                                      \
    ACLOP_ISA_CLONE(, table##_baseline, ACLOP_ISA_BASELINE, parameters, __VA_ARGS__)               \
    ACLOP_ISA_CLONE(ACLOP_TARGET_AVX2, table##_avx2, ACLOP_ISA_AVX2, parameters, __VA_ARGS__)      \
    ACLOP_ISA_CLONE(ACLOP_TARGET_AVX512, table##_avx512, ACLOP_ISA_AVX512, parameters,             \
                    __VA_ARGS__)                                                                   \
    static void(*const table[]) parameters = {table##_baseline, table##_avx2, table##_avx512}
#else
#define ACLOP_PER_ISA(table, parameters, ...)                                                      \
    ACLOP_ISA_CLONE(, table##_baseline, ACLOP_ISA_BASELINE, parameters, __VA_ARGS__)               \
    static void(*const table[]) parameters = {table##_baseline}
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
