#include "cases.h"

#include "table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(aclop_status status) {
    if (status != ACLOP_OK) {
        (void)fprintf(stderr, "%s\n", aclop_last_error());
        exit(EXIT_FAILURE);
    }
}

static bool is(const char *text, const char *wanted) {
    return strcmp(text, wanted) == 0;
}

static aclop_dtype dtype_named(const char *name) {
    aclop_dtype dtype = ACLOP_F32;
    check(aclop_dtype_from_name(name, &dtype));
    return dtype;
}

/* A row of the table counts once for each of its dtypes. */
static const bench_case *find_case(const char *suite, int number, char dtype[8]) {
    for (const bench_case *row = is(suite, "wide") ? bench_wide_suite : bench_main_suite; row->name;
         row++) {
        int used = 0;
        for (const char *rest = row->dtypes; sscanf(rest, "%7s%n", dtype, &used) == 1;
             rest += used) {
            if (number-- == 0) {
                return row;
            }
        }
    }
    return NULL;
}

bool bench_name(const char *suite, int number, char name[64]) {
    char dtype[8];
    const bench_case *row = find_case(suite, number, dtype);
    return row && snprintf(name, 64, "%s, %s", row->name, dtype) > 0;
}

static int64_t odd(double extent) {
    return (int64_t)extent | 1;
}

/* Only the rank and shape are set. */
static aclop_tensor choose_shape(bench_shape shape, int64_t elements) {
    const double side = sqrt((double)elements);
    const int64_t power = INT64_C(1) << lround(log2(side));
    const int64_t edge = odd(cbrt((double)elements));
    const int64_t pixels = odd(sqrt((double)elements / (5 * 48)));
    switch (shape) {
    case POWER_OF_TWO: return (aclop_tensor){.rank = 2, .shape = {power, power}};
    case ROWS_OF_3: return (aclop_tensor){.rank = 2, .shape = {elements / 3, 3}};
    case CUBE: return (aclop_tensor){.rank = 3, .shape = {edge, edge, edge}};
    case SQUARES_OF_2: return (aclop_tensor){.rank = 3, .shape = {elements / 4, 2, 2}};
    case IMAGES: return (aclop_tensor){.rank = 4, .shape = {5, 48, pixels, pixels}};
    case VECTOR: return (aclop_tensor){.rank = 1, .shape = {elements}};
    default: return (aclop_tensor){.rank = 2, .shape = {odd(side), odd(side) + 2}};
    }
}

/* Uniform in [0, index_limit) for an index, and otherwise around zero. */
static void fill(aclop_tensor *tensor, int64_t index_limit) {
    static uint64_t state = 1;
    const double spread = aclop_dtype_is_float(tensor->dtype) ? 8 : 250;
    const double centre = aclop_dtype_is_signed(tensor->dtype) ? 0.5 : 0;
    aclop_tensor values;
    check(aclop_tensor_new(ACLOP_F64, tensor->rank, tensor->shape, &values));
    for (int64_t i = 0, count = aclop_tensor_count(&values); i < count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        const double unit = (double)(state >> 32) * 0x1p-32;
        ((double *)values.data)[i] =
            index_limit > 0 ? unit * (double)index_limit : (unit - centre) * spread;
    }
    check(aclop_copy(&values, tensor));
    aclop_tensor_free(&values);
}

/* The shape of the dense tensor that the layout is a view of. */
static aclop_tensor stored_shape(aclop_tensor wanted, bench_layout layout) {
    const int64_t *extent = wanted.shape;
    switch (layout) {
    case ROW: return (aclop_tensor){.rank = 1, .shape = {extent[1]}};
    case COLUMN:
    case EXPANDED: return (aclop_tensor){.rank = 2, .shape = {extent[0], 1}};
    case SCALAR: return (aclop_tensor){.rank = 0};
    case PER_CHANNEL: return (aclop_tensor){.rank = 3, .shape = {extent[1], 1, 1}};
    case TRANSPOSED:
        return wanted.rank == 2
                   ? (aclop_tensor){.rank = 2, .shape = {extent[1], extent[0]}}
                   : (aclop_tensor){.rank = 3, .shape = {extent[0], extent[2], extent[1]}};
    case CHANNELS_LAST:
        return (aclop_tensor){.rank = 4, .shape = {extent[0], extent[2], extent[3], extent[1]}};
    case GAPPED: return (aclop_tensor){.rank = 2, .shape = {extent[0], 2 * extent[1]}};
    case PADDED: return (aclop_tensor){.rank = 2, .shape = {extent[0], extent[1] + 37}};
    default: return wanted;
    }
}

/* Returns the bytes that its distinct elements take. */
static int64_t make_operand(aclop_tensor wanted, aclop_dtype dtype, bench_layout layout,
                            int64_t index_limit, aclop_tensor *tensor) {
    const aclop_tensor stored = stored_shape(wanted, layout);
    check(aclop_tensor_new(dtype, stored.rank, stored.shape, tensor));
    fill(tensor, index_limit);
    const int64_t stored_count = aclop_tensor_count(tensor);
    switch (layout) {
    case EXPANDED: check(aclop_expand(tensor, 2, wanted.shape, tensor)); break;
    case TRANSPOSED: check(aclop_transpose(tensor, -2, -1, tensor)); break;
    case CHANNELS_LAST: check(aclop_permute(tensor, (int64_t[]){0, 3, 1, 2}, tensor)); break;
    case REVERSED: check(aclop_slice(tensor, 1, INT64_MAX, INT64_MIN, -1, tensor)); break;
    case GAPPED: check(aclop_slice(tensor, 1, 0, INT64_MAX, 2, tensor)); break;
    case PADDED: check(aclop_slice(tensor, 1, 0, wanted.shape[1], 1, tensor)); break;
    default: break;
    }
    return (layout == EXPANDED ? stored_count : aclop_tensor_count(tensor)) *
           (int64_t)aclop_dtype_size(dtype);
}

