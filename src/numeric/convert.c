/* A conversion is a short chain of steps through i32, i64, f32 and f64. It rounds to nearest in
 * one step at most; an earlier step that must drop bits rounds to odd, which keeps enough of a
 * trace for the last rounding to come out as if it were the only one. */
#include "numeric/convert.h"

#include "base/integers.h"
#include "numeric/arithmetic.h"
#include "platform/f16_group.h"
#include "platform/float_env.h"
#include "platform/memory.h"

enum { TILE_BYTES = 2048 };

/* Clears the lowest `count` bits, and sets the next one if any of them was set. */
ACLOP_INLINE uint64_t round_to_odd(uint64_t bits, int count) {
    const uint64_t dropped = (UINT64_C(1) << count) - 1;
    return (bits | ((bits & dropped) + dropped)) & ~dropped;
}

/* Keeps 13 bits, two more than f16 has. A float holds those exactly, down to sizes that every
 * 16-bit float rounds to zero. */
ACLOP_INLINE float to_odd_f32(double x) {
    return (float)aclop_f64_of_bits(round_to_odd(aclop_f64_bits(x), DBL_MANT_DIG - 13));
}

/* Keeps as many bits of a 64-bit integer as a double holds. */
ACLOP_INLINE uint64_t to_odd_bits(uint64_t bits, uint64_t magnitude) {
    return magnitude >> DBL_MANT_DIG ? round_to_odd(bits, 64 - DBL_MANT_DIG) : bits;
}

typedef struct bounds {
    double lowest, highest;
} bounds;

ACLOP_INLINE double clamp(double x, bounds range) {
    const double number = x == x ? x : 0;
    const double raised = number > range.lowest ? number : range.lowest;
    return raised < range.highest ? raised : range.highest;
}

typedef void step_function(void *to, const void *from, int64_t count, bounds range);

