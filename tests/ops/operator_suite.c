#include "ops/operator_suite.h"

int run_operator_suite(const operator_suite *suite) {
    print_message("%s on %s\n", suite->model->name, aclop_isa());
    return run_example_tests(suite) + run_rule_tests(suite) + run_device_tests(suite) +
           run_property_tests(suite);
}
