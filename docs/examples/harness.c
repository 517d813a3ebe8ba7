/* Stands in for a device's test harness in the porting guide: it runs one of three revisions of an
 * f16 Addcmul kernel on s.bin, a.bin and b.bin, and dumps device.bin. Two of them are wrong. */
#include <aclop/aclop.h>

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16 }; /* elements in 32 bytes */

static const float value = 0.3F;

static float wide(const aclop_tensor *tensor, int64_t i) {
    return aclop_f16_to_float(((const uint16_t *)tensor->data)[i]);
}

static float in_f16(float x) {
    return aclop_f16_to_float(aclop_f16_from_float(x));
}

static uint16_t cast(float x, int revision) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits &= revision == 2 ? ~UINT32_C(0x1FFF) : UINT32_MAX;
    memcpy(&x, &bits, sizeof x);
    return aclop_f16_from_float(x);
}

static void kernel(int revision, const aclop_tensor *in, int64_t count, uint16_t *out) {
    const int64_t end = revision == 1 ? count / BLOCK * BLOCK : count;
    for (int64_t i = 0; i < end; i++) {
        const float product = wide(&in[1], i) * wide(&in[2], i);
        const float scaled =
            revision == 1 ? in_f16(in_f16(product) * in_f16(value)) : product * in_f16(value);
        out[i] = cast(wide(&in[0], i) + scaled, revision);
    }
}

int main(int argc, char **argv) {
    aclop_tensor in[3] = {{0}};
    aclop_tensor out = {0};
    bool failed = aclop_load("s.bin:f16", &in[0]) || aclop_load_like("a.bin", &in[0], &in[1]) ||
                  aclop_load_like("b.bin", &in[0], &in[2]) ||
                  aclop_tensor_new(ACLOP_F16, 1, in[0].shape, &out);
    if (!failed) {
        kernel(argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1, in, out.shape[0], out.data);
        failed = aclop_save("device.bin", &out) != ACLOP_OK;
    }
    if (failed) {
        fprintf(stderr, "%s\n", aclop_last_error());
    }
    for (int i = 0; i < 3; i++) {
        aclop_tensor_free(&in[i]);
    }
    aclop_tensor_free(&out);
    return failed;
}
