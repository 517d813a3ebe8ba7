#include "platform/f16_group.h"

void aclop_widen_f16_iso(float *restrict wide, const void *restrict halves) {
    for (int i = 0; i < ACLOP_F16_GROUP; i++) {
        wide[i] = aclop_widen_f16(aclop_load_u16(halves, i));
    }
}

void aclop_narrow_f16_iso(void *restrict halves, const float *restrict wide) {
    for (int i = 0; i < ACLOP_F16_GROUP; i++) {
        aclop_store_u16(halves, i, aclop_narrow_f16(wide[i]));
    }
}

void aclop_round_f16_iso(float *restrict wide) {
    for (int i = 0; i < ACLOP_F16_GROUP; i++) {
        wide[i] = aclop_round_to_f16(wide[i]);
    }
}
