#include "check/kernel/trials.h"

#include "base/integers.h"
#include "generate/inputs.h"
#include "numeric/dtype.h"
#include "ops/operators.h"

/* The last extent also gains the elements in `bytes`. */
typedef struct shape_row {
    int rank;
    int32_t shape[ACLOP_MAX_RANK];
    int bytes;
} shape_row;

/* These devices move blocks of 32 bytes and compute on vectors of 256. No length that is next to a
 * power of two divides among 8, 20, 40 or 48 cores. */
/* clang-format off */
static const shape_row shapes[] = {
    {1, {0}, 0}, {3, {3, 0, 5}, 0}, {0, {0}, 0}, {1, {1}, 0}, {1, {7}, 0},
    {1, {-1}, 32}, {1, {0}, 32}, {1, {1}, 32}, {1, {0}, 96},
    {1, {-1}, 256}, {1, {0}, 256}, {1, {1}, 256}, {1, {0}, 800},
    {1, {63}, 0}, {1, {64}, 0}, {1, {65}, 0}, {1, {255}, 0}, {1, {256}, 0}, {1, {257}, 0},
    {1, {1023}, 0}, {1, {1024}, 0}, {1, {1025}, 0}, {1, {1920}, 0}, {1, {2047}, 0}, {1, {2049}, 0},
    {1, {4095}, 0}, {1, {4096}, 0}, {1, {4097}, 0}, {1, {7680}, 0}, {1, {8193}, 0},
    {1, {16385}, 0}, {1, {65535}, 0}, {1, {65536}, 0}, {1, {70001}, 0},
    {2, {5, 3}, 0}, {2, {1, 33}, 0}, {2, {33, 1}, 0}, {2, {7, 1}, 32}, {2, {16, 16}, 0},
    {2, {32, 5}, 0}, {2, {49, 0}, 64}, {2, {47, 47}, 0}, {2, {21, 126}, 0}, {2, {41, 1}, 256},
    {2, {301, 7}, 0}, {2, {64, 512}, 0}, {2, {4099, 3}, 0}, {2, {2, 66001}, 0},
    {3, {3, 5, 7}, 0}, {3, {9, 9, 9}, 0}, {4, {2, 3, 4, 0}, 32}, {5, {2, 3, 2, 4, 5}, 0},
    {6, {2, 3, 2, 3, 2, 3}, 0}, {7, {3, 2, 1, 2, 3, 2, 4}, 0}, {8, {2, 3, 2, 2, 2, 3, 2, 3}, 0},
    {1, {1048583}, 0}, {2, {1021, 1027}, 0}};

static const shape_row shapes_to_vary[] = {
    {2, {7, 1}, 32}, {3, {3, 5, 7}, 0}, {4, {2, 3, 4, 0}, 32}, {2, {21, 126}, 0},
    {2, {65, 512}, 0}};
/* clang-format on */

enum { LARGE = 1 << 19 }; /* a shape with more elements is tried once, for the sake of time */

typedef struct lister {
    aclop_trials *trials;
    const aclop_options *options;
    int turn; /* steps through the scalars, or a gather's lengths */
} lister;

static aclop_trial trial_of(const shape_row *row, aclop_dtype dtype) {
    aclop_trial trial = {.count = 1, .rank = row->rank};
    for (int axis = 0; axis < row->rank; axis++) {
        trial.shape[axis] =
            row->shape[axis] + (axis == row->rank - 1 ? row->bytes / aclop_size_of(dtype) : 0);
        trial.count *= trial.shape[axis];
    }
    return trial;
}

/* Keeps the list in order of size, and else of arrival. */
static void add(aclop_trials *trials, const aclop_trial *trial) {
    int place = trials->count++;
    for (; place > 0 && trials->at[place - 1].count > trial->count; place--) {
        trials->at[place] = trials->at[place - 1];
    }
    trials->at[place] = *trial;
}

