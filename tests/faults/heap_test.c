/* How much heap a call may use. */
#include "faults/wrappers.h"
#include "support/models.h"
#include "support/plan.h"
#include "support/testing.h"

enum { MEBIBYTE = 1 << 20 };

static size_t peak_bytes(call *made) {
    start_watching((fault){NOTHING, 0, false});
    aclop_status status = invoke(made);
    size_t peak = stop_watching().peak_bytes;
    assert_ok(status);
    assert_int_equal(blocks_not_freed(), 0);
    return peak;
}

static size_t peak_bytes_of_plan(const operator_model *model, const plan *wanted) {
    call made = stage(model, wanted, &(random_source){0});
    size_t peak = peak_bytes(&made);
    call_free(&made);
    return peak;
}

static void small_elementwise_calls_allocate_nothing(void **state) {
    (void)state;
    static const destination destinations[] = {TO_VIEW, TO_SELF, TO_LAST_INPUT};
    for (int i = 0; i < MODEL_COUNT; i++) {
        for (uint64_t seed = 0; all_models[i]->formula && seed < 300; seed++) {
            random_source random = {.seed = seed};
            plan wanted = {.dtype = random_result_dtype(all_models[i], &random),
                           .rank = 2,
                           .shape = {8, 8},
                           .to = destinations[seed % 3]};
            wanted.layouts[0] = random_layout(&random);
            wanted.out_layout = random_layout(&random);
            assert_int_equal(peak_bytes_of_plan(all_models[i], &wanted), 0);
        }
    }
}

/* Any copy of an operand would take 2 MiB or more. */
static void large_elementwise_calls_use_at_most_a_fixed_scratch(void **state) {
    (void)state;
    /* clang-format off */
    static const plan plans[] = {
        {.dtype = ACLOP_F64, .rank = 2, .shape = {521, 523}, .layouts = {DENSE, ROW, CONVERTED},
         .other_dtype = ACLOP_I64},
        {.dtype = ACLOP_F64, .rank = 2, .shape = {521, 523},
         .layouts = {TRANSPOSED, REVERSED, TRANSPOSED}, .out_layout = STEPPED},
        {.dtype = ACLOP_I64, .rank = 2, .shape = {521, 523}, .layouts = {PADDED, TRANSPOSED},
         .to = TO_SELF},
        {.dtype = ACLOP_F64, .rank = 2, .shape = {521, 523}, .layouts = {DENSE, STEPPED, STEPPED},
         .to = TO_LAST_INPUT},
    };
    /* clang-format on */
    for (int i = 0; i < MODEL_COUNT; i++) {
        for (size_t row = 0; all_models[i]->formula && row < COUNT_OF(plans); row++) {
            assert_in_range(peak_bytes_of_plan(all_models[i], &plans[row]), 0, MEBIBYTE);
        }
    }
}

static void interleaved_views_of_one_buffer_are_not_copied(void **state) {
    (void)state;
    enum { ROWS = 521, COLUMNS = 523 };
    /* Alternate elements, alternate rows, and alternate elements of a transposed matrix. */
    static const struct {
        int64_t row_stride, column_stride, offset;
    } rows[] = {{2L * COLUMNS, 2, 1}, {2L * COLUMNS, 1, COLUMNS}, {2, 2L * ROWS, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        call made = {&add_relu_model, i % 2 ? INPLACE : OUT, .scalar = aclop_int(1)};
        double *data = (double *)scene_allocate(&made.memory, 2L * ROWS * COLUMNS * 8);
        made.out = (aclop_tensor){data,
                                  ACLOP_F64,
                                  2,
                                  {ROWS, COLUMNS},
                                  .strides = {rows[i].row_stride, rows[i].column_stride}};
        made.inputs[0] = made.inputs[1] = made.out;
        made.inputs[1].data = data + rows[i].offset;
        assert_in_range(peak_bytes(&made), 0, MEBIBYTE);
        call_free(&made);
    }
}

static void gather_uses_at_most_its_results_size_or_4_mebibytes(void **state) {
    (void)state;
    /* A block's header and alignment are not scratch. */
    enum { BOOKKEEPING = 1024 };
    /* clang-format off */
    static const plan plans[] = {
        {.dtype = ACLOP_U8, .rank = 2, .shape = {2053, 2063}, .dim = 1, .dim_extent = 300},
        {.dtype = ACLOP_F16, .rank = 2, .shape = {1201, 2063}, .dim = 0, .dim_extent = 1201,
         .threads = 8},
        {.dtype = ACLOP_F32, .rank = 2, .shape = {20001, 67}, .dim = 0, .dim_extent = 30001,
         .threads = 8},
        {.dtype = ACLOP_F32, .rank = 2, .shape = {1031, 1061}, .dim = 1, .dim_extent = 70,
         .threads = 8},
        {.dtype = ACLOP_F64, .rank = 2, .shape = {3, 17}, .dim = 0, .dim_extent = 70001},
        {.dtype = ACLOP_F32, .rank = 2, .shape = {701, 1061}, .out_layout = SHARED, .dim = 0,
         .dim_extent = 800},
        {.dtype = ACLOP_F64, .rank = 2, .shape = {701, 1061}, .out_layout = SHARED, .dim = 0,
         .dim_extent = 800},
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        int64_t limit = plans[i].shape[0] * plans[i].shape[1] * size_of(plans[i].dtype);
        limit = limit > 4L * MEBIBYTE ? limit : 4L * MEBIBYTE;
        assert_in_range(peak_bytes_of_plan(&gather_model, &plans[i]), 0, limit + BOOKKEEPING);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_elementwise_calls_allocate_nothing),
        cmocka_unit_test(large_elementwise_calls_use_at_most_a_fixed_scratch),
        cmocka_unit_test(interleaved_views_of_one_buffer_are_not_copied),
        cmocka_unit_test(gather_uses_at_most_its_results_size_or_4_mebibytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
