/* Operands that are made for an operator: what they promise, and what they reveal. */
#include "support/elements.h"
#include "support/testing.h"

#include <fenv.h>
#include <math.h>

enum { COUNT = 1024 };

static const aclop_dtype floats[] = {ACLOP_F16, ACLOP_BF16, ACLOP_F32, ACLOP_F64};
static const aclop_dtype integers[] = {ACLOP_U8, ACLOP_I8, ACLOP_I16, ACLOP_I32, ACLOP_I64};

typedef struct operands {
    aclop_tensor at[ACLOP_MAX_INPUTS];
} operands;

static aclop_input_request request_for(const char *op, aclop_dtype dtype, aclop_scalar scalar,
                                       bool edges) {
    static const int64_t shape[] = {COUNT};
    return (aclop_input_request){op, dtype, 1, shape, scalar, .edges = edges};
}

static operands make(aclop_input_request request, const aclop_options *options) {
    operands made;
    assert_ok(aclop_generate_inputs(&request, made.at, options));
    return made;
}

static void release(operands *made) {
    for (int i = 0; i < ACLOP_MAX_INPUTS; i++) {
        aclop_tensor_free(&made->at[i]);
    }
}

static double value_of(const aclop_tensor *tensor, int64_t i) {
    const uint64_t bits = load(tensor, &i);
    return is_float(tensor->dtype) ? float_value(tensor->dtype, bits)
                                   : (double)integer_value(tensor->dtype, bits);
}

static double largest_finite(const aclop_tensor *tensor) {
    double largest = 0;
    for (int64_t i = 0; i < COUNT; i++) {
        largest =
            isfinite(value_of(tensor, i)) ? fmax(largest, fabs(value_of(tensor, i))) : largest;
    }
    return largest;
}

static bool fits(aclop_dtype dtype, double value) {
    return is_float(dtype) ? isfinite(rounded(dtype, value))
                           : fabs(value) <= (double)largest_integer(dtype);
}

static bool is_subnormal(aclop_dtype dtype, double value) {
    return value != 0 && float_bits(dtype, fabs(value)) >> fraction_bits(dtype) == 0;
}

static void check_sum(const char *op, aclop_dtype dtype, double scalar, bool edges) {
    const aclop_scalar given = is_float(dtype) ? aclop_float(scalar) : aclop_int((int64_t)scalar);
    operands made = make(request_for(op, dtype, given, edges), NULL);
    const bool has_two = made.at[2].data != NULL;
    const double a = largest_finite(&made.at[1]);
    const double b = has_two ? largest_finite(&made.at[2]) : 1;
    assert_true(fits(dtype, a * b) && fits(dtype, a * scalar) && fits(dtype, b * scalar));
    assert_true(fits(dtype, a * b * scalar));
    int overflows = 0;
    int nans = 0;
    int subnormals = 0;
    int beyond_f32 = 0;
    for (int64_t i = 0; i < COUNT; i++) {
        const double self = value_of(&made.at[0], i);
        const double product =
            value_of(&made.at[1], i) * (has_two ? value_of(&made.at[2], i) : 1) * scalar;
        assert_true(edges || fits(dtype, self + product));
        overflows += isfinite(self) && isfinite(product) && !fits(dtype, self + product);
        nans += isnan(self + product) != 0;
        subnormals += is_float(dtype) && is_subnormal(dtype, self + product);
        beyond_f32 += (float)self != self;
    }
    assert_true(!edges || fabs(scalar) < 0.1 || overflows >= COUNT / 64);
    assert_true(!is_float(dtype) || (subnormals >= COUNT / 32 && (nans > 0) == edges));
    assert_true(size_of(dtype) < 4 || dtype == ACLOP_F32 || beyond_f32 > COUNT / 8);
    release(&made);
}

