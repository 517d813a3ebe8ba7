/* The overlap rules against brute force, on every small view of one buffer. */
#include "support/models.h"
#include "support/silent_model.h"
#include "support/testing.h"

enum { ARENA_BYTES = 512 };

/* Splits a counter into digits, so that one loop visits every combination. */
static int take(int *choice, int low, int high) {
    int digit = *choice % (high - low + 1);
    *choice /= high - low + 1;
    return low + digit;
}

/* Returns the middle of a buffer whose f32 elements all differ. */
static unsigned char *add_arena(scene *memory) {
    float *values = (float *)scene_allocate(memory, ARENA_BYTES);
    for (size_t i = 0; i < ARENA_BYTES / sizeof(float); i++) {
        values[i] = (float)i + 0.3F;
    }
    return (unsigned char *)values + ARENA_BYTES / 2;
}

static aclop_tensor take_strides(int *choice, aclop_tensor view, int largest) {
    for (int dim = 0; dim < view.rank; dim++) {
        view.strides[dim] = take(choice, -largest, largest);
    }
    return view;
}

static void an_out_is_refused_if_it_overlaps_itself_and_accepted_if_nested(void **state) {
    (void)state;
    int successes = 0;
    enum { VIEWS = 3 * 3 * 3 * 13 * 13 * 13 };
    for (int number = 0; number < VIEWS; number++) {
        int choice = number;
        call made = {&round_model, .form = INPLACE};
        aclop_tensor self = {add_arena(&made.memory), ACLOP_F32, .rank = 3};
        for (int dim = 0; dim < self.rank; dim++) {
            self.shape[dim] = take(&choice, 1, 3);
        }
        made.inputs[0] = take_strides(&choice, self, 6);
        assert_true(check_call(&made, &successes));
    }
    assert_in_range(successes, VIEWS / 4, VIEWS - VIEWS / 4);
}

static void an_input_that_overlaps_out_is_read_first(void **state) {
    (void)state;
    static const int64_t out_strides[][2] = {{3, 1}, {1, 2}, {-6, 2}, {4, -1}};
    static const aclop_dtype input_dtypes[] = {ACLOP_F32, ACLOP_I16};
    enum { VIEWS = 4 * 2 * 49 * 13 * 13 };
    int successes = 0;
    for (int number = 0; number < VIEWS; number++) {
        int choice = number;
        call made = {&add_relu_model, OUT, .scalar = aclop_int(2)};
        unsigned char *middle = add_arena(&made.memory);
        const int64_t *strides = out_strides[take(&choice, 0, 3)];
        made.out =
            (aclop_tensor){middle, ACLOP_F32, 2, {2, 3}, .strides = {strides[0], strides[1]}};
        aclop_tensor other = made.out;
        other.dtype = input_dtypes[take(&choice, 0, 1)];
        other.data = middle + (ptrdiff_t)2 * take(&choice, -24, 24);
        made.inputs[0] = made.out;
        made.inputs[1] = take_strides(&choice, other, 6);
        assert_true(check_call(&made, &successes));
    }
    assert_int_equal(successes, VIEWS);
}

static void silent_check_refuses_state_that_shares_any_byte_with_the_gradient(void **state) {
    (void)state;
    enum { VIEWS = 2 * 61 * 15 * 15 };
    for (int number = 0; number < VIEWS; number++) {
        int choice = number;
        silent_call made = {.params = default_silent_params};
        unsigned char *middle = add_arena(&made.memory);
        aclop_tensor gradient = {middle, take(&choice, 0, 1) ? ACLOP_F16 : ACLOP_F32, 2,
                                 .shape = {2, 3}};
        made.tensors[PRE] = aclop_vector(middle + take(&choice, -30, 30), ACLOP_F32, 1);
        made.tensors[GRAD] = take_strides(&choice, gradient, 7);
        made.tensors[VAL] = aclop_vector((float[]){2e6F}, ACLOP_F32, 1);
        made.tensors[MIN] = aclop_vector((float[]){0}, ACLOP_F32, 1);
        made.tensors[MAX] = aclop_vector((float[]){0}, ACLOP_F32, 1);
        made.tensors[COUNTER] = aclop_vector((int32_t[]){0}, ACLOP_I32, 1);
        assert_true(check_silent_call(&made));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_out_is_refused_if_it_overlaps_itself_and_accepted_if_nested),
        cmocka_unit_test(an_input_that_overlaps_out_is_read_first),
        cmocka_unit_test(silent_check_refuses_state_that_shares_any_byte_with_the_gradient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
