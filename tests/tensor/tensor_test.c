#include "support/testing.h"

static void a_new_tensor_is_row_major_and_zero(void **state) {
    (void)state;
    static const int64_t shapes[][3] = {{2, 1, 3}, {3, 500, 1001}};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        aclop_tensor expected = described(ACLOP_I32, 3, shapes[i / 2]);
        aclop_tensor tensor;
        memset(&tensor, POISON, sizeof tensor);
        assert_ok(aclop_tensor_new(ACLOP_I32, 3, shapes[i / 2], &tensor));
        assert_memory_equal(tensor.strides, expected.strides, 3 * sizeof(int64_t));
        assert_null(tensor.names[0]);
        assert_int_equal(aclop_tensor_count(&tensor), count_of(&expected));
        expected.data = must_allocate(count_of(&expected) * 4);
        assert_true(same_elements(&tensor, &expected));
        /* The second round is likely to be given this memory again. */
        memset(tensor.data, POISON, (size_t)count_of(&tensor) * 4);
        free(expected.data);
        aclop_tensor_free(&tensor);
    }
}

static void scalars_and_empty_tensors_can_be_made(void **state) {
    (void)state;
    aclop_tensor tensor;
    assert_ok(aclop_tensor_new(ACLOP_F64, 0, NULL, &tensor));
    assert_tensor(&tensor, "f64 0");
    aclop_tensor_free(&tensor);
    assert_ok(aclop_tensor_new(ACLOP_F16, 2, (int64_t[]){2, 0}, &tensor));
    assert_tensor(&tensor, "f16 [[], []]");
    aclop_tensor_free(&tensor);
    assert_ok(aclop_tensor_wrap(NULL, ACLOP_U8, 1, (int64_t[]){0}, NULL, &tensor));
    assert_int_equal(aclop_tensor_count(&tensor), 0);
}

static void wrapping_borrows_an_array(void **state) {
    (void)state;
    int16_t data[] = {1, 2, 3, 4, 5, 6};
    aclop_tensor tensor;
    assert_ok(aclop_tensor_wrap(data, ACLOP_I16, 2, (int64_t[]){3, 2}, NULL, &tensor));
    assert_tensor(&tensor, "i16 [[1, 2], [3, 4], [5, 6]]");
    assert_ok(
        aclop_tensor_wrap(data + 4, ACLOP_I16, 2, (int64_t[]){2, 3}, (int64_t[]){0, -2}, &tensor));
    assert_tensor(&tensor, "i16 [[5, 3, 1], [5, 3, 1]]");
    tensor = aclop_matrix(data, ACLOP_I16, 2, 3);
    assert_tensor(&tensor, "i16 [[1, 2, 3], [4, 5, 6]]");
    tensor = aclop_vector(data, ACLOP_I16, 2);
    assert_tensor(&tensor, "i16 [1, 2]");
    assert_ptr_equal(tensor.data, data);
    assert_null(tensor.storage);
}

static void freeing_is_safe_on_anything(void **state) {
    (void)state;
    aclop_tensor owner;
    aclop_tensor view;
    assert_ok(aclop_tensor_new(ACLOP_F32, 1, (int64_t[]){2}, &owner));
    assert_ok(aclop_view(&owner, &view));
    aclop_tensor_free(&view);
    assert_tensor(&owner, "f32 [0, 0]");
    aclop_tensor_free(&owner);
    assert_memory_equal(&owner, &(aclop_tensor){0}, sizeof owner);
    assert_memory_equal(&view, &owner, sizeof view);
    aclop_tensor_free(&owner);
    aclop_tensor_free(NULL);
}

static void bad_dtypes_ranks_and_shapes_are_refused(void **state) {
    (void)state;
    static const struct {
        int dtype, rank;
        int64_t shape[ACLOP_MAX_RANK + 1];
        const char *mentions;
    } rows[] = {
        {DTYPE_COUNT, 1, {1}, "dtype|13"},
        {ACLOP_F32, -1, {1}, "rank|-1"},
        {ACLOP_F32, ACLOP_MAX_RANK + 1, {1}, "rank|9"},
        {ACLOP_F32, 2, {0, -3}, "-3"},
        {ACLOP_U8, 2, {INT64_C(1) << 32, INT64_C(1) << 32}, "4294967296"},
        {ACLOP_F64, 1, {INT64_C(1) << 61}, "2305843009213693952"},
    };
    aclop_tensor result = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        aclop_dtype dtype = (aclop_dtype)rows[i].dtype;
        assert_refused(aclop_tensor_new(dtype, rows[i].rank, rows[i].shape, &result),
                       ACLOP_ERR_PARAM, rows[i].mentions);
        assert_refused(
            aclop_tensor_wrap(&result, dtype, rows[i].rank, rows[i].shape, NULL, &result),
            ACLOP_ERR_PARAM, rows[i].mentions);
    }
    assert_memory_equal(&result, &(aclop_tensor){0}, sizeof result);
}