static void only_the_last_step_of_a_sum_overflows(void **state) {
    (void)state;
    const double reals[] = {1, -2, 0.3, 42, -60000, 1e-6, 0};
    const double wholes[] = {1, 3, 127, -2, 0};
    for (int way = 0; way < 4; way++) {
        const char *op = way / 2 ? "addcmul" : "add_relu";
        for (size_t i = 0; i < COUNT_OF(floats) * COUNT_OF(reals); i++) {
            check_sum(op, floats[i % COUNT_OF(floats)], reals[i / COUNT_OF(floats)], way % 2);
        }
        for (size_t i = 0; i < COUNT_OF(integers) * COUNT_OF(wholes); i++) {
            const aclop_dtype dtype = integers[i % COUNT_OF(integers)];
            const double scalar = wholes[i / COUNT_OF(integers)];
            if (scalar >= 0 || is_signed(dtype)) {
                check_sum(op, dtype, size_of(dtype) == 1 ? fmin(scalar, 63) : scalar, way % 2);
            }
        }
    }
}

static void check_round(aclop_dtype dtype, int decimals, bool edges) {
    operands made = make(request_for("round", dtype, aclop_int(decimals), edges), NULL);
    aclop_tensor result = {0};
    const double power = pow(10, abs(decimals));
    int ties[2] = {0, 0};
    assert_ok(aclop_round(&made.at[0], decimals, &result, NULL));
    for (int64_t i = 0; i < COUNT; i++) {
        const double x = value_of(&made.at[0], i);
        const double scaled = fabs(decimals > 0 && x != 0 ? x * power : x / power);
        assert_true(!is_float(dtype) || !isfinite(x) || fits(dtype, scaled));
        assert_true(edges || isfinite(value_of(&result, i)));
        ties[0] += fmod(scaled, 2) == 0.5;
        ties[1] += fmod(scaled, 2) == 1.5;
    }
    if (abs(decimals) <= 2 && (is_float(dtype) || decimals < 0)) {
        assert_true(ties[0] >= COUNT / 64 && ties[1] >= COUNT / 64);
    }
    aclop_tensor_free(&result);
    release(&made);
}

static void round_gets_ties_of_both_kinds_for_its_decimals(void **state) {
    (void)state;
    const aclop_dtype dtypes[] = {ACLOP_F16, ACLOP_BF16, ACLOP_F32,
                                  ACLOP_F64, ACLOP_I32,  ACLOP_I64};
    const int decimals[] = {0, 1, 2, 4, 7, 12, 40, 308, -1, -2, -4, -9, -10, -18, -19, -20, -308};
    for (size_t d = 0; d < COUNT_OF(dtypes); d++) {
        for (size_t i = 0; i < 2 * COUNT_OF(decimals); i++) {
            check_round(dtypes[d], decimals[i / 2], i % 2);
        }
        for (int i = 0; i < 2; i++) {
            const aclop_scalar extreme = aclop_int(i ? INT64_MIN : INT64_MAX);
            operands made = make(request_for("round", dtypes[d], extreme, false), NULL);
            release(&made);
        }
    }
}

static void indices_reach_both_ends_and_are_negative_only_if_allowed(void **state) {
    (void)state;
    const aclop_options torch = {.numerics = ACLOP_TORCH};
    for (int way = 0; way < 3; way++) {
        aclop_input_request request = request_for("gather", ACLOP_U16, aclop_int(-1), way > 0);
        request.index_dtype = way == 1 ? ACLOP_I32 : ACLOP_BOOL;
        operands made = make(request, way == 2 ? &torch : NULL);
        double least = COUNT;
        double greatest = -COUNT;
        for (int64_t i = 0; i < COUNT; i++) {
            least = fmin(least, value_of(&made.at[1], i));
            greatest = fmax(greatest, value_of(&made.at[1], i));
        }
        assert_int_equal(made.at[1].dtype, way == 1 ? ACLOP_I32 : ACLOP_I64);
        assert_true(least == (way == 1 ? -COUNT : 0) && greatest == COUNT - 1);
        release(&made);
    }
}

