aclop_tests(EACH_ISA generate inputs)
