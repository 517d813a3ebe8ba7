/* Random comparisons against a model that takes one element at a time. */
#include "support/files.h"

#include <fenv.h>

enum { LONGEST = 1700, TRIALS = 300 };

typedef struct sample {
    int count;
    float actual[LONGEST], expected[LONGEST];
} sample;

typedef struct element {
    double absolute, relative, ulps;
    bool differs, fails;
} element;

static double steps_from_zero(float x) {
    if (fabsf(x) < 0x1p-126F) {
        return ldexp(x, 149);
    }
    const int exponent = ilogbf(x);
    return copysign(ldexp(fabsf(x), 23 - exponent) + (exponent + 126) * 0x1p23, x);
}

static element judge(float a, float e, const aclop_comparison *c) {
    const aclop_rule_kind kind = c->rule.kind;
    if (!isfinite(a) || !isfinite(e)) {
        const bool same = a == e || (isnan(a) && isnan(e));
        return same ? (element){0} : (element){INFINITY, INFINITY, INFINITY, true, true};
    }
    const double error = fabs((double)a - e);
    const double size = fabsf(e);
    element x = {.absolute = error,
                 .relative =
                     error == 0 ? 0 : error / (size + (kind == ACLOP_RULE_ASCEND ? 1e-7 : 0)),
                 .ulps = fabs(steps_from_zero(a) - steps_from_zero(e)),
                 .differs = a != e || signbit(a) != signbit(e)};
    switch (kind) {
    case ACLOP_RULE_EXACT: x.fails = x.differs; break;
    case ACLOP_RULE_ULP: x.fails = x.ulps > 5; break;
    case ACLOP_RULE_ASCEND: x.fails = x.relative >= 10 * 0x1p-13; break;
    case ACLOP_RULE_TORCH:
        x.fails = c->expected_dtype == ACLOP_F32 ? fabsf(a - e) > 1e-5F + 1.3e-6F * fabsf(e)
                                                 : error > 1e-5 + 1.3e-6 * size;
        break;
    default: x.fails = error > c->rule.atol + 1.3e-6 * size; break;
    }
    return x;
}

static float special(random_source *random) {
    static const float values[] = {0, -0.0F, 0x1p-149F, INFINITY, -INFINITY, NAN};
    return values[random_below(random, COUNT_OF(values))];
}

/* From a few faults among identical tiles to errors everywhere, with or without special values. */
static void draw(sample *s, random_source *random) {
    s->count = 2 * (1 + random_below(random, LONGEST / 2));
    const int rarity = 1 << random_below(random, 11);
    const int widest = 1 + random_below(random, 24);
    const bool specials = one_in(random, 2);
    for (int i = 0; i < s->count; i++) {
        const float mantissa = (float)random_below(random, 2001) / 1000 - 1;
        float e = ldexpf(mantissa, -random_below(random, 8));
        e = specials && one_in(random, 50) ? special(random) : e;
        s->actual[i] = s->expected[i] = e;
        if (one_in(random, rarity)) {
            const float error = ldexpf(1, random_below(random, widest) - 28);
            s->actual[i] = specials && one_in(random, 50) ? special(random) : e + error;
        }
    }
}

static double finite_part(float x) {
    return isfinite(x) ? x : 0;
}

static int position(const aclop_difference *pair) {
    return (int)(pair->coordinate[0] * 2 + pair->coordinate[1]);
}

static void check_counts(const aclop_comparison *c, const element *x, int count) {
    static const double starts[ACLOP_ULP_BUCKETS] = {0, 1, 2, 4, 16, 256, 65536};
    int64_t histogram[ACLOP_ULP_BUCKETS] = {0};
    int failed = 0;
    int different = 0;
    int terms = 0;
    double sum = 0;
    bool fails_infinitely = false;
    for (int i = 0; i < count; i++) {
        failed += x[i].fails;
        different += x[i].differs;
        fails_infinitely |= x[i].fails && isinf(x[i].relative);
        terms += isfinite(x[i].relative) != 0;
        sum += isfinite(x[i].relative) ? x[i].relative : 0;
        int bucket = ACLOP_ULP_BUCKETS - 1;
        while (bucket > 0 && x[i].ulps < starts[bucket]) {
            bucket--;
        }
        histogram[bucket]++;
    }
    const double mean = terms ? sum / terms : 0;
    assert_int_equal(c->failed, failed);
    assert_int_equal(c->different, different);
    assert_memory_equal(c->histogram, histogram, sizeof histogram);
    assert_true(fabs(c->mean_finite_relative - mean) <= 1e-12 * mean);
    assert_true(c->mean_relative == (fails_infinitely ? INFINITY : c->mean_finite_relative));
    assert_int_equal(c->passed, !failed && (c->rule.kind != ACLOP_RULE_ASCEND || mean < 0x1p-13));
}

