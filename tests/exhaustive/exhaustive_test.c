/* Every 32-bit input against the oracle, in 65,536 blocks of 65,536.
 *
 * Usage: exhaustive_test PATTERN STEP, to run the matching tests on every STEPth block. */
#include "support/models.h"
#include "support/testing.h"

enum { BLOCK = 1 << 16 };

static uint32_t block_step = 1;

static uint32_t floats[2][BLOCK];
static uint32_t float_results[2][BLOCK];
static uint16_t halves[2][BLOCK];
static uint16_t half_results[2][BLOCK];

/* A row of positive floats and a row of their negatives. The oracle takes most of the time, and
 * rounding is symmetric, so it computes only the first. */
static aclop_tensor floats_of_block(uint32_t block) {
    for (uint32_t i = 0; i < BLOCK; i++) {
        floats[0][i] = block << 16 | i;
        floats[1][i] = floats[0][i] | UINT32_C(1) << 31;
    }
    return aclop_matrix(floats, ACLOP_F32, 2, BLOCK);
}

/* What negating this positive input does to the result's bits. */
static uint64_t sign_for(uint32_t input, aclop_dtype result) {
    bool is_nan = input > 0x7f800000;
    return is_nan ? 0 : UINT64_C(1) << (8 * size_of(result) - 1);
}

static void expect(uint32_t input, uint64_t actual, uint64_t expected) {
    if (actual != expected) {
        fail_msg("%#x gives %#x, not %#x", (unsigned)input, (unsigned)actual, (unsigned)expected);
    }
}

static void narrow_every_float(void **state) {
    aclop_dtype dtype = *(aclop_dtype *)*state;
    aclop_tensor out = aclop_matrix(half_results, dtype, 2, BLOCK);
    for (uint32_t block = 0; block < BLOCK / 2; block += block_step) {
        aclop_tensor source = floats_of_block(block);
        assert_ok(aclop_copy(&source, &out));
        for (uint32_t i = 0; i < BLOCK; i++) {
            uint64_t expected = converted(ACLOP_F32, dtype, floats[0][i]);
            expect(floats[0][i], half_results[0][i], expected);
            expect(floats[1][i], half_results[1][i], expected ^ sign_for(floats[0][i], dtype));
        }
    }
}

static void check_round(const aclop_tensor *self, int64_t decimals) {
    formula_context context = {.dtype = ACLOP_F32};
    round_model.prepare(aclop_int(decimals), &context);
    aclop_tensor out = aclop_matrix(float_results, ACLOP_F32, 2, BLOCK);
    assert_ok(aclop_round_out(self, decimals, &out, NULL));
    for (uint32_t i = 0; i < BLOCK; i++) {
        uint64_t expected;
        round_model.formula(&context, &(uint64_t){floats[0][i]}, &expected);
        expect(floats[0][i], float_results[0][i], expected);
        expect(floats[1][i], float_results[1][i], expected ^ sign_for(floats[0][i], ACLOP_F32));
    }
}

static void round_every_float(void **state) {
    for (uint32_t block = 0; block < BLOCK / 2; block += block_step) {
        aclop_tensor self = floats_of_block(block);
        check_round(&self, *(int64_t *)*state);
    }
}

/* Each whole number that unscaling can be given. */
static void round_every_quotient(void **state) {
    (void)state;
    double power = 1;
    for (int decimals = 1; decimals <= 10; decimals++) {
        power *= 10;
        for (uint32_t block = 0; block < (1 << 24) / BLOCK; block += block_step) {
            for (uint32_t i = 0; i < BLOCK; i++) {
                double quotient = (block * BLOCK + i) / power;
                floats[0][i] = (uint32_t)float_bits(ACLOP_F32, quotient);
                floats[1][i] = (uint32_t)float_bits(ACLOP_F32, -quotient);
            }
            aclop_tensor self = aclop_matrix(floats, ACLOP_F32, 2, BLOCK);
            check_round(&self, decimals);
        }
    }
}

static void add_every_pair_of_halves(void **state) {
    (void)state;
    formula_context context = {.dtype = ACLOP_F16};
    add_relu_model.prepare(aclop_int(1), &context);
    aclop_tensor self = aclop_vector(halves[0], ACLOP_F16, BLOCK);
    aclop_tensor other = aclop_vector(halves[1], ACLOP_F16, BLOCK);
    aclop_tensor out = aclop_vector(half_results, ACLOP_F16, BLOCK);
    for (uint32_t block = 0; block < BLOCK; block += block_step) {
        for (uint32_t i = 0; i < BLOCK; i++) {
            halves[0][i] = (uint16_t)block;
            halves[1][i] = (uint16_t)i;
        }
        assert_ok(aclop_add_relu_out(&self, &other, aclop_int(1), &out, NULL));
        for (uint32_t i = 0; i < BLOCK; i++) {
            uint64_t expected;
            add_relu_model.formula(&context, (uint64_t[]){block, i}, &expected);
            expect(block << 16 | i, half_results[0][i], expected);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3 || (block_step = (uint32_t)strtoul(argv[2], NULL, 10)) == 0) {
        fputs("usage: exhaustive_test PATTERN STEP\n", stderr);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        {"narrow_to_f16", narrow_every_float, .initial_state = &(aclop_dtype){ACLOP_F16}},
        {"narrow_to_bf16", narrow_every_float, .initial_state = &(aclop_dtype){ACLOP_BF16}},
        {"round_to_hundreds", round_every_float, .initial_state = &(int64_t){-2}},
        {"round_to_units", round_every_float, .initial_state = &(int64_t){0}},
        {"round_to_hundredths", round_every_float, .initial_state = &(int64_t){2}},
        {"round_quotients", round_every_quotient, .initial_state = NULL},
        {"add_relu", add_every_pair_of_halves, .initial_state = NULL},
    };
    cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
