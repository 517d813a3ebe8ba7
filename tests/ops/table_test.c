/* The tables of operators and devices, and calls that are held in an aclop_call. */
#include "support/models.h"
#include "support/testing.h"

static void each_row_agrees_with_the_oracle(void **state) {
    (void)state;
    for (int i = 0; i < MODEL_COUNT; i++) {
        const operator_model *model = all_models[i];
        const aclop_operator *row = aclop_operator_named(model->name + strlen("aclop_"));
        assert_ptr_equal(row, aclop_operator_at(i));
        assert_ptr_equal(row, aclop_operator_of(&(aclop_call){.run = row->run}));
        assert_int_equal(row->dtypes, model->dtypes);
        assert_int_equal(row->input_count, model->input_count);
        for (int input = 0; input < row->input_count; input++) {
            assert_string_equal(row->input_names[input], model->input_names[input]);
        }
    }
    assert_null(aclop_operator_at(MODEL_COUNT));
    assert_null(aclop_operator_named("add"));
}

static void decimals_and_dim_must_be_integers(void **state) {
    (void)state;
    const aclop_tensor self = aclop_vector((float[]){0.125F, 7}, ACLOP_F32, 2);
    const aclop_tensor index = aclop_vector((int32_t[]){1, 1}, ACLOP_I32, 2);
    aclop_tensor out = aclop_vector((float[]){0, 0}, ACLOP_F32, 2);
    aclop_call rounding = aclop_round_call(&self, 2);
    aclop_call gathering = aclop_gather_call(&self, 0, &index);
    assert_ok(gathering.run(&gathering, &out, NULL));
    assert_tensor(&out, "f32 [7, 7]");
    assert_ok(rounding.run(&rounding, &out, NULL));

    rounding.scalar = aclop_float(2);
    gathering.scalar = aclop_float(0);
    assert_refused(rounding.run(&rounding, &out, NULL), ACLOP_ERR_TYPE, "decimals|float|integer");
    assert_refused(gathering.run(&gathering, &out, NULL), ACLOP_ERR_TYPE, "dim|float|integer");
    assert_tensor(&out, "f32 [0.12, 7]");
}

static void devices_are_found_by_any_of_their_names(void **state) {
    (void)state;
    static const char *const names[ACLOP_DEVICE_COUNT][5] = {
        {"none"},
        {"ascend910", "Ascend910", "910"},
        {"ascend910b", "ASCEND910B", "910B", "a2", "A3"},
        {"ascend950", "950"}};
    aclop_device found = ACLOP_NO_DEVICE;
    for (int device = 0; device < ACLOP_DEVICE_COUNT; device++) {
        assert_string_equal(aclop_device_name((aclop_device)device), names[device][0]);
        for (int i = 0; i < 5 && names[device][i]; i++) {
            assert_ok(aclop_device_from_name(names[device][i], &found));
            assert_int_equal(found, device);
        }
    }
    assert_string_equal(aclop_device_name((aclop_device)ACLOP_DEVICE_COUNT), "unknown");
    assert_refused(aclop_device_from_name("ascend310", &found), ACLOP_ERR_PARAM,
                   "ascend310|ascend910b|ascend950");
    assert_refused(aclop_device_from_name("", &found), ACLOP_ERR_PARAM, "not a device");
    assert_refused(aclop_device_from_name(NULL, &found), ACLOP_ERR_PARAM, "name");
    assert_refused(aclop_device_from_name("a2", NULL), ACLOP_ERR_PARAM, "device");
    assert_int_equal(found, ACLOP_ASCEND_950);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_agrees_with_the_oracle),
        cmocka_unit_test(decimals_and_dim_must_be_integers),
        cmocka_unit_test(devices_are_found_by_any_of_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
