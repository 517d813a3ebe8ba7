/* The tests that every operator with an _out form must pass. */
#ifndef TESTS_OPERATOR_SUITE_H
#define TESTS_OPERATOR_SUITE_H

#include "support/models.h"
#include "support/plan.h"
#include "support/testing.h"

/* A call with a known answer, in the notation of support/literal.h. */
typedef struct example {
    const char *inputs[MAX_INPUTS];
    const char *scalar;
    const char *answer; /* the result, or for a refusal what the message mentions */
    aclop_numerics numerics;
    aclop_status status;
    aclop_device device;
    bool saturate;
} example;

typedef struct operator_suite {
    const operator_model *model;
    const example *examples;
    size_t example_count;
    const char *golden_file; /* in tests/golden, or NULL */
    const plan *large_plans; /* NULL for an elementwise operator, as those share a table */
    size_t large_plan_count;
} operator_suite;

/* Returns the number of tests that failed. */
int run_operator_suite(const operator_suite *suite);

/* The suite's four groups, one to a file. */
int run_example_tests(const operator_suite *suite);
int run_property_tests(const operator_suite *suite);
int run_rule_tests(const operator_suite *suite);
int run_device_tests(const operator_suite *suite);

#endif
