#include "support/silent_model.h"

#include "support/number.h"
#include "support/plan.h"

#include <math.h>

const char *const silent_names[SILENT_TENSORS] = {"input_grad", "val",     "pre_val",
                                                  "min_val",    "max_val", "val_counter"};

const aclop_silent_check_params default_silent_params = {7, 1e6, 1e5, 1e4, 5e3};

static double f32(double value) {
    return rounded(ACLOP_F32, value);
}

static aclop_trigger over(const aclop_monitor *monitor, double val, double thresh, double coeff) {
    double span = f32((double)monitor->max_val - monitor->min_val);
    bool armed = monitor->step >= monitor->params.c_min_steps && span > 0;
    if (val > f32(thresh)) {
        return ACLOP_TRIGGER_THRESHOLD;
    }
    bool jumped = armed && f32(val - monitor->pre_val) > f32(f32(coeff) * span);
    return jumped ? ACLOP_TRIGGER_JUMP : ACLOP_TRIGGER_NONE;
}

aclop_monitor_report judge(aclop_monitor *monitor, float val) {
    const aclop_silent_check_params *c = &monitor->params;
    aclop_trigger trigger = isfinite(val) ? over(monitor, val, c->c_thresh_l1, c->c_coeff_l1)
                                          : ACLOP_TRIGGER_NOT_FINITE;
    if (trigger != ACLOP_TRIGGER_NONE) {
        return (aclop_monitor_report){1, val, trigger};
    }
    trigger = over(monitor, val, c->c_thresh_l2, c->c_coeff_l2);
    monitor->pre_val = val;
    /* A bound that is NaN gives way, as with fmin and fmax. */
    monitor->min_val = val < monitor->min_val || isnan(monitor->min_val) ? val : monitor->min_val;
    monitor->max_val = val > monitor->max_val || isnan(monitor->max_val) ? val : monitor->max_val;
    return (aclop_monitor_report){trigger == ACLOP_TRIGGER_NONE ? 0 : 2, val, trigger};
}

float norm_of(const aclop_tensor *gradient) {
    double sum = 0;
    double lost = 0;
    for (cursor c = first(gradient); c.left > 0; advance(&c)) {
        double value = float_value(gradient->dtype, load(gradient, c.at));
        double term = value * value + lost;
        double next = sum + term;
        lost = isfinite(next) ? term - (next - sum) : 0;
        sum = next;
    }
    return (float)sqrt(sum);
}

static float value_of(const aclop_tensor *tensor) {
    return (float)float_value(tensor->dtype, load(tensor, origin));
}

aclop_monitor state_of(const silent_call *made) {
    const aclop_tensor *t = made->tensors;
    return (aclop_monitor){made->params, integer_value(t[COUNTER].dtype, load(&t[COUNTER], origin)),
                           .pre_val = value_of(&t[PRE]), .min_val = value_of(&t[MIN]),
                           .max_val = value_of(&t[MAX])};
}

static bool is_written(int role) {
    return role != VAL && role != COUNTER;
}

static bool suits(int role, aclop_dtype dtype) {
    if (role == COUNTER) {
        return dtype == ACLOP_I32 || dtype == ACLOP_I64;
    }
    return dtype == ACLOP_F32 || (role <= VAL && is_float(dtype) && size_of(dtype) == 2);
}

static status_set faults_of(const silent_call *made) {
    const aclop_silent_check_params *c = &made->params;
    bool positive = f32(c->c_thresh_l1) > 0 && f32(c->c_coeff_l1) > 0 && f32(c->c_thresh_l2) > 0 &&
                    f32(c->c_coeff_l2) > 0;
    status_set faults = positive ? 0 : just(ACLOP_ERR_VALUE);
    faults |= are_valid_options(&made->options) ? 0 : just(ACLOP_ERR_PARAM);
    for (int role = 0; role < SILENT_TENSORS; role++) {
        const aclop_tensor *tensor = &made->tensors[role];
        faults |= suits(role, tensor->dtype) ? 0 : just(ACLOP_ERR_TYPE);
        faults |= device_faults(&made->options, tensor->dtype);
        faults |= role == GRAD || count_of(tensor) == 1 ? 0 : just(ACLOP_ERR_SHAPE);
        for (int other = 0; other < role; other++) {
            if (is_written(role) && is_written(other) &&
                share_bytes(tensor, &made->tensors[other])) {
                faults |= just(ACLOP_ERR_OVERLAP);
            }
        }
    }
    return faults;
}

silent_prediction predict_silent(silent_call *made) {
    const aclop_tensor *t = made->tensors;
    status_set faults = faults_of(made);
    silent_prediction expected = {.allowed = with_faults(writable_statuses(&t[GRAD]), faults)};
    if (!faults) {
        expected.after = state_of(made);
        expected.level = judge(&expected.after, value_of(&t[VAL])).level;
    }
    scene_snapshot(&made->memory);
    return expected;
}

aclop_status invoke_silent(silent_call *made) {
    aclop_tensor *t = made->tensors;
    return aclop_silent_check(&t[GRAD], &t[VAL], &t[PRE], &t[MIN], &t[MAX], &t[COUNTER],
                              &made->params, &made->result, &made->options);
}

/* A NaN in the state can only be one that was there before, which keeps its bits. */
static void expect_value(silent_call *made, int role, float value) {
    if (!isnan(value)) {
        scene_expect(&made->memory, &made->tensors[role],
                     &(aclop_tensor){.data = &value, .dtype = ACLOP_F32});
    }
}

