/* The loop that turns a formula on one element into a kernel.
 *
 * It widens a block of each input, applies the formula, and narrows and stores the results. Every
 * size is a constant, so the compiler vectorises the formula and keeps the block in registers. */
#ifndef ACLOP_ITERATE_BLOCK_H
#define ACLOP_ITERATE_BLOCK_H

#include "iterate/kernel.h"
#include "numeric/arithmetic.h"
#include "platform/f16_group.h"
#include "platform/nan.h"
#include "platform/store_line.h"

/* The arguments are the inputs, the scalar and the result of the step before. */
typedef float aclop_formula_f32(float s, float a, float b, float v, float t, aclop_dtype dtype,
                                aclop_isa_level isa);
typedef double aclop_formula_f64(double s, double a, double b, double v, double t,
                                 aclop_dtype dtype, aclop_isa_level isa);
typedef uint64_t aclop_formula_integer(uint64_t s, uint64_t a, uint64_t b, uint64_t v, uint64_t t,
                                       aclop_dtype dtype, aclop_isa_level isa);

/* Everything that is a constant in one kernel. Only the formula for dtype need be set. */
typedef struct aclop_loop {
    aclop_isa_level isa;
    aclop_dtype dtype;
    int arity;
    aclop_formula_f32 *f32;
    aclop_formula_f32 *second_step, *third_step; /* of a stepwise formula for f16 or bf16 */
    aclop_formula_f64 *f64;
    aclop_formula_integer *integer;
} aclop_loop;

/* How many elements go at a time. A whole block of 8-byte ones spans so many cache lines that its
 * loads, in the compiler's order, no longer look like a sequence to the CPU's prefetcher. NEON
 * cannot multiply i64, which therefore goes a line at a time in the general registers. The
 * baseline's registers do not hold 64 floats. */
ACLOP_INLINE int aclop_block_length(aclop_loop loop) {
    switch (aclop_size_of(loop.dtype)) {
    case 8: return loop.dtype == ACLOP_I64 && ACLOP_NEON ? ACLOP_LINE / 8 : ACLOP_BLOCK / 2;
    case 4: return loop.isa == ACLOP_ISA_BASELINE ? ACLOP_BLOCK / 2 : ACLOP_BLOCK;
    default: return ACLOP_BLOCK;
    }
}

/* bf16 is split into even and odd elements, which takes no shuffles; narrowing rejoins them. */
ACLOP_INLINE void aclop_widen_block(aclop_loop loop, float *wide, const char *halves) {
    if (loop.dtype == ACLOP_F16) {
        for (int64_t i = 0; i < ACLOP_BLOCK; i += ACLOP_F16_GROUP) {
            aclop_widen_f16_group(loop.isa, wide + i, halves + 2 * i);
        }
        return;
    }
    ACLOP_VECTORISE
    for (int i = 0; i < ACLOP_BLOCK / 2; i++) {
        const uint32_t pair = aclop_load_u32(halves, i);
        wide[i] = aclop_f32_of_bits(pair << 16);
        wide[ACLOP_BLOCK / 2 + i] = aclop_f32_of_bits(pair & 0xFFFF0000);
    }
}

ACLOP_INLINE void aclop_narrow_block(aclop_loop loop, char *halves, const float *wide) {
    if (loop.dtype == ACLOP_F16) {
        for (int64_t i = 0; i < ACLOP_BLOCK; i += ACLOP_F16_GROUP) {
            aclop_narrow_f16_group(loop.isa, halves + 2 * i, wide + i);
        }
        return;
    }
    ACLOP_VECTORISE
    for (int i = 0; i < ACLOP_BLOCK / 2; i++) {
        const uint32_t low = aclop_round_bits_to_bf16(wide[i]);
        const uint32_t high = aclop_round_bits_to_bf16(wide[ACLOP_BLOCK / 2 + i]);
        aclop_store_u32(halves, i, (low >> 16) | (high & 0xFFFF0000));
    }
}

/* Rounds one step of a stepwise formula. */
ACLOP_INLINE void aclop_round_block(aclop_loop loop, float *wide, bool saturate) {
    if (saturate) {
        for (int i = 0; i < ACLOP_BLOCK; i++) {
            wide[i] = aclop_saturate_f32(wide[i], (float)aclop_largest_float(loop.dtype));
        }
    }
    for (int i = 0; loop.dtype == ACLOP_F16 && i < ACLOP_BLOCK; i += ACLOP_F16_GROUP) {
        aclop_round_f16_group(loop.isa, wide + i);
    }
    for (int i = 0; loop.dtype == ACLOP_BF16 && i < ACLOP_BLOCK; i++) {
        wide[i] = aclop_round_to_f32(ACLOP_BF16, wide[i]);
    }
}

/* NaNs are replaced in a loop of their own. In the formula's, GCC tangles the two sets of tests. */
ACLOP_INLINE void aclop_replace_nans(aclop_loop loop, void *floats) {
    const int length = aclop_block_length(loop);
    if (!aclop_try_to_replace_nans(loop.isa, floats, length)) {
        for (int i = 0; i < length; i++) {
            aclop_store_f32(floats, i, aclop_canonical_f32(aclop_load_f32(floats, i)));
        }
    }
}

/* Narrows a block of results, with its NaNs made canonical, or else saturated. */
ACLOP_INLINE void aclop_finish_halves(aclop_loop loop, char *out, float *wide, bool saturate) {
    bool has_nan = false;
    if (!aclop_try_to_find_nan(loop.isa, wide, ACLOP_BLOCK, &has_nan)) {
        aclop_replace_nans(loop, wide);
    }
    aclop_narrow_block(loop, out, wide);
    if (has_nan || saturate) {
        ACLOP_VECTORISE
        for (int i = 0; i < ACLOP_BLOCK; i++) {
            aclop_store_u16(out, i,
                            aclop_settle_half(loop.dtype, aclop_load_u16(out, i), saturate));
        }
    }
}

