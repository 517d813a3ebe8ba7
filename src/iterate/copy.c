#include "iterate/copy.h"

#include "iterate/driver.h"
#include "iterate/formula.h"
#include "numeric/convert.h"
#include "tensor/layout.h"

/* The driver does the moving and converting, so a copy's kernel only passes bits on. */
ACLOP_INTEGER_FORMULA(same_bits, 1, s)
ACLOP_KERNEL(copy_1_byte, ACLOP_U8, 1, .integer = same_bits);
ACLOP_KERNEL(copy_2_bytes, ACLOP_U16, 1, .integer = same_bits);
ACLOP_KERNEL(copy_4_bytes, ACLOP_U32, 1, .integer = same_bits);
ACLOP_KERNEL(copy_8_bytes, ACLOP_U64, 1, .integer = same_bits);

void aclop_copy_elements(const aclop_tensor *source, const aclop_tensor *destination) {
    static const aclop_kernel by_size[] = {
        [1] = copy_1_byte, [2] = copy_2_bytes, [4] = copy_4_bytes, [8] = copy_8_bytes};
    const int64_t count = aclop_count_of(destination);
    if (count == 0) {
        return;
    }
    const int64_t bytes = aclop_size_of(source->dtype) + aclop_size_of(destination->dtype);
    if (!aclop_outgrows_cache(count, bytes, 1) && count == aclop_count_of(source) &&
        source->data != destination->data && aclop_tensor_is_contiguous(source) &&
        aclop_tensor_is_contiguous(destination)) {
        aclop_convert_elements(destination->data, destination->dtype, source->data, source->dtype,
                               count);
    } else {
        const aclop_job job = {.kernel = by_size[aclop_size_of(destination->dtype)],
                               .dtype = destination->dtype};
        aclop_drive(&job, (const aclop_tensor *[]){destination, source}, 2, NULL);
    }
}
