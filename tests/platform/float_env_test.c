/* A caller's rounding mode and flush-to-zero flags change no result, and are left as they were. */
#include "support/models.h"
#include "support/plan.h"
#include "support/silent_model.h"
#include "support/testing.h"

#include <fenv.h>
#include <math.h>

#if defined(__x86_64__) && defined(__GNUC__)
#include <xmmintrin.h>

/* fegetround reads the x87 unit's mode, so it cannot see a change to MXCSR alone. */
enum { FLUSH_TO_ZERO = 0x8040, ROUND_UP_IN_REGISTER = 0x4000, STICKY_FLAGS = 0x3f };

static uint64_t read_control(void) {
    return _mm_getcsr() & ~(unsigned)STICKY_FLAGS;
}

static void write_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}
#elif defined(__aarch64__) && defined(__GNUC__)
enum { FLUSH_TO_ZERO = 1 << 24, ROUND_UP_IN_REGISTER = 1 << 22 };

static uint64_t read_control(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

static void write_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}
#else
/* Elsewhere only the rounding modes are tested. */
enum { FLUSH_TO_ZERO = 0, ROUND_UP_IN_REGISTER = 0 };

static uint64_t read_control(void) {
    return 0;
}

static void write_control(uint64_t control) {
    (void)control;
}
#endif

static const struct {
    int rounding;
    uint64_t control;
} environments[] = {
    {FE_UPWARD, 0},
    {FE_DOWNWARD, 0},
    {FE_TOWARDZERO, FLUSH_TO_ZERO},
    {FE_TONEAREST, FLUSH_TO_ZERO},
    {FE_TONEAREST, ROUND_UP_IN_REGISTER},
};

static int disturbed_rounding;
static uint64_t disturbed_control;

static void disturb(uint64_t seed) {
    size_t choice = seed % COUNT_OF(environments);
    assert_int_equal(fesetround(environments[choice].rounding), 0);
    write_control(read_control() | environments[choice].control);
    disturbed_rounding = fegetround();
    disturbed_control = read_control();
}

/* The oracle needs the default environment back. Passes the call's status on. */
static aclop_status restore(aclop_status status) {
    int rounding = fegetround();
    uint64_t control = read_control();
    assert_int_equal(fesetenv(FE_DFL_ENV), 0);
    assert_int_equal(rounding, disturbed_rounding);
    assert_int_equal(control, disturbed_control);
    return status;
}

static void check_disturbed(call made, uint64_t seed) {
    prediction expected = predict(&made);
    disturb(seed);
    assert_true(conclude(&made, &expected, restore(invoke(&made))));
}

static void operators_ignore_the_environment(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6000; seed++) {
        const operator_model *model = all_models[seed % MODEL_COUNT];
        random_source random = {.seed = seed};
        plan wanted = random_plan(model, &random, 150);
        check_disturbed(stage(model, &wanted, &random), seed);
    }
}

static void worker_threads_ignore_the_environment(void **state) {
    (void)state;
    plan wanted = plan_for_threads(&addcmul_model);
    check_disturbed(stage(&addcmul_model, &wanted, &(random_source){0}), 2);
}

static void silent_check_and_the_monitor_ignore_the_environment(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        silent_call made = random_silent_call(&(random_source){.seed = seed}, 3);
        aclop_monitor_report measured;
        aclop_monitor_report given;
        double norm = fabs(
            float_value(ACLOP_F64, random_value(&(random_source){.seed = seed}, ACLOP_F64, true)));
        disturb(seed);
        assert_ok(restore(aclop_monitor_step(&(aclop_monitor){0}, made.tensors, &measured, NULL)));
        disturb(seed);
        assert_ok(restore(aclop_monitor_step_norm(&(aclop_monitor){0}, norm, &given, NULL)));
        assert_int_equal(float_bits(ACLOP_F32, measured.norm),
                         float_bits(ACLOP_F32, norm_of(made.tensors)));
        assert_int_equal(float_bits(ACLOP_F32, given.norm), float_bits(ACLOP_F32, norm));
        silent_prediction expected = predict_silent(&made);
        disturb(seed);
        assert_true(conclude_silent(&made, &expected, restore(invoke_silent(&made))));
    }
}

static void copies_ignore_the_environment(void **state) {
    (void)state;
    random_source random = {0};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        scene memory = {0};
        aclop_tensor like = described(random_dtype(&random), 1, (int64_t[]){100});
        aclop_tensor source = scene_tensor(&memory, &random, like, DENSE);
        like.dtype = random_dtype(&random);
        aclop_tensor copy = scene_tensor(&memory, &random, like, DENSE);
        fill_random(&source, &random, true);
        scene_snapshot(&memory);
        scene_expect(&memory, &copy, &source);
        aclop_tensor conversion;
        disturb(seed);
        assert_ok(restore(aclop_copy(&source, &copy)));
        disturb(seed);
        assert_ok(restore(aclop_convert(&source, like.dtype, &conversion)));
        assert_true(scene_as_expected(&memory) && same_elements(&conversion, &copy));
        aclop_tensor_free(&conversion);
        scene_free(&memory);
    }
}

static void single_values_ignore_the_environment(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < COUNT_OF(environments); seed++) {
        aclop_tensor pair = aclop_vector((float[]){0, 0}, ACLOP_F32, 2);
        double widened;
        disturb(seed);
        uint16_t f16 = aclop_f16_from_float(0x1.4p-23F);
        uint16_t bf16 = aclop_bf16_from_float(0x1.cp-132F);
        aclop_status rounding_up = aclop_set(&pair, (int64_t[]){0}, aclop_float(0x1.cp-148));
        aclop_status rounding_down = aclop_set(&pair, (int64_t[]){1}, aclop_int(16777217));
        assert_ok(restore(aclop_get_float(&pair, origin, &widened)));
        assert_ok(rounding_up);
        assert_ok(rounding_down);
        assert_tensor(&pair, "f32 [#4, 16777216]");
        assert_true(f16 == 2 && bf16 == 4 && widened == 0x1p-147);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_ignore_the_environment),
        cmocka_unit_test(worker_threads_ignore_the_environment),
        cmocka_unit_test(silent_check_and_the_monitor_ignore_the_environment),
        cmocka_unit_test(copies_ignore_the_environment),
        cmocka_unit_test(single_values_ignore_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
