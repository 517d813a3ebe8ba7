#include <aclop/generate.h>

#include "base/error.h"
#include "call/options.h"
#include "generate/edges.h"
#include "generate/fill.h"
#include "generate/random.h"
#include "numeric/convert.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "platform/float_env.h"
#include "platform/isa.h"
#include "tensor/layout.h"
#include "tensor/storage.h"

#include <inttypes.h>
#include <math.h>

typedef struct distribution {
    bool is_float;
    double low, high;       /* floats are drawn from between these, */
    double least, greatest; /* and kept between these, so that rounding leaves them in range */
    uint64_t first, span;   /* integers, modulo 2^64: a span of 0 is all of them */
    uint64_t state;
} distribution;

static double as_double(aclop_scalar scalar) {
    return scalar.kind == ACLOP_SCALAR_FLOAT ? scalar.as.real : (double)scalar.as.integer;
}

/* The value of a float dtype that is nearest to `value`, and then `steps` further up. */
static double nearest_in(aclop_dtype dtype, double value, int steps) {
    const uint64_t sign = aclop_sign_bit(dtype);
    uint64_t element;
    aclop_convert_elements(&element, dtype, &value, ACLOP_F64, 1);
    const uint64_t bits = aclop_load_bits(&element, aclop_dtype_size(dtype), 0);
    const uint64_t place = (bits & sign ? sign - (bits ^ sign) : sign + bits) + (uint64_t)steps;
    aclop_store_integer(dtype, &element, 0, place < sign ? sign | (sign - place) : place - sign);
    aclop_convert_elements(&value, ACLOP_F64, &element, dtype, 1);
    return value;
}

static const char beyond_dtype[] = "goes beyond the finite values of";
static const char holds_nothing[] = "holds no value of";

/* These return what is wrong with the range, or NULL. */
static const char *float_range(aclop_dtype dtype, double low, double high, distribution *range) {
    const double near_low = nearest_in(dtype, low, 0);
    const double near_high = nearest_in(dtype, high, 0);
    if (!(fabs(near_low) <= DBL_MAX && fabs(near_high) <= DBL_MAX)) {
        return beyond_dtype;
    }
    *range = (distribution){.is_float = true,
                            .low = low,
                            .high = high,
                            .least = nearest_in(dtype, low, near_low < low ? 1 : 0),
                            .greatest = nearest_in(dtype, high, near_high < high ? 0 : -1)};
    return range->least <= range->greatest ? NULL : holds_nothing;
}

/* An integer from -2^63 to 2^64, which no C type holds, as its two halves. */
typedef struct wide {
    int64_t high;
    uint32_t low;
} wide;

