#include "support/elementwise.h"
#include "support/testing.h"

static uint64_t element;

static void every_three_dtypes_promote_as_the_oracle_says(void **state) {
    (void)state;
    enum { KINDS = 2 * DTYPE_COUNT }; /* each dtype at rank 0 and at rank 1 */
    for (int choice = 0; choice < KINDS * KINDS * KINDS; choice++) {
        aclop_tensor tensors[3];
        for (int i = 0, rest = choice; i < 3; i++, rest /= KINDS) {
            tensors[i] =
                (aclop_tensor){&element, (aclop_dtype)(rest % KINDS / 2), rest % 2, .shape = {1}};
        }
        const aclop_tensor *pointers[] = {&tensors[0], &tensors[1], &tensors[2]};
        aclop_dtype expected;
        aclop_dtype actual;
        if (common_dtype(tensors, 3, &expected)) {
            assert_ok(aclop_result_type(pointers, 3, &actual));
            assert_int_equal(actual, expected);
        } else {
            assert_refused(aclop_result_type(pointers, 3, &actual), ACLOP_ERR_TYPE,
                           "aclop_result_type: ");
        }
    }
}

static void shapes_broadcast_as_the_oracle_says(void **state) {
    (void)state;
    random_source random = {0};
    for (int trial = 0; trial < 5000; trial++) {
        aclop_tensor tensors[5];
        const aclop_tensor *pointers[COUNT_OF(tensors)];
        int count = random_between(&random, 1, COUNT_OF(tensors));
        for (int i = 0; i < count; i++) {
            tensors[i] =
                (aclop_tensor){&element, .rank = random_below(&random, ACLOP_MAX_RANK + 1)};
            for (int dim = 0; dim < tensors[i].rank; dim++) {
                tensors[i].shape[dim] = one_in(&random, 3) ? random_below(&random, 4) : 1;
            }
            pointers[i] = &tensors[i];
        }
        aclop_tensor expected = {0};
        aclop_tensor actual = {0};
        bool compatible = common_shape(tensors, count, &expected);
        assert_int_equal(aclop_broadcast_shape(pointers, count, &actual.rank, actual.shape),
                         compatible ? ACLOP_OK : ACLOP_ERR_SHAPE);
        assert_true(!compatible || same_shape(&actual, &expected));
    }
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    aclop_tensor scalar = {&element, .dtype = ACLOP_F32};
    const aclop_tensor *tensors[] = {&scalar, NULL};
    aclop_dtype dtype;
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    assert_refused(aclop_result_type(NULL, 1, &dtype), ACLOP_ERR_PARAM, "tensors");
    assert_refused(aclop_result_type(tensors, 0, &dtype), ACLOP_ERR_PARAM, "count");
    assert_refused(aclop_result_type(tensors, 2, &dtype), ACLOP_ERR_PARAM, "NULL");
    assert_refused(aclop_result_type(tensors, 1, NULL), ACLOP_ERR_PARAM, "dtype");
    assert_refused(aclop_broadcast_shape(tensors, -1, &rank, shape), ACLOP_ERR_PARAM, "count");
    assert_refused(aclop_broadcast_shape(tensors, 2, &rank, shape), ACLOP_ERR_PARAM, "NULL");
    assert_refused(aclop_broadcast_shape(tensors, 1, NULL, shape), ACLOP_ERR_PARAM, "rank");
    assert_refused(aclop_broadcast_shape(tensors, 1, &rank, NULL), ACLOP_ERR_PARAM, "shape");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_three_dtypes_promote_as_the_oracle_says),
        cmocka_unit_test(shapes_broadcast_as_the_oracle_says),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
