#include "io/checksum.h"

static const uint32_t polynomial = 0xEDB88320;

static uint32_t after_byte(const aclop_checksum *sum, uint32_t state, unsigned char byte) {
    return state >> 8 ^ sum->effect[0][(state ^ byte) & 0xFF];
}

void aclop_checksum_begin(aclop_checksum *sum) {
    sum->value = 0;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t state = byte;
        for (int bit = 0; bit < 8; bit++) {
            state = state >> 1 ^ (state & 1 ? polynomial : 0);
        }
        sum->effect[0][byte] = state;
    }
    for (int later = 1; later < ACLOP_CHECKSUM_STEP; later++) {
        for (int byte = 0; byte < 256; byte++) {
            sum->effect[later][byte] = after_byte(sum, sum->effect[later - 1][byte], 0);
        }
    }
}

/* The sum is linear, so the bytes of a step are looked up side by side. Only the first four wait
 * for the step before. */
void aclop_checksum_add(aclop_checksum *sum, const unsigned char *bytes, size_t size) {
    enum { LAST = ACLOP_CHECKSUM_STEP - 1 };
    uint32_t state = ~sum->value;
    for (; size > LAST; size -= ACLOP_CHECKSUM_STEP, bytes += ACLOP_CHECKSUM_STEP) {
        uint32_t next = 0;
        for (int i = LAST; i >= 4; i--) {
            next ^= sum->effect[LAST - i][bytes[i]];
        }
        for (int i = 0; i < 4; i++) {
            next ^= sum->effect[LAST - i][(bytes[i] ^ state >> 8 * i) & 0xFF];
        }
        state = next;
    }
    for (size_t i = 0; i < size; i++) {
        state = after_byte(sum, state, bytes[i]);
    }
    sum->value = ~state;
}
