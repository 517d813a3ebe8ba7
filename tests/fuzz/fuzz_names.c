/* Feeds arbitrary text after the names of real files to each way of loading. The first byte picks
 * the file, and a line break starts the text for the other of a pair. Build it as fuzz_files.c
 * says. */
#include "require.h"

static const char *const files[] = {"f32.bin",       "addcmul_numpy.bin", "fortran_big_3d.npy",
                                    "empty.npy",     "several.npy",       "several.npz",
                                    "state_dict.pt", "dtypes.safetensors"};

static char *source_of(unsigned file, const uint8_t *text, size_t size) {
    const size_t room = sizeof DATA + 32 + size;
    char *source = malloc(room);
    require(source != NULL);
    (void)snprintf(source, room, DATA "%s%.*s", files[file % 8], (int)size, (const char *)text);
    return source;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) {
        return 0;
    }
    const uint8_t *end = bytes + size;
    const uint8_t *split = memchr(bytes + 1, '\n', size - 1);
    const uint8_t *rest = split ? split + 1 : end;
    if (memchr(rest, '\n', (size_t)(end - rest))) {
        return 0; /* a message shows a path as it is */
    }
    char *first = source_of(bytes[0], bytes + 1, (size_t)((split ? split : end) - bytes - 1));
    char *second = source_of(bytes[0] / 8U, rest, (size_t)(end - rest));
    const aclop_tensor like = aclop_matrix(NULL, ACLOP_F16, 32, 10 + 2 * (bytes[0] / 64));
    aclop_tensor tensors[4] = {{0}};
    aclop_padding_text padding;

    (void)loaded(aclop_load(first, &tensors[0]), &tensors[0]);
    (void)loaded(aclop_load_dump(first, &like, &tensors[1], &padding), &tensors[1]);
    const aclop_status status = aclop_load_pair(first, second, &tensors[2], &tensors[3]);
    require(loaded(status, &tensors[2]) == loaded(status, &tensors[3]));
    for (int i = 0; i < 4; i++) {
        aclop_tensor_free(&tensors[i]);
    }
    free(first);
    free(second);
    return 0;
}
