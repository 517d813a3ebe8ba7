#include "support/testing.h"

static int8_t digits[] = {0, 1, 2, 3, 4, 5};
static const aclop_tensor matrix = {digits, ACLOP_I8, 2,
                                    {2, 3}, {3, 1},   .names = {"row", "column"}};

static void names_follow_swapped_and_permuted_dimensions(void **state) {
    (void)state;
    aclop_tensor view;
    assert_ok(aclop_transpose(&matrix, -1, 0, &view));
    assert_tensor(&view, "i8 [[0, 3], [1, 4], [2, 5]]");
    assert_string_equal(view.names[0], "column");
    aclop_tensor cube = {digits, ACLOP_I8, 3, {1, 2, 3}, {6, 3, 1}, .names = {"a", "b", "c"}};
    assert_ok(aclop_permute(&cube, (int64_t[]){-1, 0, 1}, &view));
    assert_tensor(&view, "i8 [[[0, 3]], [[1, 4]], [[2, 5]]]");
    assert_string_equal(view.names[0], "c");
    assert_string_equal(view.names[2], "b");
}

static void slices_are_pythons(void **state) {
    (void)state;
    static const struct {
        int64_t start, stop, step;
        const char *elements;
    } rows[] = {
        {1, 4, 1, "i8 [1, 2, 3]"},
        {0, INT64_MAX, 4, "i8 [0, 4]"},
        {-4, -1, 2, "i8 [2, 4]"},
        {-100, 2, 1, "i8 [0, 1]"},
        {INT64_MAX, INT64_MIN, -1, "i8 [5, 4, 3, 2, 1, 0]"},
        {4, 0, -2, "i8 [4, 2]"},
        {-2, -7, -4, "i8 [4, 0]"},
        {1, 6, INT64_MAX, "i8 [1]"},
        {4, INT64_MIN, INT64_MIN, "i8 [4]"},
        {3, 3, 1, "i8 []"},
        {4, 2, 1, "i8 []"},
        {2, 4, -1, "i8 []"},
        {6, 9, 1, "i8 []"},
        {-7, INT64_MIN, -1, "i8 []"},
    };
    aclop_tensor vector = aclop_vector(digits, ACLOP_I8, 6);
    aclop_tensor view;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_ok(aclop_slice(&vector, 0, rows[i].start, rows[i].stop, rows[i].step, &view));
        assert_tensor(&view, rows[i].elements);
    }
    assert_ok(aclop_slice(&matrix, -2, 1, INT64_MIN, -1, &view));
    assert_tensor(&view, "i8 [[3, 4, 5], [0, 1, 2]]");
    assert_string_equal(view.names[0], "row");
    assert_ok(aclop_slice(&(aclop_tensor){NULL, ACLOP_I8, 2, {3, 0}, .strides = {1, 1}}, 0, 1, 3, 1,
                          &view));
    assert_tensor(&view, "i8 [[], []]");
}

static void expanding_repeats_elements(void **state) {
    (void)state;
    aclop_tensor column = {digits, ACLOP_I8, 2, {2, 1}, {3, 1}, .names = {"row"}};
    aclop_tensor view;
    assert_ok(aclop_expand(&column, 3, (int64_t[]){2, 2, 2}, &view));
    assert_tensor(&view, "i8 [[[0, 0], [3, 3]], [[0, 0], [3, 3]]]");
    assert_null(view.names[0]);
    assert_string_equal(view.names[1], "row");
    assert_ok(aclop_expand(&column, 2, (int64_t[]){2, 0}, &view));
    assert_tensor(&view, "i8 [[], []]");
}

/* The only strides that could work are the distances from the first element to its neighbours. */
static bool strides_can_express(const aclop_tensor *source, aclop_tensor *view) {
    const aclop_tensor dense = *view;
    view->data = source->data;
    int64_t position = 0;
    for (cursor c = first(source); c.left > 0; advance(&c), position++) {
        for (int dim = 0; dim < view->rank; dim++) {
            if (dense.strides[dim] == position) {
                view->strides[dim] = address_of(source, c.at) - (unsigned char *)source->data;
            }
        }
    }
    cursor in_view = first(view);
    for (cursor c = first(source); c.left > 0; advance(&c), advance(&in_view)) {
        if (address_of(source, c.at) != address_of(view, in_view.at)) {
            return false;
        }
    }
    return true;
}

static aclop_tensor random_shape_of_24(random_source *random) {
    static const int64_t factors[] = {2, 2, 2, 3};
    int64_t shape[] = {1, 1, 1, 1};
    int rank = random_between(random, 1, 4);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        shape[random_below(random, rank)] *= factors[i];
    }
    return described(ACLOP_U8, rank, shape);
}

static void reshaping_succeeds_exactly_when_strides_can_express_it(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        random_source random = {.seed = seed};
        scene memory = {0};
        unsigned layout = random_layout(&random) | (seed % 4 ? DENSE : REPEATED);
        aclop_tensor source = scene_tensor(&memory, &random, random_shape_of_24(&random), layout);
        aclop_tensor expected = random_shape_of_24(&random);
        aclop_tensor view;
        aclop_status status = aclop_reshape(&source, expected.rank, expected.shape, &view);
        assert_int_equal(status,
                         strides_can_express(&source, &expected) ? ACLOP_OK : ACLOP_ERR_SHAPE);
        for (cursor c = first(&expected); status == ACLOP_OK && c.left > 0; advance(&c)) {
            assert_true(same_shape(&view, &expected));
            assert_ptr_equal(address_of(&view, c.at), address_of(&expected, c.at));
        }
        scene_free(&memory);
    }
}

