/* Fits y = relu(x * weights + bias) with all five operators. Part way through, one exponent bit
 * of a gradient flips, as failing hardware might flip it. SilentCheck catches that, the step is
 * skipped, and training still finds the true weights. */
#include <aclop/aclop.h>

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 1024, FEATURES = 256, BATCH = 64, STEPS = 120, FAULTY_STEP = 30 };

/* Each {0} tensor is allocated by the first _out call that writes it, and then reused. */
static aclop_tensor inputs, targets, true_weights, weights, bias;
static aclop_tensor x, y, error, gradient;

static float zero_value = 0, one_value = 1;
static const aclop_tensor zero = {.data = &zero_value, .dtype = ACLOP_F32};
static const aclop_tensor one = {.data = &one_value, .dtype = ACLOP_F32};

static void check(aclop_status status) {
    if (status != ACLOP_OK) {
        fprintf(stderr, "%s\n", aclop_last_error());
        exit(EXIT_FAILURE);
    }
}

static uint32_t random_bits(void) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(state >> 32);
}

static void make_random(int64_t rows, float low, float high, aclop_tensor *tensor) {
    check(aclop_tensor_new(ACLOP_F32, 2, (int64_t[]){rows, FEATURES}, tensor));
    for (int64_t i = 0; i < rows * FEATURES; i++) {
        ((float *)tensor->data)[i] = low + (high - low) * (float)random_bits() * 0x1p-32F;
    }
}

static void predict(const aclop_tensor *samples, const aclop_tensor *with, aclop_tensor *out) {
    check(aclop_addcmul_out(&zero, samples, with, aclop_int(1), out, NULL));
    check(aclop_add_relu_inplace(out, &bias, aclop_int(1), NULL));
}

static void make_problem(void) {
    make_random(SAMPLES, -1, 1, &inputs);
    make_random(1, 0, 0.5F, &bias);
    make_random(1, 0, 0, &weights);
    make_random(1, -1, 1, &true_weights);
    check(aclop_round_inplace(&true_weights, 2, NULL));
    predict(&inputs, &true_weights, &targets);
}

static void draw_batch(void) {
    int32_t rows[BATCH];
    for (int i = 0; i < BATCH; i++) {
        rows[i] = (int32_t)(random_bits() % SAMPLES);
    }
    aclop_tensor index = aclop_matrix(rows, ACLOP_I32, BATCH, 1);
    check(aclop_expand(&index, 2, (int64_t[]){BATCH, FEATURES}, &index));
    check(aclop_gather_out(&inputs, 0, &index, &x, NULL));
    check(aclop_gather_out(&targets, 0, &index, &y, NULL));
}

/* One row for each sample. */
static void compute_gradient(void) {
    predict(&x, &weights, &error);
    check(aclop_addcmul_inplace(&error, &y, &one, aclop_int(-1), NULL));
    check(aclop_addcmul_out(&zero, &error, &x, aclop_int(1), &gradient, NULL));
}

static void flip_an_exponent_bit(void) {
    float *element = (float *)gradient.data + 1000;
    const float before = *element;
    uint32_t bits;
    memcpy(&bits, element, sizeof bits);
    bits ^= UINT32_C(1) << 30;
    memcpy(element, &bits, sizeof bits);
    printf("one bit flips: %g becomes %g\n", (double)before, (double)*element);
}

static void descend(void) {
    for (int64_t i = 0; i < BATCH; i++) {
        aclop_tensor row;
        check(aclop_slice(&gradient, 0, i, i + 1, 1, &row));
        check(aclop_addcmul_inplace(&weights, &row, &one, aclop_float(-0.5 / (double)BATCH), NULL));
    }
}

/* Returns whether the faulty step, and no other, was skipped. */
static bool train(void) {
    aclop_monitor monitor = {0};
    bool as_expected = true;
    for (int step = 0; step < STEPS; step++) {
        draw_batch();
        compute_gradient();
        if (step == FAULTY_STEP) {
            flip_an_exponent_bit();
        }
        aclop_monitor_report report;
        check(aclop_monitor_step(&monitor, &gradient, &report, NULL));
        if (report.level != 0 || step % 20 == 0) {
            printf("step %3d: norm %-11.4g level %d (%s)\n", step, (double)report.norm,
                   report.level, aclop_trigger_name(report.trigger));
        }
        if (report.level != 1) {
            descend();
        }
        as_expected = as_expected && (report.level == 1) == (step == FAULTY_STEP);
    }
    return as_expected;
}

int main(void) {
    printf("aclop %s on %s\n", aclop_version(), aclop_isa());
    make_problem();
    const bool caught = train();

    check(aclop_round_inplace(&weights, 2, NULL));
    int found = 0;
    for (int i = 0; i < FEATURES; i++) {
        found += ((float *)weights.data)[i] == ((float *)true_weights.data)[i];
    }
    printf("%d of %d weights are right to 2 decimals\n", found, FEATURES);

    aclop_tensor *owners[] = {&inputs, &targets, &true_weights, &weights,  &bias,
                              &x,      &y,       &error,        &gradient, NULL};
    for (aclop_tensor **owner = owners; *owner; owner++) {
        aclop_tensor_free(*owner);
    }
    return caught && found == FEATURES ? EXIT_SUCCESS : EXIT_FAILURE;
}
