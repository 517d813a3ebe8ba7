/* Feeds arbitrary bytes to the readers of every format. What they accept must survive being saved
 * and loaded.
 *
 *   CC=clang CFLAGS="-g -fsanitize=address,undefined -fno-sanitize-recover=all" \
 *       cmake -B build-fuzz -DACLOP_FUZZ=ON && cmake --build build-fuzz --target fuzz_files
 *   cp -r tests/io/data build-fuzz/corpus && cd build-fuzz && tests/fuzz/fuzz_files corpus
 *
 * It writes two scratch files in the current folder. */
#include "require.h"

enum { LARGEST_COPIED = 1 << 16 };

static void check_round_trip(const aclop_tensor *tensor) {
    aclop_tensor again = {0};
    aclop_comparison comparison;
    require(aclop_save("fuzz-output.npy", tensor) == ACLOP_OK);
    require(aclop_load("fuzz-output.npy", &again) == ACLOP_OK);
    require(aclop_compare(&again, tensor, NULL, &comparison) == ACLOP_OK);
    require(comparison.passed && comparison.different == 0);

    /* Against its own reverse, the file also gives the comparison arbitrary values. */
    if (again.rank > 0) {
        require(aclop_slice(&again, 0, INT64_MAX, INT64_MIN, -1, &again) == ACLOP_OK);
        require(aclop_compare(&again, tensor, NULL, &comparison) == ACLOP_OK);
        require(comparison.failed <= comparison.different && comparison.cosine <= 1);
        require(strlen(aclop_comparison_text(&comparison).chars) + 1 < sizeof(aclop_report_text));
    }
    aclop_tensor_free(&again);
}

/* A refusal that lists the file's names gives the ones to try. */
static void try_names(const char *list) {
    char names[700];
    (void)snprintf(names, sizeof names, "%s", list);
    for (const char *name = strtok(names, ", "); name; name = strtok(NULL, ", ")) {
        char source[sizeof names + 32];
        (void)snprintf(source, sizeof source, "fuzz-input#%s[:9]", name);
        aclop_tensor tensor = {0};
        (void)loaded(aclop_load(source, &tensor), &tensor);
        aclop_tensor_free(&tensor);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *file = fopen("fuzz-input", "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);

    aclop_tensor tensor = {0};
    const aclop_status status = aclop_load("fuzz-input", &tensor);
    require(status != ACLOP_ERR_MEMORY);
    if (!loaded(status, &tensor)) {
        const char *list = strstr(aclop_last_error(), "#NAME: ");
        try_names(list ? list + strlen("#NAME: ") : "");
    } else if (aclop_tensor_count(&tensor) <= LARGEST_COPIED) {
        check_round_trip(&tensor);
    }
    aclop_tensor_free(&tensor);
    return 0;
}
