/* Calls whose answers come from outside the oracle. The library and the oracle must both agree. */
#include "ops/operator_suite.h"

static call stage_example(const operator_model *model, const example *row, call_form form) {
    call made = {
        model, form, .scalar = parse_scalar(row->scalar),
        .options = {.numerics = row->numerics, .device = row->device, .saturate = row->saturate}};
    for (int i = 0; i < model->input_count; i++) {
        made.inputs[i] = parse_tensor(&made.memory, row->inputs[i]);
    }
    aclop_tensor result;
    describe_result(&made, &result);
    if (form == OUT) {
        made.out = scene_tensor(&made.memory, &(random_source){0}, result, GUARDED);
    }
    bool fits_self = result.dtype == made.inputs[0].dtype && same_shape(&result, &made.inputs[0]);
    if (form == INPLACE && !(model->formula && fits_self)) {
        made.form = PLAIN;
    }
    return made;
}

static bool passes_in_form(const operator_model *model, const example *row, call_form form) {
    call made = stage_example(model, row, form);
    prediction expected = predict(&made);
    aclop_status status = invoke(&made);
    bool passed = status == row->status &&
                  (status == ACLOP_OK ? equals_literal(written(&made), row->answer)
                                      : contains_all(aclop_last_error(), row->answer));
    if (!passed) {
        print_error("%s for self %.70s, scalar %s, %s\n", aclop_status_name(status), row->inputs[0],
                    row->scalar, aclop_numerics_name(row->numerics));
    }
    return conclude(&made, &expected, status) && passed;
}

static bool passes(const operator_model *model, const example *row) {
    return passes_in_form(model, row, PLAIN) && passes_in_form(model, row, OUT) &&
           passes_in_form(model, row, INPLACE);
}

static void examples_have_their_answers(void **state) {
    const operator_suite *suite = *state;
    int failures = 0;
    for (size_t i = 0; i < suite->example_count; i++) {
        failures += !passes(suite->model, &suite->examples[i]);
    }
    assert_int_equal(failures, 0);
}

enum { LONGEST_LINE = 4096 };

/* A line that starts with "recipe scalar" is a case. The inputs that it uses are on the most recent
 * lines that start with their names. */
static bool read_case(FILE *file, const operator_model *model, example *row) {
    static char inputs[MAX_INPUTS][LONGEST_LINE];
    static char line[LONGEST_LINE];
    while (fgets(line, sizeof line, file)) {
        const char *keyword = strtok(line, " \n");
        for (int i = 0; keyword && i < model->input_count; i++) {
            if (strcmp(keyword, model->input_names[i]) == 0) {
                snprintf(inputs[i], LONGEST_LINE, "%s", strtok(NULL, "\r\n"));
                row->inputs[i] = inputs[i];
            }
        }
        for (aclop_numerics recipe = ACLOP_REFERENCE; keyword && recipe <= ACLOP_TORCH; recipe++) {
            if (strcmp(keyword, aclop_numerics_name(recipe)) == 0) {
                row->numerics = recipe;
                row->scalar = strtok(NULL, " ");
                row->answer = strtok(NULL, "\r\n");
                return true;
            }
        }
    }
    return false;
}

static void golden_vectors_match(void **state) {
    const operator_suite *suite = *state;
    if (!suite->golden_file) {
        skip();
    }
    char path[LONGEST_LINE];
    snprintf(path, sizeof path, "%s/%s", GOLDEN_DIRECTORY, suite->golden_file);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int cases = 0;
    int failures = 0;
    for (example row = {0}; read_case(file, suite->model, &row); cases++) {
        failures += !passes(suite->model, &row);
    }
    fclose(file);
    assert_int_equal(failures, 0);
    assert_true(cases > 0);
}

int run_example_tests(const operator_suite *suite) {
    operator_suite state = *suite;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(examples_have_their_answers, &state),
        cmocka_unit_test_prestate(golden_vectors_match, &state),
    };
    return cmocka_run_group_tests_name("examples", tests, NULL, NULL);
}
