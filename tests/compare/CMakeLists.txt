aclop_tests(ONCE compare report where EACH_ISA compare_model)
