/* Queries about dtypes, statuses, recipes and the version. */
#include "support/testing.h"

static void there_is_no_error_at_first(void **state) {
    (void)state;
    assert_string_equal(aclop_last_error(), "");
}

static void each_dtype_has_its_traits_and_names(void **state) {
    (void)state;
    static const char *const names[DTYPE_COUNT][3] = {
        {"bool", "BOOL", "Bool"},     {"u8", "uint8", "UINT8"},     {"i8", "int8", "I8"},
        {"u16", "uint16", "U16"},     {"i16", "int16", "Int16"},    {"u32", "uint32", "UInt32"},
        {"i32", "int32", "I32"},      {"u64", "uint64", "U64"},     {"i64", "int64", "INT64"},
        {"f16", "float16", "Half"},   {"bf16", "bfloat16", "BF16"}, {"f32", "float32", "single"},
        {"f64", "float64", "DOUBLE"},
    };
    for (aclop_dtype dtype = ACLOP_BOOL; dtype <= ACLOP_F64; dtype++) {
        assert_int_equal(aclop_dtype_size(dtype), size_of(dtype));
        assert_int_equal(aclop_dtype_is_float(dtype), is_float(dtype));
        assert_int_equal(aclop_dtype_is_signed(dtype), is_signed(dtype));
        assert_string_equal(aclop_dtype_name(dtype), names[dtype][0]);
        for (size_t i = 0; i < COUNT_OF(names[dtype]); i++) {
            aclop_dtype found;
            assert_ok(aclop_dtype_from_name(names[dtype][i], &found));
            assert_int_equal(found, dtype);
        }
    }
}

static void unknown_dtypes_are_harmless(void **state) {
    (void)state;
    static const int values[] = {-1, DTYPE_COUNT};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_int_equal(aclop_dtype_size((aclop_dtype)values[i]), 0);
        assert_string_equal(aclop_dtype_name((aclop_dtype)values[i]), "unknown");
        assert_false(aclop_dtype_is_float((aclop_dtype)values[i]));
        assert_false(aclop_dtype_is_signed((aclop_dtype)values[i]));
    }
    static const char *const names[] = {"", "f1", "f160", "complex64"};
    aclop_dtype dtype = ACLOP_I8;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_refused(aclop_dtype_from_name(names[i], &dtype), ACLOP_ERR_PARAM, names[i]);
    }
    assert_refused(aclop_dtype_from_name(NULL, &dtype), ACLOP_ERR_PARAM, "aclop_dtype_from_name: ");
    assert_refused(aclop_dtype_from_name("f32", NULL), ACLOP_ERR_PARAM, "dtype");
    assert_int_equal(dtype, ACLOP_I8);
}

static void a_long_message_is_cut_short(void **state) {
    (void)state;
    static char name[100000];
    memset(name, 'x', sizeof name - 1);
    assert_refused(aclop_dtype_from_name(name, &(aclop_dtype){0}), ACLOP_ERR_PARAM, "xxx");
    assert_true(strlen(aclop_last_error()) < sizeof name - 1);
}

static void enumerators_have_names(void **state) {
    (void)state;
    static const char *const statuses[] = {
        "ACLOP_OK",        "ACLOP_ERR_PARAM", "ACLOP_ERR_TYPE",    "ACLOP_ERR_SHAPE",
        "ACLOP_ERR_VALUE", "ACLOP_ERR_INDEX", "ACLOP_ERR_OVERLAP", "ACLOP_ERR_MEMORY",
        "ACLOP_ERR_IO",    "unknown"};
    static const char *const recipes[] = {"reference", "stepwise", "fused", "torch", "unknown"};
    static const char *const triggers[] = {"none", "not-finite", "threshold", "jump", "unknown"};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_string_equal(aclop_status_name((aclop_status)i), statuses[i]);
    }
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        assert_string_equal(aclop_numerics_name((aclop_numerics)i), recipes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(triggers); i++) {
        assert_string_equal(aclop_trigger_name((aclop_trigger)i), triggers[i]);
    }
}

static void the_library_and_the_headers_have_one_version(void **state) {
    (void)state;
    assert_string_equal(aclop_version(), ACLOP_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_no_error_at_first),
        cmocka_unit_test(each_dtype_has_its_traits_and_names),
        cmocka_unit_test(unknown_dtypes_are_harmless),
        cmocka_unit_test(a_long_message_is_cut_short),
        cmocka_unit_test(enumerators_have_names),
        cmocka_unit_test(the_library_and_the_headers_have_one_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
