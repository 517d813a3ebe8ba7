#include "check/bounds/precise.h"

#include "base/integers.h"

/* A term this many binades below another only tips its ties, so it need sink no further. */
enum { FAR = 300 };

/* More than the error of a product or quotient of heads and tails. */
static const double hair = 0x1p-102;

aclop_number aclop_precise(double head, double tail, int scale) {
    const double sum = head + tail;
    int exponent = 0;
    const double fraction = frexp(sum, &exponent);
    const double lost = aclop_lost_in_sum(head, tail, sum);
    return (aclop_number){fraction, lost == 0 ? 0 : ldexp(lost, -exponent),
                          sum == 0 ? 0 : scale + exponent};
}

aclop_number aclop_precise_times(aclop_number x, aclop_number y, double toward) {
    const double head = x.head * y.head;
    const double lost = aclop_lost_in_product(x.head, y.head, head);
    const double cross = x.head * y.tail + x.tail * y.head;
    const double tail = lost + cross;
    const bool exact =
        head == 0 || (y.tail == 0 && aclop_lost_in_product(x.tail, y.head, cross) == 0 &&
                      aclop_lost_in_sum(lost, cross, tail) == 0);
    return aclop_precise(head, exact ? tail : tail + toward * hair, x.scale + y.scale);
}

aclop_number aclop_precise_over(aclop_number x, aclop_number y, double toward) {
    const double head = x.head / y.head;
    const double back = head * y.head;
    const double remainder = (x.head - back) - aclop_lost_in_product(head, y.head, back);
    const double lost = (remainder + (x.tail - head * y.tail)) / y.head;
    const bool exact = head == 0 || (remainder == 0 && x.tail == 0 && y.tail == 0);
    return aclop_precise(head, exact ? 0 : lost + toward * 4 * hair, x.scale - y.scale);
}

static aclop_number at_scale(aclop_number x, int scale) {
    const int shift = (int)aclop_max(x.scale - scale, -FAR);
    return (aclop_number){ldexp(x.head, shift), ldexp(x.tail, shift), scale};
}

aclop_number aclop_precise_plus(aclop_number x, aclop_number y, double toward) {
    if (x.head == 0 || y.head == 0) {
        return x.head == 0 ? y : x;
    }
    const int scale = (int)aclop_max(x.scale, y.scale);
    x = at_scale(x, scale);
    y = at_scale(y, scale);
    const double head = x.head + y.head;
    const double lost = aclop_lost_in_sum(x.head, y.head, head);
    const double tail = lost + y.tail;
    return aclop_precise(head, aclop_outward(tail, aclop_lost_in_sum(lost, y.tail, tail), toward),
                         scale);
}

bool aclop_precise_less(aclop_number x, aclop_number y) {
    if (x.scale != y.scale && x.head * y.head > 0) {
        return (x.scale < y.scale) == (x.head > 0);
    }
    return x.head < y.head || (x.head == y.head && x.tail < y.tail);
}

aclop_number aclop_precise_round(aclop_number x, int exponent, aclop_cutoffs mode, bool negative) {
    if (x.scale - exponent > FAR) {
        return x;
    }
    x = at_scale(x, exponent);
    /* A whole head leaves the fraction to the tail. Otherwise the tail only tips a tie. */
    const double whole = floor(x.head);
    const double rest = whole == x.head ? x.tail : x.head - whole;
    const double more = floor(rest);
    const double fraction = rest - more;
    const double tipping = whole == x.head ? aclop_lost_in_sum(rest, -more, fraction) : x.tail;
    const double tipped =
        fraction == 0.5 && tipping != 0 ? 0.5 + copysign(0.25, tipping) : fraction;
    const bool odd = aclop_is_odd(whole) != aclop_is_odd(more);
    return aclop_precise(whole, more + aclop_rounds_up(mode, negative, odd, tipped), exponent);
}

aclop_number aclop_precise_cast(aclop_number x, aclop_format format, aclop_cutoffs mode) {
    const double sign = copysign(1, x.head);
    const int exponent = (int)aclop_max(x.scale - format.digits, format.least_exponent);
    x = aclop_precise_round((aclop_number){sign * x.head, sign * x.tail, x.scale}, exponent, mode,
                            sign < 0);
    return (aclop_number){sign * x.head, sign * x.tail, x.scale};
}

aclop_number aclop_precise_nearest(aclop_number x, aclop_format format) {
    if (format.digits == DBL_MANT_DIG && x.scale >= DBL_MIN_EXP) {
        return (aclop_number){x.head, 0, x.scale};
    }
    return aclop_precise_cast(x, format, aclop_cutoffs_of(ACLOP_TO_NEAREST));
}