ACLOP_INLINE void aclop_apply_f32(aclop_loop loop, aclop_formula_f32 *formula, void *out,
                                  const void *s, const void *a, const void *b, float v,
                                  const void *t) {
    for (int i = 0; i < aclop_block_length(loop); i++) {
        aclop_store_f32(out, i,
                        formula(aclop_load_f32(s, i), aclop_load_f32(a, i), aclop_load_f32(b, i), v,
                                aclop_load_f32(t, i), loop.dtype, loop.isa));
    }
}

ACLOP_INLINE void aclop_apply_f64(aclop_loop loop, char *out, const char *s, const char *a,
                                  const char *b, double v) {
    const int length = aclop_block_length(loop);
    for (int i = 0; i < length; i++) {
        aclop_store_f64(out, i,
                        loop.f64(aclop_load_f64(s, i), aclop_load_f64(a, i), aclop_load_f64(b, i),
                                 v, 0, loop.dtype, loop.isa));
    }
    for (int i = 0; i < length; i++) {
        aclop_store_f64(out, i, aclop_canonical_f64(aclop_load_f64(out, i)));
    }
}

ACLOP_INLINE void aclop_apply_integer(aclop_loop loop, char *out, const char *s, const char *a,
                                      const char *b, uint64_t v) {
    const aclop_dtype dtype = loop.dtype;
    for (int i = 0; i < aclop_block_length(loop); i++) {
        const uint64_t result = loop.integer(
            (uint64_t)aclop_load_integer(dtype, s, i), (uint64_t)aclop_load_integer(dtype, a, i),
            (uint64_t)aclop_load_integer(dtype, b, i), v, 0, dtype, loop.isa);
        aclop_store_integer(dtype, out, i, result);
    }
}

ACLOP_INLINE void aclop_apply_half(aclop_loop loop, char *out, const char *s, const char *a,
                                   const char *b, float v, bool saturate) {
    _Alignas(ACLOP_LINE) float wide_s[ACLOP_BLOCK];
    _Alignas(ACLOP_LINE) float wide_a[ACLOP_BLOCK];
    _Alignas(ACLOP_LINE) float wide_b[ACLOP_BLOCK];
    _Alignas(ACLOP_LINE) float t[ACLOP_BLOCK];
    const float *second = loop.arity > 1 ? wide_a : wide_s;
    const float *third = loop.arity > 2 ? wide_b : wide_s;
    aclop_widen_block(loop, wide_s, s);
    if (loop.arity > 1) {
        aclop_widen_block(loop, wide_a, a);
    }
    if (loop.arity > 2) {
        aclop_widen_block(loop, wide_b, b);
    }
    aclop_apply_f32(loop, loop.f32, t, wide_s, second, third, v, wide_s);
    if (loop.second_step) {
        aclop_round_block(loop, t, saturate);
        aclop_apply_f32(loop, loop.second_step, t, wide_s, second, third, v, t);
    }
    if (loop.third_step) {
        aclop_round_block(loop, t, saturate);
        aclop_apply_f32(loop, loop.third_step, t, wide_s, second, third, v, t);
    }
    aclop_finish_halves(loop, out, t, saturate);
}

ACLOP_INLINE void aclop_apply(aclop_loop loop, char *out, const char *s, const char *a,
                              const char *b, aclop_constant v) {
    /* A test between steps would push the block out of the registers, so they are compiled twice.
     */
    const bool test_first = loop.second_step && aclop_converts_f16(loop.isa);
    if (test_first && v.saturate) {
        aclop_apply_half(loop, out, s, a, b, v.f32, true);
    } else if (loop.dtype == ACLOP_F16 || loop.dtype == ACLOP_BF16) {
        aclop_apply_half(loop, out, s, a, b, v.f32, !test_first && v.saturate);
    } else if (loop.dtype == ACLOP_F32) {
        aclop_apply_f32(loop, loop.f32, out, s, a, b, v.f32, s);
        aclop_replace_nans(loop, out);
    } else if (loop.dtype == ACLOP_F64) {
        aclop_apply_f64(loop, out, s, a, b, v.f64);
    } else {
        aclop_apply_integer(loop, out, s, a, b, v.integer);
    }
}

/* The run comes by value, so that the compiler knows that no store changes it. */
ACLOP_INLINE void aclop_run_blocks(aclop_loop loop, aclop_run run) {
    const int64_t size = aclop_size_of(loop.dtype);
    const int64_t block_bytes = aclop_block_length(loop) * size;
    const int64_t moves[] = {run.still[0] - 1, run.still[1] - 1, run.still[2] - 1}; /* masks */
    const char **in = run.inputs;
    bool stream = run.stream && (uintptr_t)run.out % ACLOP_LINE == 0;
    int64_t step = block_bytes;
    for (int64_t left = run.count * size - block_bytes;; left -= step) {
        _Alignas(ACLOP_LINE) char results[ACLOP_BLOCK * sizeof(float)];
        aclop_apply(loop, results, in[0], in[loop.arity > 1], in[loop.arity > 2 ? 2 : 0],
                    run.constant);
        for (int64_t line = 0; line < block_bytes; line += ACLOP_LINE) {
            aclop_store_line(loop.isa, run.out + line, results + line, stream);
        }
        if (left < block_bytes) {
            if (left == 0) {
                return;
            }
            step = left;
            stream = false;
        }
        run.out += step;
        for (int i = 0; i < loop.arity; i++) {
            in[i] += step & moves[i];
        }
    }
}

#endif