static void even_tiny_operands_differ(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        operands made = make(
            (aclop_input_request){"addcmul", ACLOP_I8, .scalar = aclop_int(3), .seed = seed}, NULL);
        for (int i = 0; i < 3; i++) {
            assert_true(load(&made.at[i], origin) != load(&made.at[(i + 1) % 3], origin));
        }
        release(&made);
    }
}

static void threads_and_the_rounding_mode_change_no_bit(void **state) {
    (void)state;
    const int64_t count = 700001;
    const aclop_options threads = {.threads = 3};
    const aclop_input_request request = {"round", ACLOP_F32, 1, &count, .scalar = aclop_int(2)};
    operands alone = make(request, NULL);
    assert_ok(aclop_generate(ACLOP_F32, 1, &count, NULL, &alone.at[1]));
    assert_int_equal(fesetround(FE_UPWARD), 0);
    operands shared = make(request, &threads);
    assert_ok(aclop_generate(ACLOP_F32, 1, &count, &(aclop_generator){.options = &threads},
                             &shared.at[1]));
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    for (int i = 0; i < 2; i++) {
        assert_true(memcmp(alone.at[i].data, shared.at[i].data, (size_t)count * 4) == 0);
    }
    release(&alone);
    release(&shared);
}

static void what_the_operator_would_refuse_is_refused(void **state) {
    (void)state;
    const int64_t shape[] = {2, -3};
    const struct {
        aclop_input_request request;
        aclop_status status;
        const char *mentions;
    } cases[] = {
        {{.dtype = ACLOP_F16}, ACLOP_ERR_PARAM, "aclop_generate_inputs: |op is NULL"},
        {{"softmax", .dtype = ACLOP_F16}, ACLOP_ERR_PARAM, "softmax|add_relu"},
        {{"round", .dtype = ACLOP_I8}, ACLOP_ERR_TYPE, "i8|round"},
        {{"round", .dtype = (aclop_dtype)99}, ACLOP_ERR_PARAM, "dtype"},
        {{"round", ACLOP_F16, .scalar = aclop_float(2)}, ACLOP_ERR_TYPE, "decimals"},
        {{"round", ACLOP_F16, 2, .shape = shape}, ACLOP_ERR_PARAM, "-3"},
        {{"addcmul", ACLOP_F16, .scalar = aclop_float(1e9)}, ACLOP_ERR_VALUE, "value"},
        {{"add_relu", ACLOP_I32, .scalar = aclop_float(0.5)}, ACLOP_ERR_TYPE, "alpha"},
        {{"gather", ACLOP_F16, 1, shape, .scalar = aclop_int(1)}, ACLOP_ERR_PARAM, "dim"},
        {{"gather", ACLOP_F16, .index_dtype = ACLOP_I16}, ACLOP_ERR_TYPE, "index|i16"},
    };
    aclop_tensor inputs[ACLOP_MAX_INPUTS] = {{.rank = 77}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(aclop_generate_inputs(&cases[i].request, inputs, NULL), cases[i].status,
                       cases[i].mentions);
    }
    assert_refused(aclop_generate_inputs(NULL, inputs, NULL), ACLOP_ERR_PARAM, "request");
    assert_refused(aclop_generate_inputs(&cases[0].request, NULL, NULL), ACLOP_ERR_PARAM, "inputs");
    assert_int_equal(inputs[0].rank, 77);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_last_step_of_a_sum_overflows),
        cmocka_unit_test(round_gets_ties_of_both_kinds_for_its_decimals),
        cmocka_unit_test(indices_reach_both_ends_and_are_negative_only_if_allowed),
        cmocka_unit_test(even_tiny_operands_differ),
        cmocka_unit_test(threads_and_the_rounding_mode_change_no_bit),
        cmocka_unit_test(what_the_operator_would_refuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
