/* The other tests rely on ACLOP_ISA to reach each instruction set, so this checks that it does. */
#include "support/testing.h"

static const char *const levels[] = {"baseline", "avx2", "avx512"};

static size_t best_level(void) {
#if defined(BUILT_FOR_X86) && defined(__GNUC__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? 2 : 1;
    }
#endif
    return 0;
}

static void the_best_instruction_set_under_the_cap_is_used(void **state) {
    (void)state;
    const char *cap = getenv("ACLOP_ISA");
    size_t level = 0;
    while (level < best_level() && !(cap && strcmp(cap, levels[level]) == 0)) {
        level++;
    }
    assert_string_equal(aclop_isa(), levels[level]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_instruction_set_under_the_cap_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
