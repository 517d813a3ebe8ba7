/* Hints to the compiler. None changes a result, and in ISO C each is empty. */
#ifndef ACLOP_PLATFORM_COMPILER_H
#define ACLOP_PLATFORM_COMPILER_H

#include <float.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "aclop's results depend on IEEE arithmetic: compile it without -ffast-math and its parts"
#endif
/* No macro shows whether GCC will fuse a * b + c, which outside ISO mode it does by default. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && !defined(__STRICT_ANSI__) && !defined(ACLOP_CONTRACTION_IS_OFF)
#error "aclop's results depend on unfused arithmetic: compile it with -std=c11 -ffp-contract=off"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "aclop's results depend on float being evaluated as float: use -msse2 -mfpmath=sse"
#endif

#if defined(__GNUC__) && !defined(ACLOP_PORTABLE)
#define ACLOP_GNU_C 1
/* For code that must take on its caller's instruction set and constant arguments. */
#define ACLOP_INLINE static inline __attribute__((always_inline))
/* For a rare path, whose stack frame its caller should not pay for. */
#define ACLOP_OUT_OF_LINE __attribute__((noinline))
#define ACLOP_PRINTF(format_at, first_at) __attribute__((format(__printf__, format_at, first_at)))
#else
#define ACLOP_GNU_C 0
#define ACLOP_OUT_OF_LINE
#define ACLOP_INLINE static inline
#define ACLOP_PRINTF(format_at, first_at)
#endif

#if ACLOP_GNU_C && defined(__x86_64__)
#define ACLOP_X86 1
#else
#define ACLOP_X86 0
#endif

#if ACLOP_GNU_C && defined(__AARCH64EL__) && defined(__ARM_NEON)
#define ACLOP_NEON 1
#else
#define ACLOP_NEON 0
#endif

/* Before a loop whose iterations do not feed one another, even when it runs in place. */
#if ACLOP_GNU_C && defined(__clang__)
#define ACLOP_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed" /* a loop that stays scalar is still right */
#elif ACLOP_GNU_C
#define ACLOP_INDEPENDENT _Pragma("GCC ivdep")
#else
#define ACLOP_INDEPENDENT
#endif

/* Before a short fixed-length loop, which Clang would unroll until it no longer vectorises. */
#if ACLOP_GNU_C && defined(__clang__)
#define ACLOP_VECTORISE _Pragma("clang loop vectorize(enable) interleave_count(2) unroll(disable)")
#else
#define ACLOP_VECTORISE
#endif

/* Before a short scalar loop, to spend less of its time on counting. */
#if ACLOP_GNU_C && (defined(__clang__) || __GNUC__ >= 8)
#define ACLOP_UNROLL _Pragma("GCC unroll 8")
#else
#define ACLOP_UNROLL
#endif

#endif
