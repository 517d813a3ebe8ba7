add_executable(digest_test digest_test.c)
target_link_libraries(digest_test PRIVATE aclop_oracle)
aclop_test_each_isa(digest)

aclop_test_program(float_env)
aclop_test_each_isa(float_env)

aclop_test_program(slices)
aclop_test_each_isa(slices)

aclop_test_program(isa)
aclop_test_each_isa(isa)
if(avx2 IN_LIST instruction_sets)
  target_compile_definitions(isa_test PRIVATE BUILT_FOR_X86)
endif()

find_package(Threads)
if(CMAKE_USE_PTHREADS_INIT)
  aclop_test_program(race)
  target_link_libraries(race_test PRIVATE Threads::Threads)
  add_test(NAME race COMMAND race_test)
endif()
