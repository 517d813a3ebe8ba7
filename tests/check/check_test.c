/* The verdict's contract: what it reports, what it refuses, and what may not change it. */
#include "check/verdicts.h"

#include <fenv.h>

static scene memory;
static aclop_tensor self, a, b, dump;
static aclop_call addcmul;

/* A right f16 Addcmul that rounds at every step. */
static int set_up(void **state) {
    (void)state;
    self = uniform(&memory, ACLOP_F16, 33, 1000, 1);
    a = uniform(&memory, ACLOP_F16, 33, 1000, 2);
    b = uniform(&memory, ACLOP_F16, 33, 1000, 3);
    addcmul = aclop_addcmul_call(&self, &a, &b, aclop_float(0.3));
    assert_ok(addcmul.run(&addcmul, &dump, &(aclop_options){.numerics = ACLOP_STEPWISE}));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    scene_free(&memory);
    memory = (scene){0};
    aclop_tensor_free(&dump);
    return 0;
}

static void zero_the_tail(void) {
    memset((uint16_t *)dump.data + 33000 - 8, 0, 8 * sizeof(uint16_t));
}

static void a_failure_is_placed_explained_and_accounted_for(void **state) {
    (void)state;
    const uint64_t right = load(&dump, (int64_t[]){32, 992});
    zero_the_tail();
    const aclop_verdict verdict = verdict_of(addcmul, &dump, NULL);
    assert_cause(&verdict, "unwritten", "0");
    assert_int_equal(verdict.cause_count, 1);
    assert_int_equal(verdict.causes[0].explains, 8);
    assert_int_equal(verdict.comparison.failed, 8);
    assert_int_equal(verdict.comparison.different, 8); /* from stepwise, the nearest recipe */
    assert_int_equal(verdict.comparison.where.pattern, ACLOP_PATTERN_TAIL);
    assert_int_equal(verdict.comparison.where.first, 32992);

    const aclop_element_account *first = &verdict.first_failure;
    for (int i = 0; i < 3; i++) {
        assert_int_equal(first->operands[i], load(addcmul.inputs[i], (int64_t[]){32, 992}));
    }
    const double least = float_value(ACLOP_F16, first->least);
    const double greatest = float_value(ACLOP_F16, first->greatest);
    assert_true(first->has_range && !first->allows_nan && greatest - least < 0.002);
    assert_true(least <= float_value(ACLOP_F16, right) &&
                float_value(ACLOP_F16, right) <= greatest);
}

static void peers_pass_under_every_recipe(void **state) {
    (void)state;
    static const char *const dumps[] = {DATA "addcmul_numpy.bin:f16:8x64",
                                        DATA "addcmul_torch.bin:f16:8x64"};
    aclop_tensor inputs[] = {load_file(DATA "self.npy"), load_file(DATA "a.npy"),
                             load_file(DATA "b.npy")};
    const aclop_call call =
        aclop_addcmul_call(&inputs[0], &inputs[1], &inputs[2], aclop_float(0.3));
    for (int i = 0; i < 2 * ACLOP_RECIPE_COUNT; i++) {
        aclop_tensor peer = load_file(dumps[i % 2]);
        assert_true(
            verdict_of(call, &peer, &(aclop_options){.numerics = (aclop_numerics)(i / 2)}).passed);
        aclop_tensor_free(&peer);
    }
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        aclop_tensor_free(&inputs[i]);
    }
}

/* Orders differ most when both round against each other at every step, which takes many elements.
 */
static void every_order_of_f64_factors_passes(void **state) {
    (void)state;
    enum { MANY = 150000 };
    const aclop_tensor x = uniform(&memory, ACLOP_F64, 3, MANY, 6);
    const double *s = x.data;
    double *results = (double *)scene_allocate(&memory, MANY * sizeof(double));
    const aclop_tensor actual = aclop_vector(results, ACLOP_F64, MANY);
    aclop_tensor rows[3];
    for (int64_t i = 0; i < 3; i++) {
        rows[i] = aclop_vector(s + MANY * i, ACLOP_F64, MANY);
    }
    for (int64_t first = 1; first <= 2; first++) {
        for (int i = 0; i < MANY; i++) {
            results[i] = s[i] + (s[MANY * first + i] * 42) * s[MANY * (3 - first) + i];
        }
        assert_true(verdict_of(aclop_addcmul_call(&rows[0], &rows[1], &rows[2], aclop_float(42)),
                               &actual, NULL)
                        .passed);
    }
}

