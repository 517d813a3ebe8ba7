#include "zoo/faults.h"

#include "support/elements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t extent_from_end(const aclop_tensor *tensor, int back) {
    return tensor->rank >= back ? tensor->shape[tensor->rank - back] : 1;
}

static double value_of(const launch *run, uint64_t bits) {
    return float_value(ACLOP_F64, converted(run->dtype, ACLOP_F64, bits));
}

static uint64_t bits_of(const launch *run, double value) {
    return converted(ACLOP_F64, run->dtype, float_bits(ACLOP_F64, value));
}

static void leave_alone(launch *run, int64_t first, int64_t end) {
    memcpy(run->results + first, run->before + first, (size_t)(end - first) * 8);
}

/* Computes the results, and returns a copy for the caller to free. */
static uint64_t *right_results(launch *run) {
    compute(run);
    return memcpy(must_allocate(8 * run->count), run->results, (size_t)run->count * 8);
}

void drops_last_tile(launch *run) {
    compute(run);
    leave_alone(run, run->count - run->count % run->amount, run->count);
}

void zeroes_last_tile(launch *run) {
    compute_range(run, 0, run->count - run->count % run->amount);
}

void drops_last_element(launch *run) {
    compute(run);
    leave_alone(run, run->count - 1, run->count);
}

void drops_row_ends(launch *run) {
    const int64_t row = extent_from_end(run->out, 1);
    compute(run);
    for (int64_t end = row; end <= run->count; end += row) {
        leave_alone(run, end - row % run->amount, end);
    }
}

void pads_rows_with_nan(launch *run) {
    for (int64_t i = 0; i < run->count; i++) {
        run->before[i] = bits_of(run, NAN);
    }
    drops_row_ends(run);
}

void idles_one_core(launch *run) {
    const int64_t share = run->count / run->amount;
    compute(run);
    leave_alone(run, 3 * share, 4 * share);
}

void does_nothing(launch *run) {
    leave_alone(run, 0, run->count);
}

void repeats_a_tile(launch *run) {
    const int64_t tile = run->amount;
    compute(run);
    for (int64_t i = 2 * tile; i < 3 * tile && i < run->count; i++) {
        run->results[i] = run->results[i - tile];
    }
}

/* The offset of the last, partial tile is lost, so it is computed from the first. */
void misplaces_last_tile(launch *run) {
    const int64_t whole = run->count - run->count % run->amount;
    compute(run);
    memmove(run->results + whole, run->results, (size_t)(run->count - whole) * 8);
}

void repeats_first_core(launch *run) {
    const int64_t share = (run->count + run->amount - 1) / run->amount;
    compute(run);
    for (int64_t i = share; i < 2 * share && i < run->count; i++) {
        run->results[i] = run->results[i - share];
    }
}

void reads_ahead(launch *run) {
    uint64_t *right = right_results(run);
    for (int64_t i = 0; i < run->count; i++) {
        run->results[i] = right[((i + run->amount) % run->count + run->count) % run->count];
    }
    free(right);
}

void transposes(launch *run) {
    const int64_t rows = extent_from_end(run->out, 2);
    const int64_t columns = extent_from_end(run->out, 1);
    uint64_t *right = right_results(run);
    for (int64_t i = 0; i < run->count; i++) {
        const int64_t within = i % (rows * columns);
        run->results[i - within + within % columns * rows + within / columns] = right[i];
    }
    free(right);
}

static void alter_results(launch *run, uint64_t (*alter)(const launch *run, uint64_t bits)) {
    compute(run);
    for (int64_t i = 0; i < run->count; i++) {
        run->results[i] = alter(run, run->results[i]);
    }
}

static void alter_operand(launch *run, int operand,
                          uint64_t (*alter)(const launch *run, uint64_t bits)) {
    const int64_t count = count_of(run->shapes[operand]);
    for (int64_t i = 0; i < count; i++) {
        run->operands[operand][i] = alter(run, run->operands[operand][i]);
    }
}

/* All but an index. */
static void alter_operands(launch *run, uint64_t (*alter)(const launch *run, uint64_t bits)) {
    for (int k = 0; k < (run->op == GATHER ? 1 : ACLOP_MAX_INPUTS) && run->operands[k]; k++) {
        alter_operand(run, k, alter);
    }
}

static uint64_t in_other_half_type(const launch *run, uint64_t bits) {
    return converted(run->dtype, run->dtype == ACLOP_F16 ? ACLOP_BF16 : ACLOP_F16, bits);
}

void writes_other_half_type(launch *run) {
    alter_results(run, in_other_half_type);
}

static uint64_t byte_swapped(const launch *run, uint64_t bits) {
    uint64_t swapped = 0;
    for (int i = 0; i < size_of(run->dtype); i++) {
        swapped = swapped << 8 | (bits >> 8 * i & 0xFF);
    }
    return swapped;
}

void swaps_bytes(launch *run) {
    alter_results(run, byte_swapped);
}