static bool verify_success(silent_call *made, const silent_prediction *expected) {
    if (expected->level == 1) {
        expect_value(made, GRAD, 0);
    }
    expect_value(made, PRE, expected->after.pre_val);
    expect_value(made, MIN, expected->after.min_val);
    expect_value(made, MAX, expected->after.max_val);
    aclop_tensor level = made->tensors[COUNTER];
    level.data = &(uint64_t){0};
    store(&level, origin, (uint64_t)expected->level);
    return same_elements(&made->result, &level);
}

static bool verify_silent(silent_call *made, const silent_prediction *expected,
                          aclop_status status) {
    bool passed = (expected->allowed & just(status)) &&
                  (status == ACLOP_OK ? verify_success(made, expected) : !made->result.data) &&
                  scene_as_expected(&made->memory);
    if (!passed) {
        fprintf(stderr, "aclop_silent_check gave %s; expected the status set %#x and level %d\n",
                aclop_status_name(status), expected->allowed, expected->level);
        for (int role = 0; role < SILENT_TENSORS; role++) {
            print_descriptor(silent_names[role], &made->tensors[role]);
        }
    }
    return passed;
}

void silent_call_free(silent_call *made) {
    aclop_tensor_free(&made->result);
    scene_free(&made->memory);
}

bool conclude_silent(silent_call *made, const silent_prediction *expected, aclop_status status) {
    bool passed = verify_silent(made, expected, status);
    silent_call_free(made);
    return passed;
}

bool check_silent_call(silent_call *made) {
    silent_prediction expected = predict_silent(made);
    return conclude_silent(made, &expected, invoke_silent(made));
}

static aclop_tensor draw_descriptor(random_source *random, int role, int64_t gradient_count) {
    aclop_dtype dtype = random_dtype(random);
    while (!suits(role, dtype)) {
        dtype = random_dtype(random);
    }
    int64_t shape[ACLOP_MAX_RANK] = {1, 1};
    int rank = role == GRAD ? random_shape(random, gradient_count, shape) : random_below(random, 3);
    return described(dtype, rank, shape);
}

static double draw_constant(random_source *random) {
    return fabs(float_value(ACLOP_F64, random_value(random, ACLOP_F64, false)));
}

/* Puts val within one step of a threshold, or of the value at which a jump begins. */
static void move_to_an_edge(const silent_call *made, random_source *random) {
    const aclop_tensor *t = made->tensors;
    const aclop_silent_check_params *c = &made->params;
    double span = f32((double)value_of(&t[MAX]) - value_of(&t[MIN]));
    const double edges[] = {c->c_thresh_l1, c->c_thresh_l2,
                            value_of(&t[PRE]) + f32(f32(c->c_coeff_l1) * span),
                            value_of(&t[PRE]) + f32(f32(c->c_coeff_l2) * span)};
    uint64_t bits = float_bits(t[VAL].dtype, edges[random_below(random, COUNT_OF(edges))]);
    store(&t[VAL], origin, bits + (uint64_t)random_between(random, -1, 1));
}

static void draw_values(silent_call *made, random_source *random) {
    aclop_silent_check_params *c = &made->params;
    *c = default_silent_params;
    if (!one_in(random, 4)) {
        c->c_min_steps = random_between(random, -1, 9);
        c->c_thresh_l1 = 4096 * draw_constant(random);
        c->c_coeff_l1 = draw_constant(random);
        c->c_thresh_l2 = 512 * draw_constant(random);
        c->c_coeff_l2 = draw_constant(random) / 8;
    }
    for (int role = 0; role < SILENT_TENSORS; role++) {
        fill_random(&made->tensors[role], random, role == GRAD || one_in(random, 4));
    }
    if (!one_in(random, 4)) {
        store(&made->tensors[COUNTER], origin, (uint64_t)random_between(random, 5, 12));
    }
    if (one_in(random, 2)) {
        move_to_an_edge(made, random);
    }
}

silent_call random_silent_call(random_source *random, int64_t gradient_count) {
    silent_call made = {.options = {.threads = random_below(random, 4)}};
    for (int role = 0; role < SILENT_TENSORS; role++) {
        aclop_tensor like = draw_descriptor(random, role, gradient_count);
        made.tensors[role] =
            scene_tensor(&made.memory, random, like, random_layout(random) | GUARDED);
    }
    draw_values(&made, random);
    return made;
}

static void spoil(silent_call *made, random_source *random) {
    aclop_tensor *tensor = &made->tensors[random_below(random, SILENT_TENSORS)];
    double *constants[] = {&made->params.c_thresh_l1, &made->params.c_coeff_l1,
                           &made->params.c_thresh_l2, &made->params.c_coeff_l2};
    int constant = random_below(random, COUNT_OF(constants));
    if (one_in(random, 2)) {
        *constants[constant] = float_value(ACLOP_F64, random_value(random, ACLOP_F64, true));
    } else {
        aclop_dtype dtype = one_in(random, 2) ? tensor->dtype : random_dtype(random);
        aclop_tensor like = described(dtype, 1, (int64_t[]){random_below(random, 3)});
        *tensor = arbitrary_view(&made->memory, random, like);
    }
}

silent_call arbitrary_silent_call(random_source *random) {
    silent_call made = {.options = random_arithmetic(random)};
    scene_allocate(&made.memory, 256);
    for (int role = 0; role < SILENT_TENSORS; role++) {
        aclop_tensor like = draw_descriptor(random, role, 1 + random_below(random, 16));
        made.tensors[role] = arbitrary_view(&made.memory, random, like);
    }
    draw_values(&made, random);
    if (one_in(random, 4)) {
        spoil(&made, random);
    }
    return made;
}