static void devices_that_reproduce_the_dump_are_named(void **state) {
    (void)state;
    const bool *devices = NULL;
    const aclop_verdict verdict = verdict_of(addcmul, &dump, NULL);
    devices = verdict.diagnosis.exact_devices;
    assert_true(devices[ACLOP_ASCEND_910] && devices[ACLOP_ASCEND_910B] &&
                !devices[ACLOP_ASCEND_950]);

    assert_ok(addcmul.run(&addcmul, &dump, &(aclop_options){.device = ACLOP_ASCEND_950}));
    aclop_diagnosis found;
    devices = found.exact_devices;
    assert_ok(aclop_diagnose(&addcmul, &dump, &found, NULL));
    assert_true(!devices[ACLOP_ASCEND_910] && !devices[ACLOP_ASCEND_910B] &&
                devices[ACLOP_ASCEND_950]);
    assert_ok(aclop_diagnose(&addcmul, &dump, &found, &(aclop_options){.saturate = true}));
    assert_false(devices[ACLOP_ASCEND_950]); /* it refuses to saturate */
}

static void another_rule_blames_nothing_for_mere_rounding(void **state) {
    (void)state;
    aclop_verdict verdict;
    assert_ok(
        aclop_check(&addcmul, &dump, &(aclop_rule){.kind = ACLOP_RULE_EXACT}, &verdict, NULL));
    assert_cause(&verdict, NULL, "");
    assert_true(verdict.comparison.failed > 1000);
    assert_int_equal(verdict.within_rounding, verdict.comparison.failed);

    const aclop_rule exact = {.kind = ACLOP_RULE_EXACT};
    assert_ok(aclop_check_against(&addcmul, &dump, &dump, &exact, &verdict, NULL));
    assert_true(verdict.passed);
    assert_ok(aclop_check_against(&addcmul, &dump, &self, NULL, &verdict, NULL));
    assert_true(verdict.passed); /* `rounding` needs no golden */
}

static void a_share_may_be_forgiven(void **state) {
    (void)state;
    zero_the_tail();
    for (int forgiven = 7; forgiven <= 8; forgiven++) {
        const aclop_rule rule = {.kind = ACLOP_RULE_ROUNDING, .allow = (forgiven + 0.5) / 33000};
        aclop_verdict verdict;
        assert_ok(aclop_check(&addcmul, &dump, &rule, &verdict, NULL));
        assert_int_equal(verdict.passed, forgiven == 8);
    }
}

static aclop_status run_own(const aclop_call *call, aclop_tensor *out,
                            const aclop_options *options) {
    const aclop_call *inner = call->context;
    return inner->run(inner, out, options);
}

static void an_unknown_formula_allows_what_lies_between_the_recipes(void **state) {
    (void)state;
    const aclop_call own = {run_own, .context = &addcmul};
    aclop_tensor results[ACLOP_RECIPE_COUNT] = {{0}};
    const int64_t at[] = {0, 6};
    double least = INFINITY;
    double greatest = -INFINITY;
    for (int i = 0; i < ACLOP_RECIPE_COUNT; i++) {
        assert_ok(own.run(&own, &results[i], &(aclop_options){.numerics = (aclop_numerics)i}));
        least = fmin(least, float_value(ACLOP_F16, load(&results[i], at)));
        greatest = fmax(greatest, float_value(ACLOP_F16, load(&results[i], at)));
        aclop_tensor_free(&results[i]);
    }
    store(&dump, at, float_bits(ACLOP_F16, (2 * least + greatest) / 3));
    assert_true(least < greatest && verdict_of(own, &dump, NULL).passed);
    store(&dump, at, float_bits(ACLOP_F16, greatest + 1e-5));
    const aclop_verdict verdict = verdict_of(own, &dump, NULL);
    assert_int_equal(verdict.comparison.failed, 1);
    assert_null(verdict.op);
    assert_int_equal(verdict.first_failure.least, float_bits(ACLOP_F16, least));
    assert_int_equal(verdict.first_failure.greatest, float_bits(ACLOP_F16, greatest));
}

