aclop_tests(ONCE files EACH_ISA npy)