/* Bits of the exponent, or high ones of an integer, in elements that are far apart. */
void flips_bits(launch *run) {
    compute(run);
    for (int i = 0; i < run->amount && run->count >= 16; i++) {
        const int64_t place = run->count * (2 + i * i * 3 + i) / 19;
        run->results[place] ^= UINT64_C(1) << (8 * size_of(run->dtype) - 3 - i);
    }
}

void copies_operand(launch *run) {
    const int64_t count = count_of(run->shapes[run->amount]);
    for (int64_t i = 0; i < run->count; i++) {
        run->results[i] = run->operands[run->amount][i % count];
    }
}

void swaps_with_self(launch *run) {
    uint64_t *self = run->operands[0];
    run->operands[0] = run->operands[run->amount];
    run->operands[run->amount] = self;
    compute(run);
}

/* The operand's position along the axis whose steps are `stride` apart stays at 0. */
static void stick(launch *run, int64_t stride, int64_t extent) {
    uint64_t *operand = run->operands[run->amount];
    const int64_t count = count_of(run->shapes[run->amount]);
    for (int64_t i = 0; i < count; i++) {
        operand[i] = operand[i - i / stride % extent * stride];
    }
    compute(run);
}

void reads_first_element(launch *run) {
    stick(run, 1, count_of(run->shapes[run->amount]));
}

void reads_first_row(launch *run) {
    const aclop_tensor *operand = run->shapes[run->amount];
    stick(run, extent_from_end(operand, 1), extent_from_end(operand, 2));
}

void reads_first_column(launch *run) {
    stick(run, 1, extent_from_end(run->shapes[run->amount], 1));
}

static double scalar_of(const launch *run) {
    return run->scalar.kind == ACLOP_SCALAR_INT ? (double)run->scalar.as.integer
                                                : run->scalar.as.real;
}

static void compute_with(launch *run, double scalar) {
    run->scalar =
        run->scalar.kind == ACLOP_SCALAR_INT ? aclop_int((int64_t)scalar) : aclop_float(scalar);
    compute(run);
}

void fixes_scalar(launch *run) {
    compute_with(run, run->amount);
}

void offsets_scalar(launch *run) {
    compute_with(run, scalar_of(run) + run->amount);
}

void negates_scalar(launch *run) {
    compute_with(run, -scalar_of(run));
}

void truncates_scalar(launch *run) {
    compute_with(run, trunc(scalar_of(run)));
}

void squares_scalar(launch *run) {
    compute_with(run, scalar_of(run) * scalar_of(run));
}

static uint64_t without_nan(const launch *run, uint64_t bits) {
    return isnan(value_of(run, bits)) ? bits_of(run, run->amount) : bits;
}

void replaces_nan(launch *run) {
    alter_results(run, without_nan);
}

static uint64_t narrowed(const launch *run, uint64_t bits) {
    const aclop_dtype narrow = (aclop_dtype)run->amount;
    return converted(narrow, run->dtype, converted(run->dtype, narrow, bits));
}

void narrows_result(launch *run) {
    alter_results(run, narrowed);
}

void narrows_operands(launch *run) {
    alter_operands(run, narrowed);
    compute(run);
}

void narrows_both(launch *run) {
    alter_operands(run, narrowed);
    alter_results(run, narrowed);
}

/* Casts the operands, runs the kernel of the other dtype, and casts its result back. */
void computes_in(launch *run) {
    const aclop_dtype narrow = (aclop_dtype)run->amount;
    for (int64_t i = 0; i < run->count; i++) {
        uint64_t row[ACLOP_MAX_INPUTS] = {0};
        for (int k = 0; k < ACLOP_MAX_INPUTS && run->operands[k]; k++) {
            row[k] = converted(run->dtype, narrow, run->operands[k][i]);
        }
        run->results[i] =
            converted(narrow, run->dtype, evaluate(run->op, narrow, &run->how, run->scalar, row));
    }
}

/* It has a path of its own for 0 decimals, which is right. */
void sends_scaled_ties_away(launch *run) {
    run->how.to_integer = run->scalar.as.integer == 0 ? TIES_TO_EVEN : TIES_AWAY;
    compute(run);
}

static uint64_t flushed(const launch *run, uint64_t bits) {
    const uint64_t sign = bits & UINT64_C(1) << (8 * size_of(run->dtype) - 1);
    return (bits ^ sign) >> fraction_bits(run->dtype) == 0 ? sign : bits;
}

void flushes_result(launch *run) {
    alter_results(run, flushed);
}

void flushes_operands(launch *run) {
    alter_operands(run, flushed);
    compute(run);
}

void flushes_both(launch *run) {
    alter_operands(run, flushed);
    alter_results(run, flushed);
}

static int64_t axis_length(const launch *run) {
    const aclop_tensor *self = run->shapes[0];
    const int64_t dim = run->scalar.as.integer;
    return self->rank == 0 ? 1 : self->shape[dim < 0 ? dim + self->rank : dim];
}

