aclop_tests(ONCE diagnose EACH_ISA check examples)

aclop_test_program(rounding evaluations.c rational.c)
aclop_test_each_isa(rounding)