static void a_gather_shows_its_index_and_where_the_value_came_from(void **state) {
    (void)state;
    const aclop_tensor table = parse_tensor(&memory, "i16 [[10, 21, 32], [43, 54, 65]]");
    const aclop_tensor index = parse_tensor(&memory, "i32 [[0], [-1]]");
    const aclop_tensor wrong = parse_tensor(&memory, "i16 [[10], [43]]");
    aclop_verdict verdict = verdict_of(aclop_gather_call(&table, 1, &index), &wrong, NULL);
    assert_int_equal(verdict.comparison.rule.kind, ACLOP_RULE_EXACT);
    assert_int_equal(verdict.first_failure.operands[0], 65);
    assert_int_equal((int64_t)verdict.first_failure.operands[1], -1);
    assert_int_equal(verdict.first_failure.found_at, 0);
    store(&wrong, (int64_t[]){1, 0}, 21);
    verdict = verdict_of(aclop_gather_call(&table, 1, &index), &wrong, NULL);
    assert_int_equal(verdict.first_failure.found_at, -1);
}

static void tiles_in_the_wrong_place_are_shifted(void **state) {
    (void)state;
    uint16_t *values = dump.data;
    uint16_t tile[256];
    memcpy(tile, values + 1024, sizeof tile);
    memcpy(values + 1024, values + 9216, sizeof tile);
    memcpy(values + 9216, tile, sizeof tile);
    aclop_verdict verdict = verdict_of(addcmul, &dump, NULL);
    assert_cause(&verdict, "shifted", "distance of 8192");
    for (int i = 1000; i < 33000; i++) {
        values[i] = values[i % 1000];
    }
    verdict = verdict_of(addcmul, &dump, NULL);
    assert_cause(&verdict, "shifted", "first 1000 results");
}

static void a_shift_is_found_among_three_values(void **state) {
    (void)state;
    const aclop_call call = aclop_round_call(&self, 0);
    assert_ok(call.run(&call, &dump, NULL));
    memmove((uint16_t *)dump.data + 1, dump.data, 32999 * sizeof(uint16_t));
    const aclop_verdict verdict = verdict_of(call, &dump, NULL);
    assert_cause(&verdict, "shifted", "(k = -1)");
}

static void bad_arguments_are_refused_and_leave_the_verdict_alone(void **state) {
    (void)state;
    aclop_verdict verdict = {.cause_count = 77};
    aclop_diagnosis diagnosis;
    aclop_tensor other = dump;
    other.dtype = ACLOP_BF16;
    assert_refused(aclop_check(&addcmul, &other, NULL, &verdict, NULL), ACLOP_ERR_TYPE,
                   "aclop_check: |is bf16|is f16");
    assert_refused(aclop_diagnose(&addcmul, &other, &diagnosis, NULL), ACLOP_ERR_TYPE,
                   "is bf16|is f16");
    other = flat(&dump);
    assert_refused(aclop_check(&addcmul, &other, NULL, &verdict, NULL), ACLOP_ERR_SHAPE,
                   "[33000]|[33, 1000]");
    const aclop_call huge = aclop_addcmul_call(&self, &a, &b, aclop_float(1e6));
    assert_refused(aclop_check(&huge, &dump, NULL, &verdict, NULL), ACLOP_ERR_VALUE, "value|f16");
    assert_refused(aclop_check(NULL, &dump, NULL, &verdict, NULL), ACLOP_ERR_PARAM, "call");
    assert_refused(aclop_check(&(aclop_call){0}, &dump, NULL, &verdict, NULL), ACLOP_ERR_PARAM,
                   "run");
    assert_refused(aclop_check(&addcmul, NULL, NULL, &verdict, NULL), ACLOP_ERR_PARAM, "actual");
    assert_refused(aclop_check(&addcmul, &dump, NULL, NULL, NULL), ACLOP_ERR_PARAM, "verdict");
    assert_refused(aclop_check(&addcmul, &dump, &(aclop_rule){.kind = 99}, &verdict, NULL),
                   ACLOP_ERR_PARAM, "99");
    assert_refused(aclop_check_against(&addcmul, &dump, NULL, NULL, &verdict, NULL),
                   ACLOP_ERR_PARAM, "golden");
    assert_int_equal(verdict.cause_count, 77);
}

