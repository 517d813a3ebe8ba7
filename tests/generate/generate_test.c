/* Generated inputs: the sequence, the ranges, the edges and gather's indices. */
#include "support/files.h"

#include <fenv.h>

static aclop_tensor generate(aclop_dtype dtype, int64_t count, aclop_generator generator) {
    aclop_tensor tensor = {0};
    assert_ok(aclop_generate(dtype, 1, &count, &generator, &tensor));
    return tensor;
}

static aclop_generator between(double low, double high) {
    return (aclop_generator){.low = aclop_float(low), .high = aclop_float(high)};
}

static void assert_generates(const char *path, aclop_generator generator) {
    aclop_tensor wanted = load_file(path);
    aclop_tensor got = generate(wanted.dtype, wanted.shape[0], generator);
    assert_true(same_elements(&got, &wanted));
    aclop_tensor_free(&got);
    aclop_tensor_free(&wanted);
}

static void the_sequence_is_the_documented_one(void **state) {
    (void)state;
    const int64_t quarter = INT64_C(1) << 62;
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    assert_generates(DATA "seed7_f32.npy",
                     (aclop_generator){.seed = 7, .low = aclop_int(-4), .high = aclop_int(3)});
    assert_generates(
        DATA "seed7_i64.npy",
        (aclop_generator){.seed = 7, .low = aclop_int(-quarter), .high = aclop_int(quarter + 5)});
    assert_int_equal(fegetround(), FE_DOWNWARD);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
}

/* Checks that the values stay within [least, greatest] and come within `slack` of both. */
static void assert_spans(aclop_dtype dtype, aclop_generator generator, double least,
                         double greatest, double slack) {
    aclop_tensor tensor = generate(dtype, 3000, generator);
    double low = INFINITY;
    double high = -INFINITY;
    for (int64_t i = 0; i < 3000; i++) {
        const double value = value_at(&tensor, i);
        assert_true(value >= least && value <= greatest);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    assert_true(low <= least + slack && high >= greatest - slack);
    aclop_tensor_free(&tensor);
}

static void values_fill_their_range_and_stay_in_it(void **state) {
    (void)state;
    const aclop_generator usual = {0};
    assert_spans(ACLOP_BOOL, usual, 0, 1, 0);
    assert_spans(ACLOP_U32, usual, 0, 99, 0);
    assert_spans(ACLOP_I16, usual, -100, 99, 0);
    assert_spans(ACLOP_BF16, usual, -1, 1 - 0x1p-8, 0);
    assert_spans(ACLOP_I8, between(-128, 128), -128, 127, 0);
    assert_spans(ACLOP_I32, between(-2.5, 2.5), -2, 2, 0);
    assert_spans(ACLOP_U64, between(0, 0x1p64), 0, 0x1p64, 0x1p57);
    assert_spans(ACLOP_I64, between(-0x1p63, 0x1p63), -0x1p63, 0x1p63, 0x1p57);
    assert_spans(ACLOP_F16, between(2048.5, 2060), 2050, 2058, 0);
    assert_spans(ACLOP_F16, between(-0x1p-22, 0), -0x1p-22, -0x1p-24, 0);
    assert_spans(ACLOP_F64, between(-1.7e308, 1.7e308), -1.7e308, 1.7e308, 1e306);
}

static void impossible_ranges_are_refused(void **state) {
    (void)state;
    const struct {
        aclop_dtype dtype;
        double low, high;
        const char *cause;
    } cases[] = {{ACLOP_U8, -1, 5, "from -1 up to but not including 5 goes beyond"},
                 {ACLOP_U8, 0, 257, "beyond"},
                 {ACLOP_BOOL, 0, 3, "beyond"},
                 {ACLOP_I64, 0, 1e300, "beyond"},
                 {ACLOP_I32, 0, NAN, "beyond"},
                 {ACLOP_I32, 5, 5, "holds no value of i32"},
                 {ACLOP_I32, 0.2, 0.8, "no value"},
                 {ACLOP_F16, 0, 1e5, "beyond the finite values of f16"},
                 {ACLOP_F32, NAN, 1, "beyond"},
                 {ACLOP_F32, 1, -1, "no value"},
                 {ACLOP_F16, 2048.5, 2050, "no value"}};
    aclop_tensor untouched = {.rank = 77};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const aclop_generator range = between(cases[i].low, cases[i].high);
        assert_refused(aclop_generate(cases[i].dtype, 0, NULL, &range, &untouched), ACLOP_ERR_VALUE,
                       cases[i].cause);
    }
    assert_refused(aclop_generate(ACLOP_F32, 1, (int64_t[]){-1}, NULL, &untouched), ACLOP_ERR_PARAM,
                   "aclop_generate: ");
    assert_refused(aclop_generate(ACLOP_F32, 0, NULL, NULL, NULL), ACLOP_ERR_PARAM, "result");
    assert_int_equal(untouched.rank, 77);
}