static void check_largest(const aclop_comparison *c, const element *x, int count) {
    int absolute = 0;
    int relative = 0;
    int ulps = 0;
    for (int i = 0; i < count; i++) {
        absolute = x[i].absolute > x[absolute].absolute ? i : absolute;
        relative = x[i].relative > x[relative].relative ? i : relative;
        ulps = x[i].ulps > x[ulps].ulps ? i : ulps;
    }
    assert_int_equal(position(&c->max_absolute), absolute);
    assert_int_equal(position(&c->max_relative), relative);
    assert_int_equal(position(&c->max_ulps), ulps);
    assert_true(c->max_absolute.absolute == x[absolute].absolute);
    assert_true(c->max_relative.relative == x[relative].relative);
    assert_true(c->max_ulps.ulps == (isinf(x[ulps].ulps) ? UINT64_MAX : (uint64_t)x[ulps].ulps));
}

static void check_failures(const aclop_comparison *c, element *x, int count) {
    int earliest = 0;
    while (earliest < count && !x[earliest].fails) {
        earliest++;
    }
    assert_true(earliest == count || position(&c->first_failure) == earliest);
    assert_int_equal(c->worst_count, c->failed < 5 ? c->failed : 5);
    for (int place = 0; place < c->worst_count; place++) {
        int worst = 0;
        for (int i = 0; i < count; i++) {
            worst =
                x[i].fails && (!x[worst].fails || x[i].absolute > x[worst].absolute) ? i : worst;
        }
        assert_int_equal(position(&c->worst[place]), worst);
        x[worst].fails = false;
    }
}

/* Of many values a sample is taken, whose median lies near theirs. */
static void check_cap(const aclop_comparison *c, const sample *s) {
    int below = 0;
    int above = 0;
    int sizes = 0;
    for (int i = 0; i < s->count; i++) {
        const double cap = 1.3e-6 * fabs(finite_part(s->expected[i]));
        sizes += cap > 0;
        below += cap > 0 && cap < c->rule.atol;
        above += cap > c->rule.atol;
    }
    const double most = (s->count > 255 ? 0.65 : 0.5) * sizes;
    assert_true(c->different == 0 || (below <= most && above <= most));
}

static void check_against_model(const aclop_comparison *c, const sample *s, aclop_rule_kind kind) {
    double aa = 0;
    double ee = 0;
    double ae = 0;
    for (int i = 0; i < s->count; i++) {
        aa += finite_part(s->actual[i]) * finite_part(s->actual[i]);
        ee += finite_part(s->expected[i]) * finite_part(s->expected[i]);
        ae += finite_part(s->actual[i]) * finite_part(s->expected[i]);
    }
    assert_true(fabs(c->cosine - ae / sqrt(aa * ee)) < 1e-12);
    static element x[LONGEST];
    for (int i = 0; i < s->count; i++) {
        x[i] = judge(s->actual[i], s->expected[i], c);
    }
    assert_int_equal(c->rule.kind, kind);
    if (kind == ACLOP_RULE_CLOSE) {
        check_cap(c, s);
    }
    check_counts(c, x, s->count);
    check_largest(c, x, s->count);
    check_failures(c, x, s->count);
}

/* The same values, column-major and misaligned. */
static aclop_tensor scattered(const float *values, int count, char *room) {
    for (int i = 0; i < count; i++) {
        memcpy(room + 1 + sizeof(float) * (size_t)(i % 2 * (count / 2) + i / 2), &values[i],
               sizeof(float));
    }
    aclop_tensor view = aclop_matrix(room + 1, ACLOP_F32, 2, count / 2);
    assert_ok(aclop_transpose(&view, 0, 1, &view));
    return view;
}

