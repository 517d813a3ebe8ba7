aclop_tests(ONCE diagnose)
