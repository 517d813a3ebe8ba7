aclop_tests(ONCE files sources archives EACH_ISA npy)

if(UNIX)
  aclop_test_program(saves)
  target_compile_definitions(saves_test PRIVATE $<$<BOOL:${ACLOP_HAVE_THREADS}>:ACLOP_HAVE_THREADS>)
  aclop_add_test(saves saves_test ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:aclop_command>)
endif()