static bool holds(const aclop_tensor *tensor, double wanted) {
    bool found = false;
    for (int64_t i = 0; i < tensor->shape[0]; i++) {
        const double value = value_at(tensor, i);
        found |= isnan(wanted) ? isnan(value) != 0
                               : value == wanted && !signbit(value) == !signbit(wanted);
    }
    return found;
}

static void every_edge_appears_when_there_is_room(void **state) {
    (void)state;
    const struct {
        aclop_dtype dtype;
        double subnormal, normal, largest;
    } types[] = {{ACLOP_F16, 0x1p-24, 0x1p-14, 65504},
                 {ACLOP_BF16, 0x1p-133, 0x1p-126, 0x1.FEp127},
                 {ACLOP_F32, 0x1p-149, 0x1p-126, 0x1.FFFFFEp127},
                 {ACLOP_F64, 0x1p-1074, 0x1p-1022, 0x1.FFFFFFFFFFFFFp1023}};
    for (size_t t = 0; t < 2 * COUNT_OF(types); t++) {
        aclop_tensor tensor = generate(types[t / 2].dtype, t % 2 ? 23 : 200,
                                       (aclop_generator){.seed = t, .edges = true});
        const double edges[] = {0,
                                types[t / 2].subnormal,
                                types[t / 2].normal,
                                0.5,
                                1.5,
                                2.5,
                                types[t / 2].largest,
                                INFINITY,
                                NAN};
        for (size_t i = 0; i < COUNT_OF(edges); i++) {
            assert_true(holds(&tensor, edges[i]) && holds(&tensor, -edges[i]));
        }
        aclop_tensor_free(&tensor);
    }
    aclop_tensor tensor = generate(ACLOP_I32, 12, (aclop_generator){.edges = true});
    assert_true(holds(&tensor, INT32_MIN) && holds(&tensor, INT32_MAX) && holds(&tensor, -25));
    aclop_tensor_free(&tensor);
    tensor = generate(ACLOP_BOOL, 2, (aclop_generator){.edges = true});
    assert_true(holds(&tensor, 0) && holds(&tensor, 1));
    aclop_tensor_free(&tensor);
}

static void edges_replace_one_element_in_eight(void **state) {
    (void)state;
    aclop_tensor plain = generate(ACLOP_F64, 803, (aclop_generator){.seed = 5});
    aclop_tensor salted = generate(ACLOP_F64, 803, (aclop_generator){.seed = 5, .edges = true});
    int replaced = 0;
    for (int64_t i = 0; i < 803; i++) {
        replaced += value_at(&plain, i) != value_at(&salted, i);
    }
    assert_int_equal(replaced, 100);
    aclop_tensor_free(&plain);
    aclop_tensor_free(&salted);
}

static void indices_cover_the_dimension(void **state) {
    (void)state;
    float values[6] = {0};
    aclop_tensor self = aclop_matrix(values, ACLOP_F32, 2, 3);
    aclop_tensor index = {0};
    assert_ok(aclop_generate_index(&self, -1, 50, ACLOP_I64, 1, &index));
    assert_true(index.rank == 2 && index.shape[0] == 2 && index.shape[1] == 50);
    unsigned seen = 0;
    for (int i = 0; i < 100; i++) {
        assert_in_range(((int64_t *)index.data)[i], 0, 2);
        seen |= 1U << ((int64_t *)index.data)[i];
    }
    assert_int_equal(seen, 7);
    aclop_tensor_free(&index);

    assert_refused(aclop_generate_index(&self, 2, 1, ACLOP_I32, 0, &index), ACLOP_ERR_PARAM, "dim");
    assert_refused(aclop_generate_index(&self, 0, 1, ACLOP_U8, 0, &index), ACLOP_ERR_TYPE, "u8");
    assert_refused(aclop_generate_index(&self, 0, 1, ACLOP_I32, 0, &self), ACLOP_ERR_PARAM, "self");
    self.shape[0] = 0;
    assert_refused(aclop_generate_index(&self, 0, 1, ACLOP_I32, 0, &index), ACLOP_ERR_SHAPE,
                   "[0, 3]");
    self.rank = 0;
    assert_ok(aclop_generate_index(&self, 0, 2, ACLOP_I32, 0, &index));
    assert_true(index.rank == 1 && value_at(&index, 0) == 0 && value_at(&index, 1) == 0);
    aclop_tensor_free(&index);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_sequence_is_the_documented_one),
                                       cmocka_unit_test(values_fill_their_range_and_stay_in_it),
                                       cmocka_unit_test(impossible_ranges_are_refused),
                                       cmocka_unit_test(every_edge_appears_when_there_is_room),
                                       cmocka_unit_test(edges_replace_one_element_in_eight),
                                       cmocka_unit_test(indices_cover_the_dimension)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
