/* libFuzzer steers the descriptors of one call, which must then agree with the oracle. */
#include "support/models.h"
#include "support/plan.h"
#include "support/silent_model.h"

#include <stdlib.h>

static bool check_scripted_call(random_source *random) {
    int choice = random_below(random, MODEL_COUNT + 1);
    if (choice == MODEL_COUNT) {
        silent_call made = arbitrary_silent_call(random);
        return check_silent_call(&made);
    }
    const operator_model *model = all_models[choice];
    /* Separate buffers of many tiles, whose ends AddressSanitizer guards. These calls are slow, so
     * the fuzzer is not given this choice: it would make little else. */
    if (random_bits(random) % 32 == 0) {
        plan wanted = random_plan(model, random, INT64_C(4) << random_below(random, 12));
        const aclop_options arithmetic = random_arithmetic(random);
        set_arithmetic(&wanted, &arithmetic);
        call made = stage(model, &wanted, random);
        return check_call(&made, NULL);
    }
    call made = arbitrary_call(model, random);
    return check_call(&made, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    random_source random = {0, data, size};
    for (size_t i = 0; i < size; i++) {
        random.seed = random.seed * 257 + data[i];
    }
    if (!check_scripted_call(&random)) {
        abort();
    }
    return 0;
}