static bool below(wide a, wide b) {
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

static uint64_t modulo_2_64(wide value) {
    return (uint64_t)value.high << 32 | value.low;
}

static wide ceiling(aclop_scalar scalar) {
    if (scalar.kind != ACLOP_SCALAR_FLOAT) {
        const uint32_t low = (uint32_t)scalar.as.integer;
        return (wide){(scalar.as.integer - low) / (INT64_C(1) << 32), low};
    }
    /* Anything further out, and NaN, is beyond every dtype just the same. */
    const double whole = ceil(fmax(-0x1p65, fmin(0x1p65, scalar.as.real)));
    const double high = floor(whole * 0x1p-32);
    return (wide){(int64_t)high, (uint32_t)(whole - high * 0x1p32)};
}

static const char *integer_range(aclop_dtype dtype, wide low, wide high, distribution *range) {
    const double values = dtype == ACLOP_BOOL ? 2 : ldexp(1, 8 * (int)aclop_dtype_size(dtype));
    const double least = aclop_dtype_is_signed(dtype) ? -values / 2 : 0;
    if (below(low, ceiling(aclop_float(least))) ||
        below(ceiling(aclop_float(least + values)), high)) {
        return beyond_dtype;
    }
    *range =
        (distribution){.first = modulo_2_64(low), .span = modulo_2_64(high) - modulo_2_64(low)};
    return below(low, high) ? NULL : holds_nothing;
}

static aclop_status choose_range(aclop_dtype dtype, aclop_scalar low, aclop_scalar high,
                                 distribution *range) {
    const bool is_float = aclop_dtype_is_float(dtype);
    if (as_double(low) == 0 && as_double(high) == 0) {
        high = aclop_int(is_float ? 1 : dtype == ACLOP_BOOL ? 2 : 100);
        low = aclop_int(aclop_dtype_is_signed(dtype) ? -high.as.integer : 0);
    }
    const char *trouble = is_float ? float_range(dtype, as_double(low), as_double(high), range)
                                   : integer_range(dtype, ceiling(low), ceiling(high), range);
    if (trouble) {
        return ACLOP_FAIL(ACLOP_ERR_VALUE, "the range from %s up to but not including %s %s %s",
                          aclop_scalar_text(low).chars, aclop_scalar_text(high).chars, trouble,
                          aclop_dtype_name(dtype));
    }
    return ACLOP_OK;
}

/* Fills a batch with the bits of doubles, or with integers. */
ACLOP_INLINE void draw(distribution range, uint64_t first, int64_t count, uint64_t *batch) {
    for (int64_t i = 0; i < count; i++) {
        batch[i] = aclop_random(range.state, first + (uint64_t)i);
    }
    if (range.is_float) {
        for (int64_t i = 0; i < count; i++) {
            const double share = (double)(int64_t)(batch[i] >> 11) * 0x1p-53;
            const double value = range.low * (1 - share) + range.high * share; /* never overflows */
            const double raised = value > range.least ? value : range.least;
            batch[i] = aclop_f64_bits(raised < range.greatest ? raised : range.greatest);
        }
    } else if (range.span != 0) {
        for (int64_t i = 0; i < count; i++) {
            batch[i] = range.first + aclop_random_below(batch[i], range.span);
        }
    }
}

ACLOP_PER_ISA(drawers, (distribution range, uint64_t first, int64_t count, uint64_t *batch),
              draw(range, first, count, batch));

static void draw_uniform(const void *range, int64_t first, int64_t count, uint64_t *batch) {
    drawers[aclop_isa_in_use()](*(const distribution *)range, (uint64_t)first, count, batch);
}

static aclop_status generate(aclop_dtype dtype, int rank, const int64_t *shape,
                             aclop_generator generator, aclop_tensor *result) {
    aclop_tensor tensor;
    int64_t count;
    distribution range;
    ACLOP_TRY(aclop_require(result, "result"));
    ACLOP_TRY(aclop_check_options(&generator.options));
    ACLOP_TRY(aclop_describe(dtype, rank, shape, &tensor, &count));
    ACLOP_TRY(choose_range(dtype, generator.low, generator.high, &range));
    ACLOP_TRY(aclop_tensor_allocate(dtype, rank, shape, &tensor));

    /* The seed is scrambled first, so that no two seeds give shifted copies of one sequence. */
    range.state = aclop_random(generator.seed, 0);
    const aclop_sequence values = {draw_uniform, &range, range.is_float};
    aclop_fill(tensor.data, dtype, 0, count, values, generator.options);
    if (generator.edges) {
        aclop_scatter_edges(&tensor, aclop_random(generator.seed, 1));
    }
    *result = tensor;
    return ACLOP_OK;
}

aclop_status aclop_generate(aclop_dtype dtype, int rank, const int64_t *shape,
                            const aclop_generator *generator, aclop_tensor *result) {
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status =
        generate(dtype, rank, shape, generator ? *generator : (aclop_generator){0}, result);
    aclop_float_env_leave(&saved);
    return aclop_finish(__func__, status);
}

static aclop_status generate_index(const aclop_tensor *self, int64_t dim, int64_t length,
                                   aclop_dtype dtype, uint64_t seed, aclop_tensor *result) {
    aclop_footprint footprint;
    int axis;
    ACLOP_TRY(aclop_check_tensor(self, "self", &footprint));
    ACLOP_TRY(aclop_check_dim(dim, self->rank, &axis));
    if (result == self) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "result is self");
    }
    if (dtype != ACLOP_I32 && dtype != ACLOP_I64) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "dtype is %s, not i32 or i64", aclop_dtype_name(dtype));
    }
    aclop_tensor index = self->rank == 0 ? aclop_vector(NULL, dtype, 1) : *self;
    const int64_t extent = index.shape[axis];
    if (extent == 0 && length > 0) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "self has shape %s, with nothing along dim %" PRId64,
                          aclop_shape_text(self).chars, dim);
    }
    index.shape[axis] = length;
    const aclop_generator generator = {.seed = seed, .high = aclop_int(extent)};
    return aclop_generate(dtype, index.rank, index.shape, &generator, result);
}

aclop_status aclop_generate_index(const aclop_tensor *self, int64_t dim, int64_t length,
                                  aclop_dtype dtype, uint64_t seed, aclop_tensor *result) {
    return aclop_finish(__func__, generate_index(self, dim, length, dtype, seed, result));
}
