/* Whichever allocation fails, a call gives the right result or changes nothing, and leaks nothing.
 */
#include "faults/wrappers.h"
#include "support/models.h"
#include "support/plan.h"
#include "support/silent_model.h"
#include "support/testing.h"

static status_set stop_and_allow_for_failures(void) {
    return stop_watching().failures > 0 ? just(ACLOP_ERR_MEMORY) : 0;
}

static void attempt_operator(fault planned, const void *context) {
    random_source random = {.seed = *(const uint64_t *)context};
    const operator_model *model = all_models[random.seed % MODEL_COUNT];
    plan wanted = random_plan(model, &random, one_in(&random, 20) ? 30000 : 2000);
    set_arithmetic(&wanted, &arithmetics[*(const uint64_t *)context % ARITHMETIC_COUNT]);
    call made = stage(model, &wanted, &random);
    prediction expected = predict(&made);
    start_watching(planned);
    aclop_status status = invoke(&made);
    expected.allowed |= stop_and_allow_for_failures();
    assert_true(conclude(&made, &expected, status));
    assert_true(status != ACLOP_ERR_MEMORY || contains_all(aclop_last_error(), "memory"));
}

static void operators_survive_each_failure(void **state) {
    (void)state;
    int calls_by_allocations[3] = {0};
    for (uint64_t seed = 0; seed < 1200; seed++) {
        int allocations = sweep(MEMORY, attempt_operator, &seed);
        calls_by_allocations[allocations < 2 ? allocations : 2]++;
    }
    assert_true(calls_by_allocations[1] > 100 && calls_by_allocations[2] > 10);
}

static void attempt_silent_check(fault planned, const void *context) {
    silent_call made =
        random_silent_call(&(random_source){.seed = *(const uint64_t *)context}, 2000);
    made.options = arithmetics[*(const uint64_t *)context % ARITHMETIC_COUNT];
    silent_prediction expected = predict_silent(&made);
    start_watching(planned);
    aclop_status status = invoke_silent(&made);
    expected.allowed |= stop_and_allow_for_failures();
    assert_true(conclude_silent(&made, &expected, status));
}

static void silent_check_survives_each_failure(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 50; seed++) {
        bool may_refuse_bf16 = arithmetics[seed % ARITHMETIC_COUNT].device == ACLOP_ASCEND_910;
        assert_true(sweep(MEMORY, attempt_silent_check, &seed) > 0 || may_refuse_bf16);
    }
}

typedef enum core_call { NEW, CLONE, CONVERT, NAMED_GATHER, COPY, CORE_CALLS } core_call;

/* All but NEW should give the source's elements. */
static aclop_status make_core_call(core_call which, const aclop_tensor *source,
                                   aclop_tensor *result) {
    int32_t rows[64];
    for (int32_t row = 0; row < 64; row++) {
        rows[row] = row;
    }
    aclop_tensor index = {rows, ACLOP_I32, 2, {64, 64}, .strides = {1, 0}};
    switch (which) {
    case NEW: return aclop_tensor_new(source->dtype, source->rank, source->shape, result);
    case CLONE: return aclop_clone(source, result);
    case CONVERT: return aclop_convert(source, source->dtype, result);
    case NAMED_GATHER: return aclop_gather_named(source, "row", &index, result, NULL);
    default: return aclop_copy(source, result);
    }
}

/* The source is transposed, which takes scratch, and a copy goes onto the source's own memory. */
static void attempt_core_call(fault planned, const void *context) {
    core_call which = *(const core_call *)context;
    scene memory = {0};
    aclop_tensor dense = described(ACLOP_F32, 2, (int64_t[]){64, 64});
    aclop_tensor source = scene_tensor(&memory, &(random_source){0}, dense, TRANSPOSED);
    aclop_tensor expected = scene_tensor(&memory, &(random_source){0}, dense, DENSE);
    source.names[0] = "row";
    dense.data = source.data;
    fill_random(&source, &(random_source){0}, true);
    copy_elements(which == NEW ? &(aclop_tensor){&(bool){0}, .dtype = ACLOP_BOOL} : &source,
                  &expected);
    scene_snapshot(&memory);
    aclop_tensor result = dense;
    start_watching(planned);
    aclop_status status = make_core_call(which, &source, &result);
    assert_true(just(status) & (just(ACLOP_OK) | stop_and_allow_for_failures()));
    if (status == ACLOP_OK) {
        assert_true(same_elements(&result, &expected));
    } else {
        assert_memory_equal(&result, &dense, sizeof result);
        assert_true(scene_as_expected(&memory));
    }
    aclop_tensor_free(&result);
    scene_free(&memory);
}

static void the_other_calls_that_allocate_survive_each_failure(void **state) {
    (void)state;
    for (core_call which = NEW; which < CORE_CALLS; which++) {
        assert_true(sweep(MEMORY, attempt_core_call, &which) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_survive_each_failure),
        cmocka_unit_test(silent_check_survives_each_failure),
        cmocka_unit_test(the_other_calls_that_allocate_survive_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
