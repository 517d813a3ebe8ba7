/* Feeds arbitrary bytes to the .npy reader. What it accepts must survive being saved and loaded.
 *
 *   CC=clang CFLAGS="-g -fsanitize=address,undefined -fno-sanitize-recover=all" \
 *       cmake -B build-fuzz -DACLOP_FUZZ=ON && cmake --build build-fuzz --target fuzz_npy
 *   cp -r tests/io/data build-fuzz/corpus && cd build-fuzz && tests/fuzz/fuzz_npy corpus
 *
 * It writes two scratch files in the current folder. */
#include <aclop/aclop.h>

#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *file = fopen("fuzz-input.npy", "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);

    aclop_tensor tensor = {0};
    const aclop_status status = aclop_load_npy("fuzz-input.npy", &tensor);
    if (status != ACLOP_OK) {
        require(status == ACLOP_ERR_IO || status == ACLOP_ERR_TYPE);
        require(!tensor.storage && !strchr(aclop_last_error(), '\n'));
        return 0;
    }
    require((size_t)aclop_tensor_count(&tensor) * aclop_dtype_size(tensor.dtype) < size);

    aclop_tensor again = {0};
    aclop_comparison comparison;
    require(aclop_save("fuzz-output.npy", &tensor) == ACLOP_OK);
    require(aclop_load("fuzz-output.npy", &again) == ACLOP_OK);
    require(aclop_compare(&again, &tensor, NULL, &comparison) == ACLOP_OK);
    require(comparison.passed && comparison.different == 0);

    /* Against its own reverse, the file also gives the comparison arbitrary values. */
    if (again.rank > 0) {
        require(aclop_slice(&again, 0, INT64_MAX, INT64_MIN, -1, &again) == ACLOP_OK);
        require(aclop_compare(&again, &tensor, NULL, &comparison) == ACLOP_OK);
        require(comparison.failed <= comparison.different && comparison.cosine <= 1);
        require(strlen(aclop_comparison_text(&comparison).chars) + 1 < sizeof(aclop_report_text));
    }
    aclop_tensor_free(&again);
    aclop_tensor_free(&tensor);
    return 0;
}