static aclop_scalar usual_scalar(const aclop_trials *trials) {
    const bool is_real = aclop_is_float(trials->dtype) && !trials->op->scalar_is_integer;
    const int64_t usual = trials->op->scalar_default;
    return is_real ? aclop_float((double)usual) : aclop_int(usual);
}

static aclop_scalar scalar_at(const aclop_trials *trials, int turn) {
    static const int float_decimals[] = {1, -1, 2, -3, 1, 3, -2, 4, -4};
    static const int integer_decimals[] = {-1, -2, 2, -4, -3};
    static const double reals[] = {0.3, -2, 42, 0.3, -1.7};
    static const int wholes[] = {3, -2, 7};
    const bool is_float = aclop_is_float(trials->dtype);
    if (trials->op == &aclop_operators[ACLOP_ROUND]) {
        return aclop_int(is_float ? float_decimals[turn % ACLOP_COUNT_OF(float_decimals)]
                                  : integer_decimals[turn % ACLOP_COUNT_OF(integer_decimals)]);
    }
    const int whole = wholes[turn % ACLOP_COUNT_OF(wholes)];
    /* Any product with a negative scalar would overflow an unsigned dtype. */
    return is_float
               ? aclop_float(reals[turn % ACLOP_COUNT_OF(reals)])
               : aclop_int(whole < 0 && !aclop_dtypes[trials->dtype].is_signed ? -whole : whole);
}

/* Every device takes some of each list. */
static aclop_scalar next_scalar(lister *list) {
    aclop_input_request request = {.op = list->trials->op->name, .dtype = list->trials->dtype};
    do {
        request.scalar = scalar_at(list->trials, list->turn++);
    } while (aclop_check_request(&request, list->options) != ACLOP_OK);
    return request.scalar;
}

/* Each shape gets the usual scalar too, so that a kernel which takes no other still meets it. */
static void add_elementwise(lister *list, aclop_trial trial) {
    if (trial.count < LARGE || trial.rank == 1) {
        trial.scalar = usual_scalar(list->trials);
        add(list->trials, &trial);
    }
    if (trial.count < LARGE || trial.rank > 1) {
        trial.scalar = next_scalar(list);
        add(list->trials, &trial);
    }
}

/* Self has the index's shape, or is shorter or longer along dim. */
static void add_gather(lister *list, aclop_trial trial, int dim, aclop_dtype index_dtype,
                       bool is_resized) {
    const int64_t length = trial.rank == 0 ? 1 : trial.shape[dim];
    trial.scalar = aclop_int(dim);
    trial.index_dtype = index_dtype;
    trial.axis_length = !is_resized || trial.rank == 0 ? length
                        : list->turn % 4 < 2           ? length + length / 2 + 3
                                                       : length / 2 + 1;
    add(list->trials, &trial);
}

static void add_gathers(lister *list, aclop_trial trial) {
    for (int dim = 0; dim < aclop_max(trial.rank, 1); dim++) {
        const bool is_odd = list->turn++ % 2;
        add_gather(list, trial, dim, is_odd ? ACLOP_I32 : ACLOP_I64, false);
        if (trial.count < LARGE) {
            add_gather(list, trial, dim, is_odd ? ACLOP_I64 : ACLOP_I32, true);
        }
    }
}

static void add_variant(lister *list, aclop_trial trial) {
    const int turn = list->turn;
    if (list->trials->op->elementwise) {
        trial.scalar = next_scalar(list);
        trial.scalar = turn % 2 ? trial.scalar : usual_scalar(list->trials);
        add(list->trials, &trial);
    } else {
        add_gather(list, trial, turn % trial.rank, turn / 5 % 2 ? ACLOP_I32 : ACLOP_I64,
                   turn % 3 == 0);
        list->turn++;
    }
}