static void success_keeps_the_last_error_though_a_recipe_refuses(void **state) {
    (void)state;
    const aclop_tensor table = parse_tensor(&memory, "i64 [1, 2]");
    const aclop_tensor index = parse_tensor(&memory, "i32 [-2, -1]");
    const aclop_call call = aclop_gather_call(&table, 0, &index);
    aclop_diagnosis diagnosis;
    warnings seen = {0};
    assert_refused(aclop_view(NULL, NULL), ACLOP_ERR_PARAM, "");
    assert_ok(aclop_diagnose(&call, &table, &diagnosis, NULL));
    assert_true(
        verdict_of(call, &table, &(aclop_options){.warn = record_warning, .warn_context = &seen})
            .passed);
    assert_int_equal(diagnosis.different[ACLOP_TORCH], -1);
    assert_string_equal(aclop_last_error(), "aclop_view: source is NULL");
    assert_int_equal(seen.count, 1);
}

static void assert_same_findings(const aclop_verdict *verdict, const aclop_verdict *model) {
    assert_int_equal(verdict->comparison.failed, model->comparison.failed);
    assert_memory_equal(verdict->diagnosis.different, model->diagnosis.different,
                        sizeof model->diagnosis.different);
    assert_cause(verdict, model->causes[0].name, model->causes[0].text);
    assert_int_equal(verdict->causes[0].explains, model->causes[0].explains);
    assert_int_equal(verdict->worst[2].least, model->worst[2].least);
}

static void threads_layout_and_the_rounding_mode_change_nothing(void **state) {
    (void)state;
    const aclop_tensor x = uniform(&memory, ACLOP_F32, 301, 997, 4);
    const aclop_tensor row = uniform(&memory, ACLOP_F16, 1, 997, 5);
    const aclop_call call = aclop_add_relu_call(&x, &row, aclop_float(0.3));
    aclop_tensor_free(&dump);
    assert_ok(aclop_add_relu(&x, &row, aclop_float(0.35), &dump, NULL));
    const aclop_verdict model = verdict_of(call, &dump, NULL);
    assert_cause(&model, "wrong-scalar", "alpha is 0.35,");

    aclop_verdict verdict = verdict_of(call, &dump, &(aclop_options){.threads = 4});
    assert_same_findings(&verdict, &model);
    aclop_tensor strided =
        scene_tensor(&memory, &(random_source){0}, dump, TRANSPOSED | MISALIGNED);
    assert_ok(aclop_copy(&dump, &strided));
    assert_int_equal(fesetround(FE_UPWARD), 0);
    verdict = verdict_of(call, &strided, NULL);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_same_findings(&verdict, &model);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_failure_is_placed_explained_and_accounted_for),
        TEST(peers_pass_under_every_recipe),
        TEST(every_order_of_f64_factors_passes),
        TEST(devices_that_reproduce_the_dump_are_named),
        TEST(another_rule_blames_nothing_for_mere_rounding),
        TEST(a_share_may_be_forgiven),
        TEST(an_unknown_formula_allows_what_lies_between_the_recipes),
        TEST(a_gather_shows_its_index_and_where_the_value_came_from),
        TEST(tiles_in_the_wrong_place_are_shifted),
        TEST(a_shift_is_found_among_three_values),
        TEST(bad_arguments_are_refused_and_leave_the_verdict_alone),
        TEST(success_keeps_the_last_error_though_a_recipe_refuses),
        TEST(threads_layout_and_the_rounding_mode_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
