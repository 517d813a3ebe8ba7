#include "support/random.h"

#include "support/number.h"

/* SplitMix64. */
uint64_t random_bits(random_source *random) {
    uint64_t bits = random->seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

int random_below(random_source *random, int64_t limit) {
    if (random->script_size > 0 && limit <= 256) {
        random->script_size--;
        return (int)(*random->script++ % limit);
    }
    return (int)((random_bits(random) >> 32) * (uint64_t)limit >> 32);
}

int random_between(random_source *random, int low, int high) {
    return low + random_below(random, high - low + 1);
}

bool one_in(random_source *random, int odds) {
    return random_below(random, odds) == odds - 1;
}

aclop_dtype random_dtype(random_source *random) {
    return (aclop_dtype)random_below(random, DTYPE_COUNT);
}

static uint64_t random_float(random_source *random, aclop_dtype dtype, bool edge) {
    int width = 8 * size_of(dtype);
    int point = fraction_bits(dtype);
    int bias = (1 << (width - point - 2)) - 1;
    uint64_t ones = (UINT64_C(1) << point) - 1;
    uint64_t fraction = random_bits(random) & ones;
    int exponent = bias + random_between(random, -6, 7);
    if (edge) {
        const uint64_t fractions[] = {0, 0, 1, ones / 4 + 1, ones / 2 + 1, ones, fraction};
        const int exponents[] = {
            0,        0,           1, bias - 2, bias - 1, bias, bias + point, bias + point + 1,
            2 * bias, 2 * bias + 1};
        fraction = fractions[random_below(random, COUNT_OF(fractions))];
        exponent = exponents[random_below(random, COUNT_OF(exponents))];
    } else if (one_in(random, 4)) {
        fraction &= ~(ones >> random_below(random, point));
    }
    return (uint64_t)random_below(random, 2) << (width - 1) | (uint64_t)exponent << point |
           fraction;
}

static uint64_t random_integer(random_source *random, aclop_dtype dtype, bool edge) {
    int width = 8 * size_of(dtype);
    uint64_t magnitude = random_bits(random);
    magnitude >>= 64 - random_between(random, 1, width - 2);
    if (edge) {
        magnitude = UINT64_C(1) << (one_in(random, 2) ? width - 1 : random_below(random, width));
        magnitude += (uint64_t)random_between(random, -1, 1);
    } else if (one_in(random, 4)) {
        uint64_t half_unit = 5;
        for (int digits = random_below(random, width / 4); digits > 0; digits--) {
            half_unit *= 10;
        }
        magnitude -= magnitude % half_unit;
    }
    return wrapped(dtype, one_in(random, 2) ? 0 - magnitude : magnitude);
}

uint64_t random_value(random_source *random, aclop_dtype dtype, bool wild) {
    if (wild && one_in(random, 4)) {
        return wrapped(dtype, random_bits(random));
    }
    if (dtype == ACLOP_BOOL) {
        return one_in(random, 2);
    }
    bool edge = wild && one_in(random, 3);
    return is_float(dtype) ? random_float(random, dtype, edge)
                           : random_integer(random, dtype, edge);
}