static void reshaping_works_out_one_extent_and_drops_names(void **state) {
    (void)state;
    aclop_tensor view;
    assert_ok(aclop_reshape(&matrix, 2, (int64_t[]){-1, 2}, &view));
    assert_tensor(&view, "i8 [[0, 1], [2, 3], [4, 5]]");
    assert_null(view.names[0]);
    view = aclop_vector(digits + 4, ACLOP_I8, 1);
    assert_ok(aclop_reshape(&view, 0, NULL, &view));
    assert_tensor(&view, "i8 4");
    view = aclop_vector(NULL, ACLOP_I8, 0);
    assert_ok(aclop_reshape(&view, 2, (int64_t[]){2, -1}, &view));
    assert_tensor(&view, "i8 [[], []]");
    assert_int_not_equal(aclop_reshape(&view, 2, (int64_t[]){0, -1}, &view), ACLOP_OK);
}

static void a_view_borrows_unless_it_replaces_its_source(void **state) {
    (void)state;
    aclop_tensor owner;
    aclop_tensor view;
    assert_ok(aclop_clone(&matrix, &owner));
    assert_ok(aclop_view(&owner, &view));
    assert_null(view.storage);
    assert_ptr_equal(view.data, owner.data);
    assert_ok(aclop_slice(&owner, 1, 1, 3, 1, &owner));
    assert_ok(aclop_permute(&owner, (int64_t[]){1, 0}, &owner));
    assert_ok(aclop_expand(&owner, 3, (int64_t[]){1, 2, 2}, &owner));
    assert_ok(aclop_reshape(&owner, 2, (int64_t[]){2, 2}, &owner));
    assert_tensor(&owner, "i8 [[1, 4], [2, 5]]");
    assert_non_null(owner.storage);
    aclop_tensor_free(&owner);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    aclop_tensor view = {0};
    assert_refused(aclop_view(NULL, &view), ACLOP_ERR_PARAM, "aclop_view: |source");
    assert_refused(aclop_view(&matrix, NULL), ACLOP_ERR_PARAM, "result");
    assert_refused(aclop_transpose(&matrix, 0, 2, &view), ACLOP_ERR_PARAM, "aclop_transpose: |2");
    assert_refused(aclop_transpose(&matrix, -3, 1, &view), ACLOP_ERR_PARAM, "-3");
    assert_refused(aclop_permute(&matrix, NULL, &view), ACLOP_ERR_PARAM, "aclop_permute: |order");
    assert_refused(aclop_permute(&matrix, (int64_t[]){1, -1}, &view), ACLOP_ERR_PARAM, "order");
    assert_refused(aclop_permute(&matrix, (int64_t[]){0, 2}, &view), ACLOP_ERR_PARAM, "2");
    assert_refused(aclop_slice(&matrix, 2, 0, 1, 1, &view), ACLOP_ERR_PARAM, "aclop_slice: |dim");
    assert_refused(aclop_slice(&matrix, 0, 0, 1, 0, &view), ACLOP_ERR_PARAM, "step");
    assert_refused(aclop_expand(&matrix, 2, (int64_t[]){4, 3}, &view), ACLOP_ERR_SHAPE,
                   "aclop_expand: |[2, 3]|[4, 3]");
    assert_refused(aclop_expand(&matrix, 1, (int64_t[]){3}, &view), ACLOP_ERR_SHAPE, "[3]");
    assert_refused(aclop_expand(&matrix, 2, NULL, &view), ACLOP_ERR_PARAM, "shape");
    assert_refused(aclop_expand(&matrix, 3, (int64_t[]){INT64_MAX, 2, 3}, &view), ACLOP_ERR_PARAM,
                   "");
    assert_refused(aclop_reshape(&matrix, 1, (int64_t[]){5}, &view), ACLOP_ERR_SHAPE,
                   "aclop_reshape: |[2, 3]|[5]");
    assert_refused(aclop_reshape(&matrix, 2, (int64_t[]){4, -1}, &view), ACLOP_ERR_SHAPE, "[2, 3]");
    assert_refused(aclop_reshape(&matrix, 2, (int64_t[]){-1, -1}, &view), ACLOP_ERR_PARAM, "-1");
    assert_refused(aclop_reshape(&matrix, 9, (int64_t[9]){6}, &view), ACLOP_ERR_PARAM, "rank|9");
    assert_refused(aclop_reshape(&matrix, 1, NULL, &view), ACLOP_ERR_PARAM, "shape");
    assert_memory_equal(&view, &(aclop_tensor){0}, sizeof view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_follow_swapped_and_permuted_dimensions),
        cmocka_unit_test(slices_are_pythons),
        cmocka_unit_test(expanding_repeats_elements),
        cmocka_unit_test(reshaping_succeeds_exactly_when_strides_can_express_it),
        cmocka_unit_test(reshaping_works_out_one_extent_and_drops_names),
        cmocka_unit_test(a_view_borrows_unless_it_replaces_its_source),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
