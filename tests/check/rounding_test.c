/* The rule `rounding` against an enumeration of the correct evaluations: every result that they
 * give passes, and the next value beyond them fails. An argument sets the number of calls. */
#include "check/evaluations.h"
#include "support/testing.h"

#include <math.h>

enum { ELEMENTS = 12 };

static int call_count = 20;

typedef struct subject {
    const char *name;
    outcomes (*evaluate)(aclop_dtype dtype, const double *operands, aclop_scalar scalar);
} subject;

typedef struct trial {
    aclop_dtype dtype;
    aclop_call call;
    aclop_tensor inputs[ACLOP_MAX_INPUTS];
    uint64_t data[ACLOP_MAX_INPUTS];
    double operands[ACLOP_MAX_INPUTS];
} trial;

static aclop_scalar draw_scalar(random_source *random, const aclop_operator *op,
                                aclop_dtype dtype) {
    static const double usual[] = {1, 0.3, -0.1, 2, 1e-3, 1.7, 0, -1};
    if (op->scalar_is_integer) {
        const int most = one_in(random, 16) ? 340 : one_in(random, 6) ? 50 : 5;
        return aclop_int(random_between(random, -most, most));
    }
    if (one_in(random, 8)) {
        return aclop_int((int64_t)random_bits(random) / (INT64_C(1) << random_below(random, 62)));
    }
    const aclop_dtype source = one_in(random, 2) ? dtype : ACLOP_F64;
    return aclop_float(one_in(random, 2) ? usual[random_below(random, COUNT_OF(usual))]
                                         : float_value(source, random_value(random, source, true)));
}

static void set_operand(trial *made, int i, uint64_t bits) {
    made->inputs[i] = aclop_vector(&made->data[i], made->dtype, 1);
    made->call.inputs[i] = &made->inputs[i];
    made->operands[i] = float_value(made->dtype, bits);
    store(&made->inputs[i], origin, bits);
}

/* Raw bit patterns, edges and moderate values; sometimes self all but cancels the product. */
static void draw_operands(trial *made, random_source *random, int count) {
    const bool raw = one_in(random, 3);
    for (int i = 0; i < count; i++) {
        set_operand(made, i,
                    raw ? wrapped(made->dtype, random_bits(random))
                        : random_value(random, made->dtype, one_in(random, 2)));
    }
    const aclop_scalar v = made->call.scalar;
    if (count > 1 && one_in(random, 4)) {
        const double factor = v.kind == ACLOP_SCALAR_INT ? (double)v.as.integer : v.as.real;
        const double product = made->operands[1] * (count > 2 ? made->operands[2] : 1) * factor;
        set_operand(made, 0, float_bits(made->dtype, -product));
    }
}

static bool is_allowed(const trial *made, double value) {
    uint64_t element = 0;
    const aclop_tensor actual = aclop_vector(&element, made->dtype, 1);
    store(&actual, origin, float_bits(made->dtype, value));
    aclop_verdict verdict;
    /* Forgiving everything spares the search for causes, and leaves the count. */
    const aclop_rule rule = {.kind = ACLOP_RULE_ROUNDING, .allow = 1};
    assert_ok(aclop_check(&made->call, &actual, &rule, &verdict, NULL));
    return verdict.comparison.failed == 0;
}

static void expect(const trial *made, double value, bool passes) {
    if (is_allowed(made, value) != passes) {
        const aclop_scalar v = made->call.scalar;
        fail_msg("%s of %a, %a, %a with %a: %a should %s", aclop_dtype_name(made->dtype),
                 made->operands[0], made->operands[1], made->operands[2],
                 v.kind == ACLOP_SCALAR_INT ? (double)v.as.integer : v.as.real, value,
                 passes ? "pass" : "fail");
    }
}

static double next_value(aclop_dtype dtype, double value, int direction) {
    if (value == 0) {
        return direction * float_value(dtype, 1);
    }
    const uint64_t bits = float_bits(dtype, value);
    return float_value(dtype, (value > 0) == (direction > 0) ? bits + 1 : bits - 1);
}

/* The bounds may be a hair too wide: by a trace of self where that cancels, or by one value where
 * an unrounded result is all but a tie. Returns 1 for the latter. */
static int check_beyond(const trial *made, double end, int direction) {
    const double self = isfinite(made->operands[0]) ? fabs(made->operands[0]) : 0;
    const double hair = self * (made->dtype == ACLOP_F64 ? 0x1p-96 : 0x1p-48);
    const double next =
        next_value(made->dtype, rounded(made->dtype, end + direction * hair), direction);
    if (isinf(next) || !is_allowed(made, next)) {
        return 0;
    }
    expect(made, next_value(made->dtype, next, direction), false);
    return 1;
}

static int check_outcomes(const trial *made, outcomes all, double own) {
    expect(made, INFINITY, all.infinity || own == INFINITY);
    expect(made, -INFINITY, all.minus_infinity || own == -INFINITY);
    expect(made, NAN, all.nan || isnan(own));
    if (all.least > all.greatest) {
        expect(made, 0, false);
        return 0;
    }
    expect(made, all.least, true);
    expect(made, all.greatest, true);
    /* Where some evaluations overflow, the bounds reach to the largest finite value. */
    return (all.minus_infinity ? 0 : check_beyond(made, all.least, -1)) +
           (all.infinity ? 0 : check_beyond(made, all.greatest, 1));
}

static void check_dtype(const subject *tested, aclop_dtype dtype) {
    const aclop_operator *op = aclop_operator_named(tested->name);
    int checked = 0;
    int too_wide = 0;
    for (int seed = 0; seed < call_count; seed++) {
        random_source random = {.seed = (uint64_t)seed * DTYPE_COUNT + dtype};
        trial made = {dtype, {op->run, .scalar = draw_scalar(&random, op, dtype)}, .data = {0}};
        for (int i = 0; i < ELEMENTS; i++) {
            draw_operands(&made, &random, op->input_count);
            uint64_t element = 0;
            aclop_tensor own = aclop_vector(&element, dtype, 1);
            if (made.call.run(&made.call, &own, NULL) == ACLOP_OK) {
                too_wide +=
                    check_outcomes(&made, tested->evaluate(dtype, made.operands, made.call.scalar),
                                   float_value(dtype, load(&own, origin)));
                checked++;
            }
        }
    }
    assert_true(checked > call_count * ELEMENTS / 2);
    assert_in_range(too_wide, 0, checked / 200);
}

static void the_rule_allows_just_the_correct_evaluations(void **state) {
    static const aclop_dtype dtypes[] = {ACLOP_F16, ACLOP_BF16, ACLOP_F32, ACLOP_F64};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        check_dtype(*state, dtypes[i]);
    }
}

int main(int argc, char **argv) {
    call_count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : call_count;
    static subject subjects[] = {
        {"addcmul", evaluate_addcmul}, {"add_relu", evaluate_add_relu}, {"round", evaluate_round}};
    struct CMUnitTest tests[COUNT_OF(subjects)];
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        tests[i] =
            (struct CMUnitTest){subjects[i].name, the_rule_allows_just_the_correct_evaluations,
                                .initial_state = &subjects[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
