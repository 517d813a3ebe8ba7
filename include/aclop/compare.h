/* Comparing a tensor with what it should be.
 *
 * Under every rule NaN matches only NaN, and an infinity only what rounds to it. The value nearest
 * to the expected one passes. Integers are compared exactly, unless you give tolerances or ULPs. */
#ifndef ACLOP_COMPARE_H
#define ACLOP_COMPARE_H

#include <aclop/options.h>
#include <aclop/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclop_rule_kind {
    ACLOP_RULE_CLOSE =
        0,             /* as TORCH, with atol capped at rtol times the median |e| that is not 0 */
    ACLOP_RULE_EXACT,  /* the same bits */
    ACLOP_RULE_TORCH,  /* |a - e| <= atol + rtol * |e|, as assert_close works it out */
    ACLOP_RULE_ULP,    /* at most `ulps` units in the last place apart */
    ACLOP_RULE_ASCEND, /* with r = |a - e| / (|e| + 1e-7): mean r < t and every r < 10 t */
    ACLOP_RULE_TOLERANCE, /* |a - e| <= atol + rtol * |e|, with the tolerances below */
    ACLOP_RULE_ROUNDING   /* only rounding may differ; it needs the operands, so see aclop_check */
} aclop_rule_kind;

/* NULL and {0} both mean `close`. */
typedef struct aclop_rule {
    aclop_rule_kind kind;
    uint64_t ulps;     /* for ULP */
    double rtol, atol; /* for TOLERANCE; unless both are 0, they replace CLOSE's and TORCH's too */
    double allow;      /* the share of the elements, from 0 to 1, that may fail */
} aclop_rule;

/* Reads "rounding", "close", "exact", "torch", "ascend" or "ulp=N", in any letter case. */
ACLOP_API aclop_status aclop_rule_from_text(const char *text, aclop_rule *rule);

/* "close", "exact", "torch", "ulp", "ascend", "tolerance", "rounding" or "unknown". */
ACLOP_API const char *aclop_rule_name(aclop_rule_kind kind);

/* The distance of a NaN or an infinity from anything that it does not match. */
#define ACLOP_INFINITE_ULPS UINT64_MAX

/* One pair of elements. */
typedef struct aclop_difference {
    int64_t coordinate[ACLOP_MAX_RANK];
    double actual, expected;             /* 64-bit integers round to the nearest double */
    uint64_t actual_bits, expected_bits; /* exact, each in its own tensor's dtype */
    double absolute;                     /* |a - e| */
    double relative;                     /* |a - e| / |e|; under ASCEND, r */
    uint64_t ulps;                       /* steps of actual's dtype; 0 between +0 and -0 */
} aclop_difference;

typedef enum aclop_pattern {
    ACLOP_PATTERN_NONE = 0, /* no element fails */
    ACLOP_PATTERN_SINGLE,
    ACLOP_PATTERN_TAIL,     /* one region, at the end of a tensor whose start is right */
    ACLOP_PATTERN_BLOCK,    /* one region elsewhere, but not the whole tensor */
    ACLOP_PATTERN_PERIODIC, /* three or more regions at a fixed period */
    ACLOP_PATTERN_SCATTERED
} aclop_pattern;

/* "none", "single", "tail", "block", "periodic", "scattered" or "unknown". */
ACLOP_API const char *aclop_pattern_name(aclop_pattern pattern);

/* Where the failing elements are, by row-major position. */
typedef struct aclop_where {
    aclop_pattern pattern;
    int64_t first, last;
    /* If periodic: each region lies in the `width` positions from `phase` plus a multiple of
     * `period`. The phase is below the period, and a region may wrap round it. */
    int64_t period, phase, width;
} aclop_where;

#define ACLOP_WORST_COUNT 5
#define ACLOP_ULP_BUCKETS 7

/* The least distance in a bucket of the histogram: 0, 1, 2, 4, 16, 256 and 65536. Past the last
 * bucket it is ACLOP_INFINITE_ULPS. */
ACLOP_API uint64_t aclop_ulp_bucket_start(int bucket);

/* It owns nothing. Where elements tie, the first in row-major order is the one reported. */
typedef struct aclop_comparison {
    bool passed;
    /* As applied: with the tolerances filled in, and EXACT for integers that were given none.
     * CLOSE's atol shows the cap, unless the tensors are identical. */
    aclop_rule rule;
    double ascend_limit; /* t, under ASCEND, which can fail on the mean with no element failing */
    aclop_dtype actual_dtype, expected_dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];

    int64_t count;     /* elements */
    int64_t failed;    /* those that break the rule */
    int64_t different; /* those that break EXACT */
    int64_t forgiven;  /* all that fail if rule.allow covers them, else 0 */

    aclop_where where;                         /* if any failed */
    aclop_difference first_failure;            /* if any failed */
    aclop_difference worst[ACLOP_WORST_COUNT]; /* the failures of largest absolute error */
    int worst_count;
    aclop_difference max_absolute, max_relative, max_ulps; /* if there are any elements */

    double mean_finite_relative; /* of the relative errors that are finite */
    double mean_relative;        /* the same, but infinite if the error of a failing element is */
    double cosine; /* with NaN and infinities as 0; 1 if both are all 0, 0 if one is */
    int64_t histogram[ACLOP_ULP_BUCKETS];
} aclop_comparison;

/* Returns ACLOP_OK whether or not the tensors match, so read comparison->passed. Different shapes
 * are ACLOP_ERR_SHAPE. expected has actual's dtype or a wider float type, else ACLOP_ERR_TYPE;
 * a wider one is rounded to actual's dtype for bits and ULPs only. ROUNDING is ACLOP_ERR_PARAM. */
ACLOP_API aclop_status aclop_compare(const aclop_tensor *actual, const aclop_tensor *expected,
                                     const aclop_rule *rule, aclop_comparison *comparison);

/* The same, on the threads or the pool that the options give. They change no bit of the result. */
ACLOP_API aclop_status aclop_compare_with(const aclop_tensor *actual, const aclop_tensor *expected,
                                          const aclop_rule *rule, aclop_comparison *comparison,
                                          const aclop_options *options);

/* Text comes back in a struct, so that `puts(aclop_comparison_text(&comparison).chars)` works. */
typedef struct aclop_report_text {
    char chars[8192];
} aclop_report_text;

typedef struct aclop_value_text {
    char chars[32];
} aclop_value_text;

/* aclop_report_comparison's text, which always fits, with no newline after the last line. */
ACLOP_API aclop_report_text aclop_comparison_text(const aclop_comparison *comparison);

/* The element that has these bits, with the fewest digits that identify it in its dtype. */
ACLOP_API aclop_value_text aclop_bits_text(aclop_dtype dtype, uint64_t bits);

#ifdef __cplusplus
}
#endif

#endif
