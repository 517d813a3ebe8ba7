aclop_tests(EACH_ISA copy slices)

find_package(Threads)
if(CMAKE_USE_PTHREADS_INIT)
  aclop_test_program(race)
  target_link_libraries(race_test PRIVATE Threads::Threads)
  add_test(NAME race COMMAND race_test)
endif()
