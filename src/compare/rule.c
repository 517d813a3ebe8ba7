#include "compare/rule.h"

#include "base/error.h"
#include "base/scan.h"
#include "numeric/dtype.h"
#include "numeric/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
    double rtol, atol, ascend_limit;
} defaults[] = {[ACLOP_F16] = {1e-3, 1e-5, 0x1p-10},
                [ACLOP_BF16] = {1.6e-2, 1e-5, 0x1p-7},
                [ACLOP_F32] = {1.3e-6, 1e-5, 0x1p-13},
                [ACLOP_F64] = {1e-7, 1e-7, 0x1p-13}};

const char *aclop_rule_name(aclop_rule_kind kind) {
    static const char *const names[] = {"close",  "exact",     "torch",   "ulp",
                                        "ascend", "tolerance", "rounding"};
    return (unsigned)kind <= ACLOP_RULE_ROUNDING ? names[kind] : "unknown";
}

static aclop_status rule_from_text(const char *text, aclop_rule *rule) {
    ACLOP_TRY(aclop_require(text, "text"));
    ACLOP_TRY(aclop_require(rule, "rule"));
    for (aclop_rule_kind kind = ACLOP_RULE_CLOSE; kind <= ACLOP_RULE_ROUNDING; kind++) {
        if (kind != ACLOP_RULE_ULP && kind != ACLOP_RULE_TOLERANCE &&
            aclop_same_word(text, aclop_rule_name(kind))) {
            *rule = (aclop_rule){.kind = kind};
            return ACLOP_OK;
        }
    }
    char start[sizeof "ulp="];
    (void)snprintf(start, sizeof start, "%.4s", text);
    const char *at = text + strlen(start);
    uint64_t ulps;
    if (aclop_same_word(start, "ulp=") && aclop_take_count(&at, &ulps) && !*at) {
        *rule = (aclop_rule){.kind = ACLOP_RULE_ULP, .ulps = ulps};
        return ACLOP_OK;
    }
    return ACLOP_FAIL(
        ACLOP_ERR_PARAM,
        "'%.200s' is not close, exact, rounding, torch, ascend or ulp=N with a whole N", text);
}

aclop_status aclop_rule_from_text(const char *text, aclop_rule *rule) {
    return aclop_finish(__func__, rule_from_text(text, rule));
}

bool aclop_uses_tolerances(aclop_rule_kind kind) {
    return kind == ACLOP_RULE_CLOSE || kind == ACLOP_RULE_TORCH || kind == ACLOP_RULE_TOLERANCE;
}

static bool has_tolerances(const aclop_rule *rule) {
    return rule->rtol != 0 || rule->atol != 0;
}

static aclop_status check_tolerance(double tolerance, const char *name) {
    return tolerance >= 0 && tolerance <= DBL_MAX
               ? ACLOP_OK
               : ACLOP_FAIL(ACLOP_ERR_PARAM, "%s is %s, but must be finite and at least 0", name,
                            aclop_scalar_text(aclop_float(tolerance)).chars);
}

static aclop_status check_rule(const aclop_rule *rule) {
    if ((unsigned)rule->kind > ACLOP_RULE_ROUNDING) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "rule kind %d is unknown", (int)rule->kind);
    }
    if (has_tolerances(rule) && !aclop_uses_tolerances(rule->kind)) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "rule %s takes no rtol or atol",
                          aclop_rule_name(rule->kind));
    }
    if (rule->ulps != 0 && rule->kind != ACLOP_RULE_ULP) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "rule %s takes no ulps", aclop_rule_name(rule->kind));
    }
    if (!(rule->allow >= 0 && rule->allow <= 1)) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "allow is %s, but must be a share from 0 to 1",
                          aclop_scalar_text(aclop_float(rule->allow)).chars);
    }
    ACLOP_TRY(check_tolerance(rule->rtol, "rtol"));
    return check_tolerance(rule->atol, "atol");
}

/* Integers have no rounding to allow for, so only a tolerance that is spelled out applies. */
static aclop_rule for_dtype(aclop_rule rule, aclop_dtype dtype) {
    const bool spelled_out =
        has_tolerances(&rule) || rule.kind == ACLOP_RULE_TOLERANCE || rule.kind == ACLOP_RULE_ULP;
    if (spelled_out || rule.kind == ACLOP_RULE_ROUNDING) {
        return rule;
    }
    if (!aclop_is_float(dtype)) {
        rule.kind = ACLOP_RULE_EXACT;
    } else if (aclop_uses_tolerances(rule.kind)) {
        rule.rtol = defaults[dtype].rtol;
        rule.atol = defaults[dtype].atol;
    }
    return rule;
}

/* Halfway from the largest finite value to the next power of two. For f64 that is infinity. */
static double overflow_of(aclop_dtype dtype) {
    const double below_one = 1 - ldexp(1, -aclop_dtypes[dtype].digits - 1);
    return dtype == ACLOP_F64 ? INFINITY : ldexp(below_one, aclop_dtypes[dtype].max_exponent);
}

static aclop_limits limits_of(const aclop_comparison *comparison) {
    const aclop_rule *rule = &comparison->rule;
    const bool floats = aclop_is_float(comparison->actual_dtype);
    aclop_limits limits = {
        .rtol = rule->rtol,
        .atol = aclop_uses_tolerances(rule->kind) ? rule->atol : INFINITY,
        .working = rule->kind == ACLOP_RULE_TORCH ? comparison->expected_dtype : ACLOP_F64,
        .relative = INFINITY,
        .mean_relative = INFINITY,
        .ulps = UINT64_MAX,
        .sign_of_zero = rule->kind == ACLOP_RULE_EXACT ? aclop_sign_bit(ACLOP_F64) : 0,
        .overflow = overflow_of(comparison->actual_dtype)};
    if (rule->kind == ACLOP_RULE_ULP || rule->kind == ACLOP_RULE_EXACT) {
        limits.ulps = rule->ulps - (floats && rule->ulps == ACLOP_INFINITE_ULPS);
    } else if (rule->kind == ACLOP_RULE_ASCEND) { /* t and 10 t themselves fail */
        limits.relative = nextafter(10 * comparison->ascend_limit, 0);
        limits.mean_relative = nextafter(comparison->ascend_limit, 0);
        limits.relative_floor = 1e-7;
    }
    return limits;
}

aclop_status aclop_apply_rule(const aclop_rule *rule, aclop_comparison *comparison,
                              aclop_limits *limits) {
    const aclop_rule asked = rule ? *rule : (aclop_rule){0};
    ACLOP_TRY(check_rule(&asked));
    comparison->rule = for_dtype(asked, comparison->actual_dtype);
    if (comparison->rule.kind == ACLOP_RULE_ASCEND) {
        comparison->ascend_limit = defaults[comparison->actual_dtype].ascend_limit;
    }
    *limits = limits_of(comparison);
    return ACLOP_OK;
}
