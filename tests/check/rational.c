#include "check/rational.h"

#include "support/number.h"

#include <math.h>
#include <stdlib.h>

static void trim(natural *x) {
    while (x->length > 0 && x->limbs[x->length - 1] == 0) {
        x->length--;
    }
}

static natural natural_of(uint64_t value) {
    natural x = {2, {(uint32_t)value, (uint32_t)(value >> 32)}};
    trim(&x);
    return x;
}

static natural zeros(int length) {
    if (length > LIMBS) {
        abort();
    }
    return (natural){.length = length};
}

static int bit_length(const natural *x) {
    int bits = 32 * x->length;
    while (bits > 0 && !(x->limbs[x->length - 1] >> (bits - 1) % 32)) {
        bits--;
    }
    return bits;
}

static int order(const natural *x, const natural *y) {
    if (x->length != y->length) {
        return x->length - y->length;
    }
    int i = x->length - 1;
    while (i >= 0 && x->limbs[i] == y->limbs[i]) {
        i--;
    }
    return i < 0 ? 0 : x->limbs[i] < y->limbs[i] ? -1 : 1;
}

/* Adds y, or subtracts a y that is no larger. */
static void accumulate(natural *x, const natural *y, int sign) {
    const int length = (x->length > y->length ? x->length : y->length) + 1;
    int64_t carry = 0;
    for (int i = 0; i < length; i++) {
        carry +=
            (i < x->length ? x->limbs[i] : 0) + sign * (int64_t)(i < y->length ? y->limbs[i] : 0);
        x->limbs[i] = (uint32_t)carry;
        carry = (carry - x->limbs[i]) / (INT64_C(1) << 32);
    }
    x->length = length;
    trim(x);
}

static natural multiplied(const natural *x, const natural *y) {
    natural product = zeros(x->length + y->length);
    for (int i = 0; i < x->length; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < y->length; j++) {
            carry += (uint64_t)x->limbs[i] * y->limbs[j] + product.limbs[i + j];
            product.limbs[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product.limbs[i + y->length] = (uint32_t)carry;
    }
    trim(&product);
    return product;
}

/* x times 2^bits, or x itself if bits is negative. */
static natural raised(const natural *x, int bits) {
    natural power = zeros(bits > 0 ? bits / 32 + 1 : 1);
    power.limbs[power.length - 1] = UINT32_C(1) << (bits > 0 ? bits % 32 : 0);
    return multiplied(x, &power);
}

static void halve(natural *x) {
    for (int i = 0; i < x->length; i++) {
        x->limbs[i] = x->limbs[i] >> 1 | (i + 1 < x->length ? x->limbs[i + 1] << 31 : 0);
    }
    trim(x);
}

/* |x| / 2^exponent to the nearest whole number, by long division. */
static natural multiples(const rational *x, int exponent) {
    natural rest = raised(&x->top, x->exponent - exponent);
    const natural divisor = raised(&x->bottom, exponent - x->exponent);
    int bit = bit_length(&rest) - bit_length(&divisor);
    natural quotient = zeros(bit > 0 ? bit / 32 + 1 : 1);
    for (natural part = raised(&divisor, bit); bit >= 0; bit--, halve(&part)) {
        if (order(&rest, &part) >= 0) {
            accumulate(&rest, &part, -1);
            quotient.limbs[bit / 32] |= UINT32_C(1) << bit % 32;
        }
    }
    rest = raised(&rest, 1);
    const int side = order(&rest, &divisor);
    const natural carry = natural_of(side > 0 || (side == 0 && quotient.limbs[0] % 2));
    accumulate(&quotient, &carry, 1);
    return quotient;
}

rational rational_of(double value) {
    int exponent = 0;
    const double fraction = isfinite(value) ? fabs(frexp(value, &exponent)) : 0;
    return (rational){isfinite(value) ? 0 : value, value < 0,
                      natural_of((uint64_t)ldexp(fraction, 53)), natural_of(1),
                      isfinite(value) ? exponent - 53 : 0};
}

rational rational_of_integer(int64_t value) {
    return (rational){0, value < 0, natural_of(value < 0 ? 0 - (uint64_t)value : (uint64_t)value),
                      natural_of(1), 0};
}

/* Against an infinity, a finite number counts only by its sign. */
static double coarse(const rational *x) {
    return x->special != 0 ? x->special : x->top.length == 0 ? 0 : x->negative ? -1 : 1;
}

rational rational_times(const rational *x, const rational *y) {
    if (x->special != 0 || y->special != 0) {
        return rational_of(coarse(x) * coarse(y));
    }
    return (rational){0, x->negative != y->negative, multiplied(&x->top, &y->top),
                      multiplied(&x->bottom, &y->bottom), x->exponent + y->exponent};
}

rational rational_plus(const rational *x, const rational *y) {
    if (x->special != 0 || y->special != 0) {
        return rational_of(coarse(x) + coarse(y));
    }
    natural a = multiplied(&x->top, &y->bottom);
    natural b = multiplied(&y->top, &x->bottom);
    a = raised(&a, x->exponent - y->exponent);
    b = raised(&b, y->exponent - x->exponent);
    const bool x_leads = order(&a, &b) >= 0;
    rational sum = {0, x_leads ? x->negative : y->negative, x_leads ? a : b,
                    multiplied(&x->bottom, &y->bottom),
                    x->exponent < y->exponent ? x->exponent : y->exponent};
    accumulate(&sum.top, x_leads ? &b : &a, x->negative == y->negative ? 1 : -1);
    return sum;
}

rational rational_inverse(const rational *x) {
    return (rational){0, x->negative, x->bottom, x->top, -x->exponent};
}

rational rational_rint(const rational *x) {
    return x->special != 0 ? *x : (rational){0, x->negative, multiples(x, 0), natural_of(1), 0};
}

double rational_rounded(const rational *x, aclop_dtype dtype) {
    if (x->special != 0 || x->top.length == 0) {
        return x->special;
    }
    const int bits = fraction_bits(dtype);
    const int bias = (1 << (8 * size_of(dtype) - 2 - bits)) - 1;
    const int excess = bit_length(&x->top) - bit_length(&x->bottom);
    const natural top = raised(&x->top, -excess);
    const natural bottom = raised(&x->bottom, excess);
    const int binade = x->exponent + excess - (order(&top, &bottom) < 0);
    const int place = (binade > 1 - bias ? binade : 1 - bias) - bits;
    const natural steps = multiples(x, place);
    const double whole =
        (steps.length > 0 ? steps.limbs[0] : 0) + (steps.length > 1 ? steps.limbs[1] * 0x1p32 : 0);
    const double size = ldexp(whole, place - bias - 1) >= 1 ? INFINITY : ldexp(whole, place);
    return x->negative ? -size : size;
}
