aclop_tests(ONCE broadcast element names overlap tensor view)
target_compile_definitions(element_test PRIVATE READABLE_FILE="${CMAKE_CURRENT_LIST_FILE}")

# Only the test is built with AddressSanitizer, as a user's program would be.
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
check_c_source_compiles("
  #include <sanitizer/asan_interface.h>
  int main(void) { return __asan_address_is_poisoned(0); }" ACLOP_HAVE_ASAN)
unset(CMAKE_REQUIRED_FLAGS)
if(ACLOP_HAVE_ASAN AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT ACLOP_PORTABLE
    AND NOT CMAKE_CROSSCOMPILING)
  aclop_tests(ONCE overrun)
  target_compile_options(overrun_test PRIVATE -fsanitize=address)
  target_link_options(overrun_test PRIVATE -fsanitize=address)
endif()
