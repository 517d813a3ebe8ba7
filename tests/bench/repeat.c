/* Repeats one call on vectors of zeros, for the `instructions` script to count. */
#include <aclop/aclop.h>

#include <stdlib.h>
#include <string.h>

static bool find_arithmetic(const char *name, aclop_options *options) {
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        if (strcmp(name, aclop_numerics_name((aclop_numerics)recipe)) == 0) {
            options->numerics = (aclop_numerics)recipe;
            return true;
        }
    }
    return aclop_device_from_name(name, &options->device) == ACLOP_OK;
}

int main(int argc, char **argv) {
    const aclop_operator *row = argc == 7 ? aclop_operator_named(argv[2]) : NULL;
    aclop_dtype dtype;
    aclop_options options = {0};
    if (!row || aclop_dtype_from_name(argv[4], &dtype) != ACLOP_OK ||
        !find_arithmetic(argv[5], &options)) {
        fputs("usage: repeat ELEMENTS OPERATOR SCALAR DTYPE RECIPE|DEVICE TIMES\n", stderr);
        return 2;
    }
    const int64_t count = strtoll(argv[1], NULL, 10);
    aclop_call call = {.run = row->run, .scalar = aclop_int(strtoll(argv[3], NULL, 10))};
    aclop_tensor inputs[ACLOP_MAX_INPUTS] = {0};
    aclop_tensor out = {0};
    bool ok = aclop_tensor_new(dtype, 1, &count, &out) == ACLOP_OK;
    for (int i = 0; i < row->input_count; i++) {
        const aclop_dtype own = row->elementwise || i == 0 ? dtype : ACLOP_I64;
        ok = ok && aclop_tensor_new(own, 1, &count, &inputs[i]) == ACLOP_OK;
        call.inputs[i] = &inputs[i];
    }
    for (long times = strtol(argv[6], NULL, 10); ok && times > 0; times--) {
        ok = call.run(&call, &out, &options) == ACLOP_OK;
    }
    fputs(aclop_last_error(), stderr);
    return !ok;
}
