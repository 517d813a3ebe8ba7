/* Round: self to the nearest multiple of 10^-decimals, ties to even. v is 10^|decimals|. */
#include <aclop/operators.h>

#include "base/error.h"
#include "call/elementwise.h"
#include "iterate/formula.h"
#include "iterate/range.h"
#include "numeric/powers_of_ten.h"
#include "numeric/text.h"
#include "ops/operators.h"

#include <inttypes.h>

/* Plain: scale by v, round to a whole number, and unscale. */
ACLOP_FLOAT_KERNELS(unscaled, 1, RINT(s));
ACLOP_FLOAT_KERNELS(plain_up, 1, RINT(s * v) / v);
ACLOP_FLOAT_KERNELS(plain_down, 1, RINT(s / v) * v);
ACLOP_TWO_STEP_KERNELS(stepwise_up, plain_up, 1, s * v, RINT(t) / v);
ACLOP_TWO_STEP_KERNELS(stepwise_down, plain_down, 1, s / v, RINT(t) * v);

/* Guarded: a scaled value this large has no fraction, so s is the answer already. */
#define GUARDED(scaled, rounded)                                                                   \
    (ABS(scaled) >= _Generic(s, float : 0x1p24F, double : 0x1p53) ? s : (rounded))

ACLOP_FLOAT_KERNELS(guarded_up, 1, GUARDED(s * v, RINT(s * v) / v));
ACLOP_FLOAT_KERNELS(guarded_down, 1, GUARDED(s / v, RINT(s / v) * v));

/* Guarded, where 10^|decimals| is beyond a double. For the first, v is 10^(decimals - 308). */
ACLOP_F64_KERNEL(in_two_steps, 1, GUARDED(s * 1e308 * v, RINT(s * 1e308 * v) / v / 1e308));
ACLOP_F64_KERNEL(unchanged, 1, s);
ACLOP_F64_KERNEL(vanished, 1, ABS(s) > DBL_MAX ? s : s * 0);

enum {
    MOST_DECIMALS = 323,     /* the smallest double is 5e-324 */
    MOST_INTEGER_DIGITS = 19 /* 10^19 is the last power of ten in a uint64_t */
};

static aclop_job float_job(aclop_kernel kernel, aclop_dtype dtype, int64_t decimals) {
    const double power = aclop_power_of_ten(aclop_magnitude(decimals));
    return (aclop_job){kernel, dtype, {.f32 = (float)power, .f64 = power}};
}

static aclop_job guarded(aclop_dtype dtype, int64_t decimals) {
    if (decimals < -DBL_MAX_10_EXP || decimals > MOST_DECIMALS) {
        return float_job(decimals < 0 ? vanished_f64 : unchanged_f64, ACLOP_F64, 0);
    }
    if (decimals > DBL_MAX_10_EXP) {
        return float_job(in_two_steps_f64, ACLOP_F64, decimals - DBL_MAX_10_EXP);
    }
    const aclop_dtype working = aclop_magnitude(decimals) > FLT_MAX_10_EXP ? ACLOP_F64 : dtype;
    return float_job((decimals > 0 ? guarded_up : guarded_down)[working], working, decimals);
}

static aclop_job for_floats(aclop_dtype dtype, int64_t decimals, aclop_numerics recipe) {
    if (decimals == 0) {
        return float_job(unscaled[dtype], dtype, 0);
    }
    if (recipe == ACLOP_STEPWISE) {
        aclop_job job =
            float_job((decimals > 0 ? stepwise_up : stepwise_down)[dtype], dtype, decimals);
        job.constant.f32 = aclop_round_to_f32(dtype, job.constant.f32);
        return job;
    }
    return recipe == ACLOP_REFERENCE
               ? guarded(dtype, decimals)
               : float_job((decimals > 0 ? plain_up : plain_down)[dtype], dtype, decimals);
}

/* The multiple of v nearest to a magnitude, ties to even. It cannot exceed 2^63 + v/2. */
static inline uint64_t nearest_multiple(uint64_t magnitude, uint64_t v) {
    const uint64_t quotient = magnitude / v;
    return (quotient + (magnitude % v + (quotient & 1) > v / 2)) * v;
}

/* Up to this magnitude the plain formula in float64 gives the same, and vectorises: a quotient that
 * is not a tie is further from one than the division's error. */
#define EXACT_IN_F64 (UINT64_C(1) << 50)

ACLOP_INLINE uint64_t through_f64(aclop_isa_level isa, uint64_t s, double v) {
    return aclop_integer_of_f64(aclop_rint_f64(isa, aclop_f64_of_integer(s) / v) * v);
}

/* Integers: exactly the nearest multiple. The second factor is the sign of s. */
ACLOP_INTEGER_FORMULA(to_multiple, 1,
                      nearest_multiple(aclop_magnitude((int64_t)s), v) *
                          ((s >> 63) * UINT64_MAX | 1))
