/* Naming the recipe behind outputs that NumPy and PyTorch made. */
#include "support/files.h"

static aclop_tensor self, a, b;

static int load_inputs(void **state) {
    (void)state;
    self = load_file(DATA "self.npy");
    a = load_file(DATA "a.npy");
    b = load_file(DATA "b.npy");
    return 0;
}

static int free_inputs(void **state) {
    (void)state;
    aclop_tensor_free(&self);
    aclop_tensor_free(&a);
    aclop_tensor_free(&b);
    return 0;
}

static aclop_diagnosis diagnose(aclop_call call, const char *source) {
    aclop_tensor actual = load_file(source);
    aclop_diagnosis diagnosis;
    assert_ok(aclop_diagnose(&call, &actual, &diagnosis, &(aclop_options){.threads = 2}));
    aclop_tensor_free(&actual);
    return diagnosis;
}

static void peers_are_recognised(void **state) {
    (void)state;
    const aclop_call addcmul = aclop_addcmul_call(&self, &a, &b, aclop_float(0.3));
    assert_string_equal(diagnose(addcmul, DATA "addcmul_numpy.bin:f16:8x64").recipes, "stepwise");
    assert_string_equal(diagnose(addcmul, DATA "addcmul_torch.bin:f16:8x64").recipes, "torch");
    const aclop_diagnosis corrupt = diagnose(addcmul, DATA "addcmul_corrupt.bin:f16:8x64");
    assert_string_equal(corrupt.recipes, "none");
    assert_true(!corrupt.exact[ACLOP_TORCH] && corrupt.different[ACLOP_TORCH] == 1);

    const aclop_call add_relu = aclop_add_relu_call(&self, &a, aclop_float(-0.7));
    assert_string_equal(diagnose(add_relu, DATA "add_relu_numpy.npy").recipes, "stepwise");
    assert_true(diagnose(aclop_round_call(&self, 1), DATA "round_numpy.npy").exact[ACLOP_STEPWISE]);
}

static void a_recipe_that_refuses_does_not_match(void **state) {
    (void)state;
    aclop_tensor index = load_file(DATA "index_negative.npy");
    const aclop_diagnosis found =
        diagnose(aclop_gather_call(&self, 1, &index), DATA "gather_numpy.npy");
    assert_string_equal(found.recipes, "reference, stepwise, fused");
    assert_int_equal(found.different[ACLOP_TORCH], -1);
    aclop_tensor_free(&index);
}

static aclop_status relu_then_round(const aclop_call *call, aclop_tensor *out,
                                    const aclop_options *options) {
    const aclop_status status =
        aclop_add_relu_out(call->inputs[0], call->inputs[0], aclop_int(1), out, options);
    return status == ACLOP_OK ? aclop_round_inplace(out, *(int *)call->context, options) : status;
}

static void a_chain_of_operators_can_be_diagnosed(void **state) {
    (void)state;
    float x[] = {-1, 1.25F};
    float y[] = {0, 2};
    const aclop_tensor input = aclop_vector(x, ACLOP_F32, 2);
    const aclop_tensor actual = aclop_vector(y, ACLOP_F32, 2);
    const aclop_call call = {.run = relu_then_round, .inputs = {&input}, .context = &(int){0}};
    aclop_diagnosis found;
    assert_ok(aclop_diagnose(&call, &actual, &found, NULL));
    assert_string_equal(found.recipes, "reference, stepwise, fused, torch");
}

static void what_no_recipe_takes_is_an_error(void **state) {
    (void)state;
    aclop_diagnosis found = {.recipes = "untouched"};
    const aclop_call overflow = aclop_add_relu_call(&self, &a, aclop_float(1e300));
    assert_refused(aclop_diagnose(&overflow, &self, &found, NULL), ACLOP_ERR_VALUE,
                   "aclop_diagnose: alpha");
    const aclop_call round = aclop_round_call(&self, 0);
    const aclop_tensor vector = flat(&self);
    assert_refused(aclop_diagnose(&round, &vector, &found, NULL), ACLOP_ERR_SHAPE, "[512]");
    assert_refused(aclop_diagnose(NULL, &self, &found, NULL), ACLOP_ERR_PARAM, "call is NULL");
    assert_refused(aclop_diagnose(&(aclop_call){0}, &self, &found, NULL), ACLOP_ERR_PARAM, "run");
    assert_string_equal(found.recipes, "untouched");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(peers_are_recognised),
                                       cmocka_unit_test(a_recipe_that_refuses_does_not_match),
                                       cmocka_unit_test(a_chain_of_operators_can_be_diagnosed),
                                       cmocka_unit_test(what_no_recipe_takes_is_an_error)};
    return cmocka_run_group_tests(tests, load_inputs, free_inputs);
}