static void floats_agree_with_the_model(void **state) {
    (void)state;
    static sample s;
    static char room[sizeof s.actual + 1];
    static double wide[LONGEST];
    random_source random = {.seed = 1};
    for (int trial = 0; trial < TRIALS; trial++) {
        draw(&s, &random);
        const aclop_rule_kind kind = (aclop_rule_kind)(trial % 5);
        const aclop_rule rule = {.kind = kind, .ulps = kind == ACLOP_RULE_ULP ? 5 : 0};
        aclop_tensor actual = aclop_matrix(s.actual, ACLOP_F32, s.count / 2, 2);
        aclop_tensor expected = aclop_matrix(s.expected, ACLOP_F32, s.count / 2, 2);
        aclop_comparison plain;
        assert_ok(aclop_compare(&actual, &expected, &rule, &plain));
        check_against_model(&plain, &s, kind);

        /* Neither layout, width nor rounding mode changes a bit of the sums. */
        for (int i = 0; i < s.count; i++) {
            wide[i] = s.expected[i];
        }
        actual = scattered(s.actual, s.count, room);
        expected = aclop_matrix(wide, ACLOP_F64, s.count / 2, 2);
        aclop_comparison other;
        assert_int_equal(fesetround(FE_UPWARD), 0);
        assert_ok(aclop_compare(&actual, &expected, &rule, &other));
        assert_int_equal(fegetround(), FE_UPWARD);
        assert_int_equal(fesetround(FE_TONEAREST), 0);
        check_against_model(&other, &s, kind);
        assert_true(other.mean_relative == plain.mean_relative && other.cosine == plain.cosine);
    }
}

static void integers_agree_with_the_model(void **state) {
    (void)state;
    enum { COUNT = 600 };
    random_source random = {.seed = 2};
    for (aclop_dtype dtype = ACLOP_U8; dtype <= ACLOP_I64; dtype++) {
        static int64_t room[2][COUNT];
        aclop_tensor actual = aclop_matrix(room[0], dtype, COUNT / 2, 2);
        aclop_tensor expected = aclop_matrix(room[1], dtype, COUNT / 2, 2);
        const int lowest = aclop_dtype_is_signed(dtype) ? -128 : 0;
        element x[COUNT];
        for (int i = 0; i < COUNT; i++) {
            const int e = lowest + random_below(&random, 256);
            const int a = random_below(&random, 9) ? e : lowest + random_below(&random, 256);
            assert_ok(aclop_set(&actual, (int64_t[]){i / 2, i % 2}, aclop_int(a)));
            assert_ok(aclop_set(&expected, (int64_t[]){i / 2, i % 2}, aclop_int(e)));
            const double error = fabs((double)a - e);
            x[i] = (element){error, a == e ? 0 : error / fabs((double)e), error, a != e, a != e};
        }
        aclop_comparison c;
        assert_ok(aclop_compare(&actual, &expected, NULL, &c));
        check_counts(&c, x, COUNT);
        check_largest(&c, x, COUNT);
        check_failures(&c, x, COUNT);
    }
}

/* Long enough to be cut into slices, whose sums, leaders and gaps must join up. */
static void threads_change_nothing(void **state) {
    (void)state;
    enum { ROWS = 1500, COLUMNS = 1001, COUNT = ROWS * COLUMNS };
    static uint16_t bits[2][COUNT];
    random_source random = {.seed = 3};
    int64_t failed = 0;
    for (int i = 0; i < COUNT; i++) {
        const uint64_t drawn = random_bits(&random);
        const bool fails = i % COLUMNS >= 900 && (drawn & 1);
        bits[1][i] = (uint16_t)(0x3000 + (drawn >> 54));
        bits[0][i] = (uint16_t)(bits[1][i] + (fails ? 9 : drawn >> 1 & 1));
        failed += fails;
    }
    const int peaks[] = {1200 * COLUMNS + 950, 7 * COLUMNS + 950, 700 * COLUMNS + 950};
    for (int i = 0; i < 3; i++) {
        failed += bits[0][peaks[i]] - bits[1][peaks[i]] < 9;
        bits[0][peaks[i]] = (uint16_t)(0x7000 - i);
    }
    const aclop_tensor actual = aclop_matrix(bits[0], ACLOP_F16, ROWS, COLUMNS);
    const aclop_tensor expected = aclop_matrix(bits[1], ACLOP_F16, ROWS, COLUMNS);
    aclop_comparison c[2];
    char json[2][4096];
    for (int i = 0; i < 2; i++) {
        assert_ok(aclop_compare_with(&actual, &expected, NULL, &c[i],
                                     &(aclop_options){.threads = 1 + 2 * i}));
        assert_ok(aclop_report_comparison(
            &c[i],
            &(aclop_report){.buffer = json[i], .size = sizeof *json, .format = ACLOP_REPORT_JSON}));
    }
    assert_string_equal(json[0], json[1]);
    assert_int_equal(c->failed, failed);
    assert_true(c->where.period == COLUMNS && c->where.phase == 900 && c->where.width == 101);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(c->worst[i].coordinate[0], peaks[i] / COLUMNS);
    }
    assert_refused(aclop_compare_with(&actual, &expected, NULL, c, &(aclop_options){.threads = -1}),
                   ACLOP_ERR_PARAM, "threads");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(floats_agree_with_the_model),
                                       cmocka_unit_test(integers_agree_with_the_model),
                                       cmocka_unit_test(threads_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
