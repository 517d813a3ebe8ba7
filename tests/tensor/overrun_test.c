/* AddressSanitizer reports any access to a byte that it calls poisoned. */
#include "support/testing.h"

#include <sanitizer/asan_interface.h>

static void assert_fenced(const aclop_tensor *tensor) {
    char *begin = tensor->data;
    size_t bytes = (size_t)aclop_tensor_count(tensor) * aclop_dtype_size(tensor->dtype);
    assert_null(__asan_region_is_poisoned(begin, bytes));
    assert_true(__asan_address_is_poisoned(begin - 1));
    for (size_t past = 0; past < 16; past++) {
        assert_true(__asan_address_is_poisoned(begin + bytes + past));
    }
}

static void the_bytes_on_both_sides_of_a_new_tensor_are_poisoned(void **state) {
    (void)state;
    for (int64_t step = 0; step < 600; step++) {
        int64_t length = step < 590 ? step / 2 : (4 << 20) + step;
        aclop_tensor tensor;
        aclop_tensor copy;
        assert_ok(aclop_tensor_new(step % 2 ? ACLOP_F16 : ACLOP_U8, 1, &length, &tensor));
        assert_ok(aclop_clone(&tensor, &copy));
        assert_fenced(&tensor);
        assert_fenced(&copy);
        aclop_tensor_free(&tensor);
        aclop_tensor_free(&copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_on_both_sides_of_a_new_tensor_are_poisoned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