/* The plain form's result is freed as part of the call, as a peer's is. */
static aclop_status discard(aclop_status status, aclop_tensor *result) {
    aclop_tensor_free(result);
    return status;
}

static aclop_status run_addcmul(bench_setup *setup) {
    aclop_tensor *in = setup->inputs;
    aclop_tensor result = {0};
    const aclop_scalar value = aclop_int((int64_t)setup->scalar);
    switch (setup->form[0]) {
    case 'o': return aclop_addcmul_out(in, in + 1, in + 2, value, &setup->out, &setup->options);
    case 'i': return aclop_addcmul_inplace(in, in + 1, in + 2, value, &setup->options);
    default:
        return discard(aclop_addcmul(in, in + 1, in + 2, value, &result, &setup->options), &result);
    }
}

static aclop_status run_add_relu(bench_setup *setup) {
    aclop_tensor *in = setup->inputs;
    aclop_tensor result = {0};
    const aclop_scalar alpha = aclop_int((int64_t)setup->scalar);
    switch (setup->form[0]) {
    case 'o': return aclop_add_relu_out(in, in + 1, alpha, &setup->out, &setup->options);
    case 'i': return aclop_add_relu_inplace(in, in + 1, alpha, &setup->options);
    default: return discard(aclop_add_relu(in, in + 1, alpha, &result, &setup->options), &result);
    }
}

static aclop_status run_round(bench_setup *setup) {
    const int64_t decimals = (int64_t)setup->scalar;
    return setup->form[0] == 'o'
               ? aclop_round_out(setup->inputs, decimals, &setup->out, &setup->options)
               : aclop_round_inplace(setup->inputs, decimals, &setup->options);
}

static aclop_status run_gather(bench_setup *setup) {
    const aclop_tensor *in = setup->inputs;
    aclop_tensor result = {0};
    const int64_t dim = (int64_t)setup->scalar;
    return setup->form[0] == 'o'
               ? aclop_gather_out(in, dim, in + 1, &setup->out, &setup->options)
               : discard(aclop_gather(in, dim, in + 1, &result, &setup->options), &result);
}

static aclop_status run_copy(bench_setup *setup) {
    return aclop_copy(setup->inputs, &setup->out);
}

static aclop_status run_norm(bench_setup *setup) {
    aclop_monitor monitor = {0};
    aclop_monitor_report report;
    return aclop_monitor_step(&monitor, setup->inputs, &report, &setup->options);
}

static void choose_runner(bench_setup *setup) {
    static const struct {
        const char *op;
        int input_count;
        aclop_status (*run)(bench_setup *);
    } runners[] = {{"addcmul", 3, run_addcmul},   {"add_relu", 2, run_add_relu},
                   {"round", 1, run_round},       {"gather", 2, run_gather},
                   {"copy", 1, run_copy},         {"norm", 1, run_norm},
                   {"saturating", 3, run_addcmul}};
    for (size_t i = 0; i < sizeof runners / sizeof *runners; i++) {
        if (is(setup->op, runners[i].op)) {
            setup->input_count = runners[i].input_count;
            setup->run = runners[i].run;
        }
    }
}

static void make_copy_buffer(int64_t bytes, aclop_tensor *buffer) {
    check(aclop_tensor_new(ACLOP_U8, 1, &bytes, buffer));
    memset(buffer->data, 1, (size_t)bytes);
}

void bench_prepare(const char *suite, int number, int64_t elements, int threads,
                   bench_setup *setup) {
    char dtype_name[8];
    const bench_case *row = find_case(suite, number, dtype_name);
    if (!row) {
        exit(EXIT_FAILURE);
    }
    *setup = (bench_setup){
        .op = row->op,
        .form = row->form ? row->form : "out",
        .scalar = row->scalar,
        .options = {.numerics = row->numerics, .saturate = is(row->op, "saturating")}};
    if (threads > 1) {
        check(aclop_pool_new(threads, &setup->options.pool));
    }
    choose_runner(setup);
    const bool gathers = is(row->op, "gather");
    const aclop_tensor shape = choose_shape(row->shape, elements);
    const aclop_dtype dtype = dtype_named(dtype_name);
    const aclop_dtype second = dtype_named(row->second_dtype ? row->second_dtype
                                           : gathers         ? "i64"
                                                             : dtype_name);
    int64_t bytes = 0;
    for (int i = 0; i < setup->input_count; i++) {
        const int64_t index_limit = gathers && i == 1 ? shape.shape[(int)row->scalar] : 0;
        bytes += make_operand(shape, i == 1 ? second : dtype, row->inputs[i], index_limit,
                              &setup->inputs[i]);
    }
    if (!is(row->op, "norm")) {
        bytes +=
            make_operand(shape, is(row->op, "copy") ? second : dtype, row->out, 0, &setup->out);
    }
    make_copy_buffer(bytes / 2, &setup->copy_from);
    make_copy_buffer(bytes / 2, &setup->copy_to);
}

void bench_release(bench_setup *setup) {
    for (int i = 0; i < setup->input_count; i++) {
        aclop_tensor_free(&setup->inputs[i]);
    }
    aclop_pool_free(setup->options.pool);
    aclop_tensor_free(&setup->out);
    aclop_tensor_free(&setup->copy_from);
    aclop_tensor_free(&setup->copy_to);
}

void bench_run(bench_setup *setup) {
    check(setup->run(setup));
}

void bench_copy(bench_setup *setup) {
    memcpy(setup->copy_to.data, setup->copy_from.data, (size_t)setup->copy_to.shape[0]);
}