/* Over the shapes, each operand shrinks in each way, alone and then with the next one. */
static void add_broadcast(lister *list, aclop_trial whole, int row, bool is_strided) {
    const aclop_operator *op = list->trials->op;
    for (int way = ACLOP_TO_SCALAR; way < ACLOP_SHRINKINGS && op->input_count > 1; way++) {
        aclop_trial trial = whole;
        const int operand = op->elementwise ? (row + way) % op->input_count : 0;
        const int next = (operand + 1) % op->input_count;
        trial.shrinking[operand] = (aclop_shrinking)way;
        add_variant(list, trial);
        if (op->elementwise && way == ACLOP_TO_ROW) {
            trial.shrinking[next] = ACLOP_TO_COLUMN;
            add_variant(list, trial);
        } else if (is_strided) {
            trial.layout[row % 2 ? operand : next] =
                (aclop_layout)(1 + (row + way) % (ACLOP_LAYOUTS - 1));
            add_variant(list, trial);
        }
    }
}

/* Over the shapes, each operand takes each layout alone, and all take one together. */
static void add_strided(lister *list, aclop_trial dense, int row) {
    const int operands = list->trials->op->input_count;
    for (int way = ACLOP_COLUMN_MAJOR; way < ACLOP_LAYOUTS; way++) {
        aclop_trial trial = dense;
        const int chosen = (row + way) % (operands + 1);
        for (int operand = 0; operand < operands; operand++) {
            const bool is_chosen = chosen == operand || chosen == operands;
            trial.layout[operand] = is_chosen ? (aclop_layout)way : ACLOP_DENSE;
        }
        add_variant(list, trial);
    }
}

static bool is_listed(const aclop_trials *trials, const aclop_trial *trial) {
    bool found = false;
    for (int i = 0; i < trials->count; i++) {
        found |= trials->at[i].rank == trial->rank &&
                 !memcmp(trials->at[i].shape, trial->shape, sizeof trial->shape);
    }
    return found;
}

void aclop_list_trials(const aclop_kernel_test *test, const aclop_options *options,
                       aclop_trials *trials) {
    lister list = {trials, options, 0};
    trials->op = aclop_operator_named(test->op);
    trials->dtype = test->dtype;
    trials->count = 0;
    for (int row = 0; row < ACLOP_COUNT_OF(shapes); row++) {
        const aclop_trial trial = trial_of(&shapes[row], test->dtype);
        if (!is_listed(trials, &trial)) {
            (trials->op->elementwise ? add_elementwise : add_gathers)(&list, trial);
        }
    }
    for (int row = 0; row < ACLOP_COUNT_OF(shapes_to_vary); row++) {
        const aclop_trial trial = trial_of(&shapes_to_vary[row], test->dtype);
        if (test->broadcast) {
            add_broadcast(&list, trial, row, test->strided);
        }
        if (test->strided) {
            add_strided(&list, trial, row);
        }
    }
    for (int i = 0; i < trials->count; i++) {
        trials->at[i].number = i + 1;
    }
}

static bool shrinks(aclop_shrinking way, int axis, int rank) {
    switch (way) {
    case ACLOP_TO_SCALAR: return true;
    case ACLOP_TO_ROW: return axis < rank - 1;
    case ACLOP_TO_COLUMN: return axis == rank - 1;
    case ACLOP_TO_SLAB: return axis == rank - 2;
    default: return false;
    }
}

void aclop_shape_operand(const aclop_operator *op, const aclop_trial *trial, int operand,
                         aclop_tensor *tensor) {
    const aclop_shrinking way = trial->shrinking[operand];
    const bool drops_axes = op->elementwise && (way == ACLOP_TO_SCALAR || way == ACLOP_TO_ROW);
    tensor->rank = 0;
    for (int axis = 0; axis < trial->rank; axis++) {
        const int64_t extent = trial->shape[axis];
        if (!op->elementwise && operand == 0 && axis == trial->scalar.as.integer) {
            tensor->shape[tensor->rank++] = trial->axis_length;
        } else if (!shrinks(way, axis, trial->rank)) {
            tensor->shape[tensor->rank++] = extent;
        } else if (!drops_axes) {
            tensor->shape[tensor->rank++] = op->elementwise ? 1 : extent + 2;
        }
    }
}