static void null_pointers_and_wild_strides_are_refused(void **state) {
    (void)state;
    const int64_t shape[] = {3};
    float data[3];
    aclop_tensor result = {0};
    assert_refused(aclop_tensor_new(ACLOP_F32, 1, NULL, &result), ACLOP_ERR_PARAM,
                   "aclop_tensor_new: |shape");
    assert_refused(aclop_tensor_new(ACLOP_F32, 1, shape, NULL), ACLOP_ERR_PARAM, "result");
    assert_refused(aclop_tensor_wrap(NULL, ACLOP_F32, 1, shape, NULL, &result), ACLOP_ERR_PARAM,
                   "aclop_tensor_wrap: |data");
    assert_refused(aclop_tensor_wrap(data, ACLOP_F32, 1, shape, NULL, NULL), ACLOP_ERR_PARAM,
                   "result");
    assert_refused(
        aclop_tensor_wrap(data, ACLOP_F32, 1, shape, (int64_t[]){INT64_MAX / 4}, &result),
        ACLOP_ERR_PARAM, "strides");
    assert_null(result.data);
}

static void contiguous_means_row_major_without_gaps(void **state) {
    (void)state;
    static float data[12];
    static const struct {
        aclop_tensor tensor;
        bool contiguous;
        int64_t count;
    } rows[] = {
        {{data, ACLOP_F32, .rank = 0}, true, 1},
        {{data, ACLOP_F32, 3, {2, 1, 3}, .strides = {3, -7, 1}}, true, 6},
        {{NULL, ACLOP_F32, 2, {0, 3}, .strides = {1, 5}}, true, 0},
        {{data, ACLOP_F32, 2, {2, 3}, .strides = {1, 2}}, false, 6},
        {{data, ACLOP_F32, 2, {2, 3}, .strides = {4, 1}}, false, 6},
        {{data, ACLOP_F32, 1, {3}, .strides = {0}}, false, 3},
        {{NULL, ACLOP_F32, 1, {3}, .strides = {1}}, false, -1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(aclop_tensor_is_contiguous(&rows[i].tensor), rows[i].contiguous);
        assert_int_equal(aclop_tensor_count(&rows[i].tensor), rows[i].count);
    }
    aclop_tensor overflowing = aclop_matrix(data, ACLOP_F32, INT64_MAX, INT64_MAX);
    assert_int_equal(aclop_tensor_count(&overflowing), -1);
    assert_int_equal(aclop_tensor_count(NULL), -1);
    assert_false(aclop_tensor_is_contiguous(NULL));
}

/* Neither draws a warning: the constant inputs, or the output that is not yet written. */
static void constant_and_unwritten_arrays_can_be_borrowed(void **state) {
    (void)state;
    static const float values[] = {0.5F, 1.5F};
    float results[2];
    const aclop_tensor vector = aclop_vector(values, ACLOP_F32, 2);
    const aclop_tensor matrix = aclop_matrix(values, ACLOP_F32, 1, 2);
    aclop_tensor out = aclop_matrix(results, ACLOP_F32, 1, 2);
    aclop_tensor first;
    assert_ok(aclop_tensor_wrap(values, ACLOP_F32, 0, NULL, NULL, &first));
    assert_ok(aclop_addcmul_out(&vector, &matrix, &first, aclop_int(2), &out, NULL));
    assert_tensor(&out, "f32 [[1, 3]]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_tensor_is_row_major_and_zero),
        cmocka_unit_test(scalars_and_empty_tensors_can_be_made),
        cmocka_unit_test(wrapping_borrows_an_array),
        cmocka_unit_test(constant_and_unwritten_arrays_can_be_borrowed),
        cmocka_unit_test(freeing_is_safe_on_anything),
        cmocka_unit_test(bad_dtypes_ranks_and_shapes_are_refused),
        cmocka_unit_test(null_pointers_and_wild_strides_are_refused),
        cmocka_unit_test(contiguous_means_row_major_without_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
