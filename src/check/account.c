/* What went into each listed failure, and what it was allowed to be. */
#include "check/inquiry.h"

#include "base/error.h"
#include "numeric/convert.h"
#include "tensor/layout.h"

typedef struct entry {
    const aclop_difference *failure;
    aclop_element_account *account;
} entry;

static uint64_t bits_of(double value, aclop_dtype dtype) {
    uint64_t element = 0;
    value += 0; /* the two zeros are allowed alike, so show +0 */
    aclop_convert_elements(&element, dtype, &value, ACLOP_F64, 1);
    return aclop_load_bits(&element, aclop_dtype_size(dtype), 0);
}

static double value_of(uint64_t bits, aclop_dtype dtype) {
    uint64_t element = 0;
    double value = 0;
    aclop_store_integer(dtype, &element, 0, bits);
    aclop_convert_elements(&value, ACLOP_F64, &element, dtype, 1);
    return value;
}

static void allow(aclop_element_account *account, uint64_t bits, aclop_dtype dtype) {
    const double value = value_of(bits, dtype);
    account->allows_infinity |= value > DBL_MAX;
    account->allows_minus_infinity |= value < -DBL_MAX;
    account->allows_nan |= isnan(value) != 0;
    if (isfinite(value)) {
        const bool first = !account->has_range;
        account->least = first || value < value_of(account->least, dtype) ? bits : account->least;
        account->greatest =
            first || value > value_of(account->greatest, dtype) ? bits : account->greatest;
        account->has_range = true;
    }
}

/* Under saturation the stand-ins for infinities and NaN are shown only where nothing else is. */
static void allow_bounds(const aclop_story *truth, aclop_bounds *bounds,
                         aclop_element_account *account) {
    aclop_bound_precisely(bounds, 0);
    const bool finite = bounds->all.least[0] <= bounds->all.greatest[0];
    if (finite) {
        allow(account, bits_of(bounds->all.least[0], truth->dtype), truth->dtype);
        allow(account, bits_of(bounds->all.greatest[0], truth->dtype), truth->dtype);
    }
    if (!truth->saturates) {
        account->allows_infinity = bounds->all.specials[0] & ACLOP_ALLOWS_INFINITY;
        account->allows_minus_infinity = bounds->all.specials[0] & ACLOP_ALLOWS_MINUS_INFINITY;
        account->allows_nan = bounds->all.specials[0] & ACLOP_ALLOWS_NAN;
    }
}

/* The position along the gathered axis, nearest to the right one, that holds the actual value. */
static int64_t find_along_axis(const aclop_story *truth, const aclop_difference *failure,
                               int64_t index) {
    const aclop_tensor *self = &truth->inputs[0];
    int axis = 0;
    (void)aclop_check_dim(truth->arithmetic.scalar.as.integer, self->rank, &axis);
    const int64_t length = self->rank ? self->shape[axis] : 0;
    const int64_t due = index < 0 ? index + length : index;
    int64_t coordinate[ACLOP_MAX_RANK];
    memcpy(coordinate, failure->coordinate, sizeof coordinate);
    for (int64_t turn = 1; turn < 2 * length; turn++) {
        const int64_t at = coordinate[axis] = turn % 2 ? due - (turn + 1) / 2 : due + turn / 2;
        if (at >= 0 && at < length && aclop_bits_at(self, coordinate) == failure->actual_bits) {
            return at;
        }
    }
    return -1;
}

static void account_for(const aclop_inquiry *inquiry, entry listed) {
    const aclop_story *truth = &inquiry->truth;
    aclop_element_account *account = listed.account;
    aclop_bench *bench = inquiry->workshop.benches;
    int64_t position = 0;
    for (int axis = 0; axis < truth->dump.rank; axis++) {
        position = position * truth->dump.shape[axis] + listed.failure->coordinate[axis];
    }
    (void)aclop_count_matches(truth, &position, 1, bench);
    for (int i = 0; inquiry->verdict->op && i < truth->input_count; i++) {
        account->operands[i] =
            aclop_load_bits(bench->operands[i], aclop_dtype_size(truth->dtype), 0);
    }
    account->found_at = -1;
    if (truth->gathers) {
        account->operands[1] = (uint64_t)bench->indices[0];
        account->found_at = find_along_axis(truth, listed.failure, bench->indices[0]);
    }
    const bool bounded = truth->arithmetic.op && aclop_is_float(truth->dtype);
    if (bounded) {
        allow_bounds(truth, &bench->bounds, account);
    }
    if (!bounded || (truth->saturates && !account->has_range)) {
        allow(account, aclop_bits_at(&inquiry->survey.result, listed.failure->coordinate),
              truth->dtype);
    }
}

/* Where the formula is unknown, the recipes' results are all that is allowed. */
static aclop_status allow_recipes(aclop_inquiry *inquiry, const entry *listed, int count) {
    aclop_survey *survey = &inquiry->survey;
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        if (inquiry->verdict->diagnosis.different[recipe] < 0) {
            continue;
        }
        ACLOP_TRY(aclop_run_survey(survey, aclop_with_recipe(survey, recipe)));
        for (int i = 0; i < count; i++) {
            allow(listed[i].account, aclop_bits_at(&survey->result, listed[i].failure->coordinate),
                  survey->result.dtype);
        }
    }
    return ACLOP_OK;
}

aclop_status aclop_account_for_failures(aclop_inquiry *inquiry) {
    aclop_verdict *verdict = inquiry->verdict;
    const aclop_comparison *comparison = &verdict->comparison;
    const aclop_story *truth = &inquiry->truth;
    entry listed[1 + ACLOP_WORST_COUNT] = {{&comparison->first_failure, &verdict->first_failure}};
    int count = comparison->failed > 0;
    for (int i = 0; i < comparison->worst_count; i++) {
        listed[count++] = (entry){&comparison->worst[i], &verdict->worst[i]};
    }
    for (int i = 0; i < count; i++) {
        account_for(inquiry, listed[i]);
    }
    const bool unknown = !truth->arithmetic.op && !truth->gathers && aclop_is_float(truth->dtype);
    return unknown && count > 0 ? allow_recipes(inquiry, listed, count) : ACLOP_OK;
}
