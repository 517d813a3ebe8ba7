/* Values for a gather: data that use every bit, and indices that reach both ends of the axis. */
#include "base/integers.h"
#include "generate/bands.h"
#include "numeric/dtype.h"

#include <math.h>

static void mix_data(const aclop_operand_plan *plan, aclop_palette *palette) {
    const aclop_dtype dtype = palette->dtype;
    const bool is_float = aclop_is_float(dtype);
    for (int slot = 0; slot < ACLOP_ROLES; slot++) {
        palette->bands[slot] = is_float ? aclop_floats_between(dtype, 0x1p-8, 0x1p8, INFINITY)
                                        : aclop_integers_between(dtype, 0, aclop_highest(dtype));
    }
    if (is_float) {
        palette->bands[3] = aclop_subnormals(dtype);
        palette->bands[11] = aclop_floats_between(dtype, 0, INFINITY, INFINITY);
        palette->bands[19] = aclop_zeros;
    }
    if (is_float && plan->request->edges) {
        palette->bands[7] = aclop_quiet_nan(dtype);
        palette->bands[15] = aclop_infinities(dtype);
    }
}

static void mix_index(const aclop_operand_plan *plan, aclop_palette *palette) {
    const aclop_input_request *request = plan->request;
    const int64_t dim = request->scalar.as.integer;
    const int64_t extent =
        request->rank == 0 ? 1 : request->shape[dim < 0 ? dim + request->rank : dim];
    palette->dtype = request->index_dtype == ACLOP_I32 ? ACLOP_I32 : ACLOP_I64;
    const uint64_t reach =
        (uint64_t)aclop_max(1, aclop_min(extent, (int64_t)aclop_highest(palette->dtype)));
    for (int slot = 0; slot < ACLOP_ROLES; slot++) {
        const bool is_negative = request->edges && plan->wraps_indices && slot % 4 == 3;
        const bool is_last = slot == 1 || slot == 3;
        const bool is_first = slot == 2 || slot == 7;
        palette->bands[slot] =
            (aclop_band){.first = (is_last ? reach - 1 : 0) - (is_negative ? reach : 0),
                         .span = is_first || is_last ? 1 : reach};
    }
}

void aclop_mix_for_gather(const aclop_operand_plan *plan, aclop_palette *palette) {
    (plan->operand == 0 ? mix_data : mix_index)(plan, palette);
}
