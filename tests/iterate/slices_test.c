/* A call that is large enough to stream is too large for the oracle
 * to be quick. It must write the same bytes as its slices, which have sizes the oracle checks. */
#include "support/testing.h"

enum { COLUMNS = 4507, SLICE_ROWS = 16, OUT_BYTES = 13 << 20 };

typedef enum second_input { BIAS_ROW, INDEX_IN_ROW, INDEX_OF_ROW } second_input;

typedef struct large_call {
    second_input second;
    aclop_dtype dtype;
    int64_t offset; /* of out from a cache line, in bytes */
    int threads;
    bool transposed; /* self */
} large_call;

static aclop_tensor matrix_at(void *data, aclop_dtype dtype, int64_t rows) {
    return (aclop_tensor){data, dtype, 2, {rows, COLUMNS}, .strides = {COLUMNS, 1}};
}

static void *random_bytes(scene *memory, int64_t size) {
    unsigned char *bytes = scene_allocate(memory, size + 8);
    random_source random = {.seed = (uint64_t)size};
    for (int64_t at = 0; at < size; at += 8) {
        memcpy(bytes + at, &(uint64_t){random_bits(&random)}, 8);
    }
    return bytes;
}

static int32_t *random_indices(scene *memory, int64_t count, int64_t length) {
    int32_t *indices = random_bytes(memory, count * (int64_t)sizeof *indices);
    for (int64_t i = 0; i < count; i++) {
        indices[i] %= (int32_t)length;
    }
    return indices;
}

static aclop_tensor make_second(scene *memory, large_call wanted, int64_t rows) {
    aclop_tensor second = matrix_at(NULL, ACLOP_I32, rows);
    if (wanted.second == BIAS_ROW) {
        second.data = random_bytes(memory, (int64_t)COLUMNS * size_of(wanted.dtype));
        second.dtype = wanted.dtype;
        second.strides[0] = 0;
    } else if (wanted.second == INDEX_IN_ROW) {
        second.data = random_indices(memory, rows * COLUMNS, COLUMNS);
    } else {
        second.data = random_indices(memory, rows, rows);
        second.strides[0] = 1;
        second.strides[1] = 0;
    }
    return second;
}

static aclop_tensor rows_of(const aclop_tensor *tensor, int64_t first, int64_t count) {
    aclop_tensor view;
    assert_ok(aclop_slice(tensor, 0, first, first + count, 1, &view));
    return view;
}

static void run_in_slices(large_call wanted, const aclop_tensor *self, const aclop_tensor *second,
                          const aclop_tensor *out, int64_t slice_rows) {
    const aclop_options options = {.threads = wanted.threads};
    for (int64_t first = 0; first < out->shape[0]; first += slice_rows) {
        aclop_tensor a = wanted.second == INDEX_OF_ROW ? *self : rows_of(self, first, slice_rows);
        aclop_tensor b = rows_of(second, first, slice_rows);
        aclop_tensor to = rows_of(out, first, slice_rows);
        assert_ok(wanted.second == BIAS_ROW
                      ? aclop_add_relu_out(&a, &b, aclop_int(3), &to, &options)
                      : aclop_gather_out(&a, wanted.second == INDEX_IN_ROW, &b, &to, &options));
    }
}

static void check(large_call wanted) {
    enum { MARGIN = 256 };
    scene memory = {0};
    const int64_t row_bytes = (int64_t)COLUMNS * size_of(wanted.dtype);
    const int64_t rows = OUT_BYTES / row_bytes / SLICE_ROWS * SLICE_ROWS;
    aclop_tensor self = matrix_at(random_bytes(&memory, rows * row_bytes), wanted.dtype, rows);
    if (wanted.transposed) {
        self.strides[0] = 1;
        self.strides[1] = rows;
    }
    const aclop_tensor second = make_second(&memory, wanted, rows);
    unsigned char *whole = scene_allocate(&memory, OUT_BYTES + MARGIN);
    unsigned char *sliced = scene_allocate(&memory, OUT_BYTES + MARGIN);
    const int64_t start = (int64_t)(64 + -(uintptr_t)whole % 64) + wanted.offset;

    aclop_tensor out = matrix_at(whole + start, wanted.dtype, rows);
    run_in_slices(wanted, &self, &second, &out, rows);
    out.data = sliced + start;
    run_in_slices(wanted, &self, &second, &out, SLICE_ROWS);
    assert_true(memcmp(whole, sliced, OUT_BYTES + MARGIN) == 0);
    scene_free(&memory);
}

static void a_large_sum_equals_its_slices(void **state) {
    (void)state;
    check((large_call){BIAS_ROW, ACLOP_I8, 7, 1, false});
    check((large_call){BIAS_ROW, ACLOP_BF16, 2, 1, false});
    check((large_call){BIAS_ROW, ACLOP_F32, 1, 1, false});
    check((large_call){BIAS_ROW, ACLOP_F32, 12, 3, true});
    check((large_call){BIAS_ROW, ACLOP_F64, 40, 1, false});
    check((large_call){BIAS_ROW, ACLOP_I64, 8, 2, false});
}

static void a_large_gather_equals_its_slices(void **state) {
    (void)state;
    check((large_call){INDEX_IN_ROW, ACLOP_F16, 6, 3, false});
    check((large_call){INDEX_OF_ROW, ACLOP_U8, 0, 1, false});
    check((large_call){INDEX_OF_ROW, ACLOP_F32, 3, 2, false});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_sum_equals_its_slices),
        cmocka_unit_test(a_large_gather_equals_its_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
