/* Tests a tiled Relu-after-add kernel, which has a fault that is common in real ones. */
#include <aclop/aclop.h>

enum { TILE = 64 };

static void run_tile(const float *x, const float *y, float alpha, float *z, int64_t length) {
    for (int64_t i = 0; i < length; i++) {
        const float sum = x[i] + y[i] * alpha;
        z[i] = sum < 0 ? 0 : sum;
    }
}

static void add_relu_tiled(const float *x, const float *y, float alpha, float *z, int64_t count) {
    const int64_t whole = count / TILE * TILE;
    for (int64_t start = 0; start < whole; start += TILE) {
        run_tile(x + start, y + start, alpha, z + start, TILE);
    }
    run_tile(x, y, alpha, z + whole, count - whole);
}

static int launch(const aclop_call *call, aclop_tensor *out) {
    add_relu_tiled(call->inputs[0]->data, call->inputs[1]->data, (float)call->scalar.as.real,
                   out->data, aclop_tensor_count(out));
    return 0;
}

int main(void) {
    const aclop_kernel_test test = {"add_relu", ACLOP_F32, launch, .log = stdout};
    aclop_kernel_result result;
    if (aclop_test_kernel(&test, &result) != ACLOP_OK) {
        return fprintf(stderr, "%s\n", aclop_last_error());
    }
    return result.passed; /* the example succeeds by catching the fault */
}
