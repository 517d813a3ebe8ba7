# Put the sanitizers in CMAKE_C_FLAGS, so that they cover the library too.
option(ACLOP_FUZZ "Build the fuzzers, which need Clang" OFF)
if(NOT ACLOP_FUZZ)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "ACLOP_FUZZ needs Clang")
endif()
target_compile_options(aclop PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(aclop PUBLIC -fsanitize=fuzzer-no-link)

add_executable(fuzz_operators fuzz_operators.c)
target_link_libraries(fuzz_operators PRIVATE aclop_oracle -fsanitize=fuzzer)
