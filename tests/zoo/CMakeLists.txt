add_library(aclop_zoo STATIC arithmetic.c compute.c correct.c faults.c faulty.c score.c zoo.c)
target_link_libraries(aclop_zoo PUBLIC aclop_oracle)

foreach(name IN ITEMS zoo_check zoo_trials)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE aclop_zoo)
  aclop_add_test(${name} ${name}_test)
endforeach()

aclop_tests(ONCE trials misconduct)