ACLOP_INTEGER_FORMULA(small_to_multiple, 1, through_f64(isa, s, (double)v))
ACLOP_INTEGER_FORMULA(scaled, 1, (s * v))
ACLOP_KERNEL(to_multiple_i64, ACLOP_I64, 1, .integer = to_multiple);
ACLOP_KERNEL(small_to_multiple_i32, ACLOP_I32, 1, .integer = small_to_multiple);
ACLOP_KERNEL(small_to_multiple_i64, ACLOP_I64, 1, .integer = small_to_multiple);
ACLOP_KERNEL(scaled_i32, ACLOP_I32, 1, .integer = scaled);
ACLOP_KERNEL(scaled_i64, ACLOP_I64, 1, .integer = scaled);

/* The largest magnitude that still fits dtype once rounded. No power of two is a multiple of ten,
 * so it is the same on both sides of zero. */
static uint64_t largest_that_fits(aclop_dtype dtype, uint64_t v) {
    const uint64_t quotient = aclop_highest(dtype) / v;
    return quotient * v + v / 2 - (quotient & 1);
}

static bool find_larger(const aclop_tensor *self, uint64_t magnitude, aclop_outlier *outlier) {
    return magnitude <= aclop_highest(self->dtype) &&
           aclop_find_outlier(self, (aclop_range){-(int64_t)magnitude, (int64_t)magnitude},
                              outlier);
}

static aclop_status choose_for_integers(const aclop_tensor *self, int64_t decimals,
                                        aclop_job *job) {
    if (decimals >= 0 || decimals < -MOST_INTEGER_DIGITS) { /* nothing changes, or all becomes 0 */
        job->kernel = job->dtype == ACLOP_I32 ? scaled_i32 : scaled_i64;
        job->constant.integer = decimals >= 0;
        return ACLOP_OK;
    }
    const uint64_t power = (uint64_t)aclop_power_of_ten(aclop_magnitude(decimals)); /* exact */
    const uint64_t fits = largest_that_fits(self->dtype, power);
    job->constant.integer = power;
    aclop_outlier outlier;
    if (!find_larger(self, fits < EXACT_IN_F64 ? fits : EXACT_IN_F64, &outlier)) {
        job->kernel = job->dtype == ACLOP_I32 ? small_to_multiple_i32 : small_to_multiple_i64;
    } else if (!find_larger(self, fits, &outlier)) {
        job->kernel = to_multiple_i64; /* no i32 that fits is so large */
    } else {
        return ACLOP_FAIL(ACLOP_ERR_VALUE,
                          "self holds %" PRId64
                          " at %s, which does not fit %s once rounded to %" PRId64 " decimals",
                          outlier.value, aclop_list_text(self->rank, outlier.coordinate).chars,
                          aclop_dtype_name(self->dtype), decimals);
    }
    return ACLOP_OK;
}

/* What the device would do instead, if it would get these decimals wrong, or else NULL. */
static const char *device_fault(const aclop_profile *profile, aclop_dtype dtype, int64_t decimals) {
    if (aclop_is_float(dtype)) {
        return aclop_magnitude(decimals) > FLT_MAX_10_EXP ? profile->round_beyond_f32 : NULL;
    }
    return decimals >= 0 ? NULL : dtype == ACLOP_I32 ? profile->round_i32 : profile->round_i64;
}

static aclop_status choose(const aclop_arguments *call, aclop_job *job) {
    const int64_t decimals = call->scalar.as.integer;
    const char *fault = device_fault(call->profile, job->dtype, decimals);
    if (fault) {
        return ACLOP_FAIL(ACLOP_ERR_VALUE, "decimals is %" PRId64 ", where %s %s", decimals,
                          call->profile->name, fault);
    }
    if (!aclop_is_float(job->dtype)) {
        return choose_for_integers(call->inputs[0], decimals, job);
    }
    *job = for_floats(job->dtype, decimals, call->profile->round);
    return ACLOP_OK;
}

static const aclop_elementwise rounding = {&aclop_operators[ACLOP_ROUND], choose};

aclop_status aclop_round(const aclop_tensor *self, int64_t decimals, aclop_tensor *result,
                         const aclop_options *options) {
    return aclop_run_elementwise(__func__, &rounding, ACLOP_FORM_PLAIN, &self, aclop_int(decimals),
                                 result, options);
}

aclop_status aclop_round_out(const aclop_tensor *self, int64_t decimals, aclop_tensor *out,
                             const aclop_options *options) {
    return aclop_run_elementwise(__func__, &rounding, ACLOP_FORM_OUT, &self, aclop_int(decimals),
                                 out, options);
}

aclop_status aclop_round_inplace(aclop_tensor *self, int64_t decimals,
                                 const aclop_options *options) {
    const aclop_tensor *inputs[] = {self};
    return aclop_run_elementwise(__func__, &rounding, ACLOP_FORM_INPLACE, inputs,
                                 aclop_int(decimals), self, options);
}
