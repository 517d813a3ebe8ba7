aclop_tests(ONCE broadcast element names overlap tensor view)
target_compile_definitions(element_test PRIVATE READABLE_FILE="${CMAKE_CURRENT_LIST_FILE}")
