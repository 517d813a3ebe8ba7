#include "support/elementwise.h"

#include "support/number.h"

#include <math.h>

static int category(aclop_dtype dtype) {
    return is_float(dtype) ? 2 : dtype != ACLOP_BOOL;
}

static aclop_dtype promoted(aclop_dtype a, aclop_dtype b) {
    if (category(a) != category(b)) {
        return category(a) > category(b) ? a : b;
    }
    if (a != b && size_of(a) == size_of(b)) {
        return is_float(a) ? ACLOP_F32 : ACLOP_I16; /* f16 with bf16, or u8 with i8 */
    }
    return size_of(a) > size_of(b) ? a : b;
}

bool common_dtype(const aclop_tensor *tensors, int count, aclop_dtype *dtype) {
    aclop_dtype of_scalars = ACLOP_BOOL;
    aclop_dtype of_others = ACLOP_BOOL;
    bool supported = true;
    for (int i = 0; i < count; i++) {
        aclop_dtype *group = tensors[i].rank == 0 ? &of_scalars : &of_others;
        *group = promoted(*group, tensors[i].dtype);
        supported &= is_signed(tensors[i].dtype) || size_of(tensors[i].dtype) == 1;
    }
    *dtype = category(of_scalars) > category(of_others) ? of_scalars : of_others;
    return supported;
}

bool common_shape(const aclop_tensor *tensors, int count, aclop_tensor *result) {
    int64_t shape[ACLOP_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    int rank = 0;
    bool compatible = true;
    for (const aclop_tensor *tensor = tensors; tensor < tensors + count; tensor++) {
        rank = tensor->rank > rank ? tensor->rank : rank;
        for (int dim = 0; dim < tensor->rank; dim++) {
            int64_t *extent = &shape[ACLOP_MAX_RANK - tensor->rank + dim];
            *extent = *extent == 1 ? tensor->shape[dim] : *extent;
            compatible &= tensor->shape[dim] == 1 || tensor->shape[dim] == *extent;
        }
    }
    *result = described(result->dtype, rank, shape + ACLOP_MAX_RANK - rank);
    return compatible;
}

static formula_context context_for(const aclop_options *options, aclop_dtype dtype) {
    return (formula_context){dtype, options->numerics, options->device,
                             .saturate = options->saturate || options->device == ACLOP_ASCEND_910};
}

static double largest_float(aclop_dtype dtype) {
    return float_value(dtype, float_bits(dtype, INFINITY) - 1);
}

double stored_as(const formula_context *context, aclop_dtype dtype, double value) {
    double nearest = rounded(dtype, value);
    if (!context->saturate || size_of(dtype) != 2 || isfinite(nearest)) {
        return nearest;
    }
    return isnan(nearest) ? 0 : copysign(largest_float(dtype), nearest);
}

status_set describe_elementwise(const call *made, aclop_tensor *result) {
    const operator_model *model = made->model;
    formula_context context = context_for(&made->options, ACLOP_BOOL);
    bool has_dtype = common_dtype(made->inputs, model->input_count, &context.dtype) &&
                     (model->dtypes >> context.dtype & 1);
    result->dtype = context.dtype;
    bool has_shape = common_shape(made->inputs, model->input_count, result);
    return (has_dtype ? model->prepare(made->scalar, &context) : just(ACLOP_ERR_TYPE)) |
           (has_shape ? 0 : just(ACLOP_ERR_SHAPE));
}

status_set compute_elementwise(const call *made, const aclop_tensor *result) {
    const operator_model *model = made->model;
    formula_context context = context_for(&made->options, result->dtype);
    model->prepare(made->scalar, &context);
    aclop_tensor views[MAX_INPUTS];
    int count = model->input_count;
    for (int i = 0; i < count; i++) {
        views[i] = broadcast_to(&made->inputs[i], result);
    }
    for (cursor c = first(result); c.left > 0; advance(&c)) {
        uint64_t inputs[MAX_INPUTS];
        for (int i = 0; i < count; i++) {
            inputs[i] = converted(views[i].dtype, result->dtype, load(&views[i], c.at));
        }
        uint64_t bits;
        if (!model->formula(&context, inputs, &bits)) {
            return just(ACLOP_ERR_VALUE);
        }
        store(result, c.at, bits);
    }
    return 0;
}

static bool prepare_real(aclop_scalar scalar, aclop_dtype precision, formula_context *context) {
    aclop_dtype w = working_type(context->dtype);
    bool is_integer = scalar.kind == ACLOP_SCALAR_INT;
    double in_w = is_integer ? float_value(w, converted(ACLOP_I64, w, (uint64_t)scalar.as.integer))
                             : rounded(w, scalar.as.real);
    context->real = rounded(precision, in_w);
    return isfinite(context->real) || (!is_integer && !isfinite(scalar.as.real));
}

static bool prepare_integer(aclop_scalar scalar, formula_context *context) {
    if (scalar.kind == ACLOP_SCALAR_INT) {
        context->integer = scalar.as.integer;
    } else if (scalar.as.real >= -0x1p63 && scalar.as.real < 0x1p63) {
        context->integer = (int64_t)scalar.as.real;
    } else {
        return false;
    }
    int64_t largest = (int64_t)largest_integer(context->dtype);
    int64_t smallest = context->dtype == ACLOP_U8 ? -255 : -largest - 1;
    return context->integer >= smallest && context->integer <= largest;
}

/* PyTorch looks at the scalar before it converts it. */
static bool torch_takes(aclop_scalar scalar, aclop_dtype precision) {
    if (scalar.kind == ACLOP_SCALAR_INT) {
        return precision != ACLOP_F16 ||
               (scalar.as.integer >= -65504 && scalar.as.integer <= 65504);
    }
    double value = scalar.as.real;
    if (is_float(precision)) {
        return !isfinite(value) || fabs(value) <= largest_float(precision);
    }
    double largest = (double)largest_integer(precision);
    return value <= largest && value >= (is_signed(precision) ? -largest - 1 : 0);
}

status_set prepare_factor(aclop_scalar scalar, aclop_dtype precision, formula_context *context) {
    bool fits = is_float(context->dtype) ? prepare_real(scalar, precision, context)
                                         : prepare_integer(scalar, context);
    fits &= context->numerics != ACLOP_TORCH || torch_takes(scalar, precision);
    return fits ? 0 : just(ACLOP_ERR_VALUE);
}

aclop_scalar draw_factor(random_source *random, aclop_dtype dtype, bool wild) {
    if (wild && one_in(random, 2)) {
        aclop_dtype source = one_in(random, 2) ? dtype : random_dtype(random);
        uint64_t bits = random_value(random, source, true);
        return is_float(source) ? aclop_float(float_value(source, bits))
                                : aclop_int(integer_value(source, bits));
    }
    if (one_in(random, 4)) {
        return aclop_int(wild ? random_between(random, -1, 1) : 1);
    }
    return is_float(dtype)
               ? aclop_float(float_value(ACLOP_F64, random_value(random, ACLOP_F64, false)))
               : aclop_int(random_between(random, -128, 127));
}
