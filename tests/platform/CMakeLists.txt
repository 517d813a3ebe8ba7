add_executable(digest_test digest_test.c)
target_link_libraries(digest_test PRIVATE aclop_oracle)
aclop_test_each_isa(digest)

aclop_tests(EACH_ISA float_env isa)
if(avx2 IN_LIST instruction_sets)
  target_compile_definitions(isa_test PRIVATE BUILT_FOR_X86)
endif()
