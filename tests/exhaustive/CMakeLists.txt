# A plain ctest leaves out the tests of configuration Long. Run them with -C Long -L LABEL.
aclop_test_program(exhaustive)
add_test(NAME sampled_inputs COMMAND exhaustive_test * 4099)
foreach(isa IN LISTS instruction_sets)
  foreach(subject IN ITEMS narrow round add_relu)
    add_test(NAME exhaustive.${subject}.${isa} CONFIGURATIONS Long
      COMMAND exhaustive_test ${subject}* 1)
    set_tests_properties(exhaustive.${subject}.${isa} PROPERTIES
      LABELS exhaustive ENVIRONMENT ACLOP_ISA=${isa} TIMEOUT 7200)
  endforeach()
endforeach()

aclop_test_program(large)
add_test(NAME large CONFIGURATIONS Long COMMAND large_test)
set_tests_properties(large PROPERTIES LABELS large)
