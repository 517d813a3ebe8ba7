# A test that writes files gets a folder of its own, so that tests can run in parallel.
function(add_porting_test name subject)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${folder})
  add_test(NAME ${name} COMMAND ${subject}_test WORKING_DIRECTORY ${folder})
endfunction()

add_compile_definitions(DATA="${CMAKE_CURRENT_SOURCE_DIR}/data/")
foreach(subject IN ITEMS files compare report diagnose)
  aclop_test_program(${subject})
  add_porting_test(${subject} ${subject})
endforeach()

foreach(subject IN ITEMS compare_model generate)
  aclop_test_program(${subject})
  aclop_test_each_isa(${subject})
endforeach()

aclop_test_program(npy)
foreach(isa IN LISTS instruction_sets)
  add_porting_test(npy.${isa} npy)
  set_tests_properties(npy.${isa} PROPERTIES ENVIRONMENT ACLOP_ISA=${isa})
endforeach()
