aclop_tests(ONCE compare report EACH_ISA compare_model)