/* Defines a step that stores `expression` of each element x. */
#define STEP(name, from_type, to_type, From, expression)                                           \
    ACLOP_INLINE void name##_loop(void *restrict to, const void *restrict from, int64_t count,     \
                                  bounds range) {                                                  \
        (void)range;                                                                               \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const From x = aclop_load_##from_type(from, i);                                        \
            aclop_store_##to_type(to, i, expression);                                              \
        }                                                                                          \
    }                                                                                              \
    ACLOP_PER_ISA(name, (void *to, const void *from, int64_t count, bounds range),                 \
                  name##_loop(to, from, count, range))

STEP(bool_to_i32, u8, i32, uint8_t, x != 0);
STEP(u8_to_i32, u8, i32, uint8_t, x);
STEP(i8_to_i32, i8, i32, int8_t, x);
STEP(u16_to_i32, u16, i32, uint16_t, x);
STEP(i16_to_i32, i16, i32, int16_t, x);
STEP(u32_to_i64, u32, i64, uint32_t, x);
STEP(i32_to_bool, i32, u8, int32_t, x != 0);
STEP(i32_to_8_bits, i32, u8, int32_t, (uint8_t)x);
STEP(i32_to_16_bits, i32, u16, int32_t, (uint16_t)x);
STEP(i32_to_i64, i32, i64, int32_t, x);
STEP(i32_to_f32, i32, f32, int32_t, (float)x);
STEP(i32_to_f64, i32, f64, int32_t, x);
STEP(i64_to_bool, i64, u8, int64_t, x != 0);
STEP(i64_to_32_bits, i64, u32, int64_t, (uint32_t)x);
STEP(i64_to_f64, i64, f64, int64_t, (double)x);
STEP(u64_to_f64, u64, f64, uint64_t, (double)x);
STEP(i64_to_odd_f64, i64, f64, int64_t,
     (double)(int64_t)to_odd_bits((uint64_t)x, aclop_magnitude(x)));
STEP(u64_to_odd_f64, u64, f64, uint64_t, (double)to_odd_bits(x, x));
STEP(bf16_to_f32, u16, f32, uint16_t, aclop_canonical_f32(aclop_widen_bf16(x)));
STEP(f32_to_bf16, f32, u16, float, aclop_narrow_bf16(aclop_canonical_f32(x)));
STEP(f32_to_f64, f32, f64, float, aclop_canonical_f64(x));
STEP(f64_to_f32, f64, f32, double, aclop_canonical_f32((float)x));
STEP(f64_to_odd_f32, f64, f32, double, to_odd_f32(x));
STEP(f64_to_bool, f64, u8, double, x != 0);
STEP(f64_to_i32, f64, i32, double, (int32_t)clamp(x, range));
STEP(f64_to_i64, f64, i64, double,
     clamp(x, range) >= 0x1p63 ? INT64_MAX : (int64_t)clamp(x, range));
STEP(f64_to_u64, f64, u64, double,
     clamp(x, range) >= 0x1p64 ? UINT64_MAX : (uint64_t)clamp(x, range));

ACLOP_INLINE void widen_f16(aclop_isa_level isa, char *to, const char *from, int64_t count) {
    int64_t done = 0;
    for (; done + ACLOP_F16_GROUP <= count; done += ACLOP_F16_GROUP) {
        float group[ACLOP_F16_GROUP];
        aclop_widen_f16_group(isa, group, from + 2 * done);
        ACLOP_VECTORISE
        for (int i = 0; i < ACLOP_F16_GROUP; i++) {
            aclop_store_f32(to, done + i, aclop_canonical_f32(group[i]));
        }
    }
    for (; done < count; done++) {
        aclop_store_f32(to, done, aclop_canonical_f32(aclop_widen_f16(aclop_load_u16(from, done))));
    }
}

ACLOP_INLINE void narrow_f16(aclop_isa_level isa, char *to, const char *from, int64_t count) {
    int64_t done = 0;
    for (; done + ACLOP_F16_GROUP <= count; done += ACLOP_F16_GROUP) {
        float group[ACLOP_F16_GROUP];
        for (int i = 0; i < ACLOP_F16_GROUP; i++) {
            group[i] = aclop_canonical_f32(aclop_load_f32(from, done + i));
        }
        aclop_narrow_f16_group(isa, to + 2 * done, group);
    }
    for (; done < count; done++) {
        aclop_store_u16(to, done,
                        aclop_narrow_f16(aclop_canonical_f32(aclop_load_f32(from, done))));
    }
}

ACLOP_PER_ISA(f16_to_f32, (void *to, const void *from, int64_t count, bounds range), (void)range,
              widen_f16(isa, to, from, count));
ACLOP_PER_ISA(f32_to_f16, (void *to, const void *from, int64_t count, bounds range), (void)range,
              narrow_f16(isa, to, from, count));

typedef struct step {
    step_function *const *per_isa;
    aclop_dtype gives;
} step;

static step step_from_i32(aclop_dtype goal) {
    switch (goal) {
    case ACLOP_BOOL: return (step){i32_to_bool, goal};
    case ACLOP_U8:
    case ACLOP_I8: return (step){i32_to_8_bits, goal};
    case ACLOP_U16:
    case ACLOP_I16: return (step){i32_to_16_bits, goal};
    case ACLOP_F32: return (step){i32_to_f32, goal};
    default: return aclop_is_float(goal) ? (step){i32_to_f64, ACLOP_F64} : (step){i32_to_i64, goal};
    }
}

static step step_from_64_bits(bool is_signed, aclop_dtype goal) {
    if (goal == ACLOP_F64) {
        return (step){is_signed ? i64_to_f64 : u64_to_f64, goal};
    }
    if (aclop_is_float(goal)) {
        return (step){is_signed ? i64_to_odd_f64 : u64_to_odd_f64, ACLOP_F64};
    }
    return goal == ACLOP_BOOL ? (step){i64_to_bool, goal} : (step){i64_to_32_bits, ACLOP_I32};
}

static step step_from_f32(aclop_dtype goal) {
    switch (goal) {
    case ACLOP_F16: return (step){f32_to_f16, goal};
    case ACLOP_BF16: return (step){f32_to_bf16, goal};
    default: return (step){f32_to_f64, ACLOP_F64};
    }
}

static step step_from_f64(aclop_dtype goal) {
    switch (goal) {
    case ACLOP_BOOL: return (step){f64_to_bool, goal};
    case ACLOP_U32:
    case ACLOP_I64: return (step){f64_to_i64, ACLOP_I64};
    case ACLOP_U64: return (step){f64_to_u64, goal};
    case ACLOP_F16:
    case ACLOP_BF16: return (step){f64_to_odd_f32, ACLOP_F32};
    case ACLOP_F32: return (step){f64_to_f32, goal};
    default: return (step){f64_to_i32, ACLOP_I32};
    }
}

static step next_step(aclop_dtype from, aclop_dtype goal) {
    switch (from) {
    case ACLOP_BOOL: return (step){bool_to_i32, ACLOP_I32};
    case ACLOP_U8: return (step){u8_to_i32, ACLOP_I32};
    case ACLOP_I8: return (step){i8_to_i32, ACLOP_I32};
    case ACLOP_U16: return (step){u16_to_i32, ACLOP_I32};
    case ACLOP_I16: return (step){i16_to_i32, ACLOP_I32};
    case ACLOP_U32: return (step){u32_to_i64, ACLOP_I64};
    case ACLOP_I32: return step_from_i32(goal);
    case ACLOP_U64:
    case ACLOP_I64: return step_from_64_bits(from == ACLOP_I64, goal);
    case ACLOP_F16: return (step){f16_to_f32, ACLOP_F32};
    case ACLOP_BF16: return (step){bf16_to_f32, ACLOP_F32};
    case ACLOP_F32: return step_from_f32(goal);
    default: return step_from_f64(goal);
    }
}

static bool is_integer(aclop_dtype dtype) {
    return dtype != ACLOP_BOOL && !aclop_is_float(dtype);
}

static bool keeps_bits(aclop_dtype from, aclop_dtype goal) {
    return from == goal ||
           (is_integer(from) && is_integer(goal) && aclop_size_of(from) == aclop_size_of(goal));
}

static void convert_chunk(void *to, aclop_dtype goal, const void *from, aclop_dtype dtype,
                          int64_t count, bounds range) {
    _Alignas(ACLOP_LINE) char between[2][TILE_BYTES];
    const aclop_isa_level isa = aclop_isa_in_use();
    for (int turn = 0; from != to; turn ^= 1) {
        const step next = next_step(dtype, goal);
        void *stepped = keeps_bits(next.gives, goal) ? to : between[turn];
        next.per_isa[isa](stepped, from, count, range);
        from = stepped;
        dtype = next.gives;
    }
}

void aclop_convert_elements(void *to, aclop_dtype to_dtype, const void *from,
                            aclop_dtype from_dtype, int64_t count) {
    const int64_t to_size = aclop_size_of(to_dtype);
    const int64_t from_size = aclop_size_of(from_dtype);
    if (keeps_bits(from_dtype, to_dtype)) {
        memcpy(to, from, (size_t)(count * to_size));
        return;
    }
    bounds range = {0, 0};
    if (aclop_is_float(from_dtype) && is_integer(to_dtype)) {
        range = (bounds){(double)aclop_lowest(to_dtype), (double)aclop_highest(to_dtype)};
    }
    int64_t most = count; /* elements that fit a tile at every step */
    for (aclop_dtype between = next_step(from_dtype, to_dtype).gives;
         !keeps_bits(between, to_dtype); between = next_step(between, to_dtype).gives) {
        most = aclop_min(most, TILE_BYTES / aclop_size_of(between));
    }
    for (int64_t done = 0; done < count; done += most) {
        const int64_t length = aclop_min(most, count - done);
        const char *source = (const char *)from + done * from_size;
        convert_chunk((char *)to + done * to_size, to_dtype, source, from_dtype, length, range);
    }
}

void aclop_convert_one(void *to, aclop_dtype to_dtype, const void *from, aclop_dtype from_dtype) {
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    aclop_convert_elements(to, to_dtype, from, from_dtype, 1);
    aclop_float_env_leave(&saved);
}
