add_library(aclop_zoo STATIC arithmetic.c correct.c faults.c faulty.c score.c zoo.c)
target_link_libraries(aclop_zoo PUBLIC aclop_oracle)

# It needs aclop_check.
add_executable(zoo_check_test EXCLUDE_FROM_ALL zoo_check_test.c)
target_link_libraries(zoo_check_test PRIVATE aclop_zoo)