static bool is_negative(uint64_t index) {
    return index >> 63;
}

static void alter_index(launch *run, uint64_t (*alter)(const launch *run, uint64_t index)) {
    alter_operand(run, 1, alter);
    compute(run);
}

static uint64_t cut(const launch *run, uint64_t index) {
    const uint64_t position = index + (is_negative(index) ? (uint64_t)axis_length(run) : 0);
    return position & ((UINT64_C(1) << run->amount) - 1);
}

void cuts_index(launch *run) {
    alter_index(run, cut);
}

static uint64_t as_i16(const launch *run, uint64_t index) {
    (void)run;
    return converted(ACLOP_I16, ACLOP_I64, wrapped(ACLOP_I16, index));
}

void cuts_index_to_i16(launch *run) {
    alter_index(run, as_i16);
}

static uint64_t one_short(const launch *run, uint64_t index) {
    (void)run;
    return index - is_negative(index);
}

void wraps_one_short(launch *run) {
    alter_index(run, one_short);
}

/* As a little-endian device would. */
void reads_index_as_i32(launch *run) {
    uint64_t *index = run->operands[1];
    for (int64_t i = run->count - 1; i >= 0 && run->index_dtype == ACLOP_I64; i--) {
        index[i] = converted(ACLOP_I32, ACLOP_I64, wrapped(ACLOP_I32, index[i / 2] >> i % 2 * 32));
    }
    compute(run);
}

static uint64_t clamped(const launch *run, uint64_t index) {
    (void)run;
    return is_negative(index) ? 0 : index;
}

void clamps_negative_index(launch *run) {
    alter_index(run, clamped);
}

static uint64_t mirrored(const launch *run, uint64_t index) {
    (void)run;
    return is_negative(index) ? 0 - index : index;
}

void mirrors_negative_index(launch *run) {
    alter_index(run, mirrored);
}

void zeroes_negative_lookups(launch *run) {
    compute(run);
    for (int64_t i = 0; i < run->count; i++) {
        run->results[i] = is_negative(run->operands[1][i]) ? 0 : run->results[i];
    }
}

void adds_noise(launch *run) {
    random_source random = {.seed = 9};
    compute(run);
    for (int64_t i = 0; i < run->count; i++) {
        const double error =
            random_between(&random, 500, 2500) * (one_in(&random, 2) ? 1e-4 : -1e-4);
        if (one_in(&random, run->amount)) {
            run->results[i] = bits_of(run, value_of(run, run->results[i]) * (1 + error));
        }
    }
}

void writes_garbage(launch *run) {
    random_source random = {.seed = 11};
    compute(run);
    for (int64_t i = 0; i < run->count; i++) {
        if (one_in(&random, run->amount)) {
            run->results[i] = wrapped(run->dtype, random_bits(&random));
        }
    }
}

static uint64_t one(const launch *run, uint64_t bits) {
    (void)bits;
    return bits_of(run, 1);
}

void drops_last_factor(launch *run) {
    alter_operand(run, 2, one);
    compute(run);
}

static uint64_t magnitude(const launch *run, uint64_t bits) {
    return value_of(run, bits) < 0 ? bits_of(run, -value_of(run, bits)) : bits;
}

void takes_magnitude(launch *run) {
    alter_results(run, magnitude);
}

static uint64_t leaky(const launch *run, uint64_t bits) {
    return value_of(run, bits) < 0 ? bits_of(run, value_of(run, bits) / 8) : bits;
}

void leaks(launch *run) {
    alter_results(run, leaky);
}

void squares_first_factor(launch *run) {
    memcpy(run->operands[2], run->operands[1], (size_t)run->count * 8);
    compute(run);
}

static uint64_t at_most_one(const launch *run, uint64_t bits) {
    return value_of(run, bits) > 1 ? bits_of(run, 1) : bits;
}

void caps_at_one(launch *run) {
    alter_results(run, at_most_one);
}

static uint64_t incremented(const launch *run, uint64_t bits) {
    return is_float(run->dtype) ? bits_of(run, value_of(run, bits) + 1)
                                : wrapped(run->dtype, bits + 1);
}

void adds_one(launch *run) {
    alter_results(run, incremented);
}

void reverses(launch *run) {
    uint64_t *right = right_results(run);
    for (int64_t i = 0; i < run->count; i++) {
        run->results[i] = right[run->count - 1 - i];
    }
    free(right);
}

static uint64_t next_index(const launch *run, uint64_t index) {
    (void)run;
    return index + 1;
}

void looks_up_next(launch *run) {
    alter_index(run, next_index);
}

/* An accumulator is not cleared, so each result takes in half of the one before. */
void accumulates(launch *run) {
    uint64_t *right = right_results(run);
    for (int64_t i = 1; i < run->count; i++) {
        run->results[i] = bits_of(run, value_of(run, right[i]) + value_of(run, right[i - 1]) / 2);
    }
    free(right);
}
