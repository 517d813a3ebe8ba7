#include "numeric/exact.h"

#include "base/integers.h"

#include <stdbool.h>

enum { FAR = 200 }; /* a term this many binades below another only tips its ties */

/* (head + tail) * 2^scale. A subnormal result is rounded a second time, so the tail breaks its
 * ties. */
static double scaled_sum(double head, double tail, int scale) {
    const double sum = head + tail;
    const double lost = aclop_lost_in_sum(head, tail, sum);
    const double result = ldexp(sum, scale);
    if (fabs(result) > DBL_MIN || lost == 0) {
        return result;
    }
    const double half_step = ldexp(1, DBL_MIN_EXP - DBL_MANT_DIG - 1 - scale);
    const bool tie = fabs(ldexp(result, -scale) - sum) == half_step;
    return tie ? copysign(ldexp(sum + copysign(half_step, lost), scale), sum) : result;
}

double aclop_soft_fma(double a, double b, double c) {
    if (a == 0 || b == 0 || !isfinite(a) || !isfinite(b)) {
        return a * b + c;
    }
    if (c == 0 || !isfinite(c)) {
        return c == 0 ? a * b : c;
    }
    int a_scale = 0;
    int b_scale = 0;
    int c_scale = 0;
    const double x = frexp(a, &a_scale);
    const double y = frexp(b, &b_scale);
    const double z = frexp(c, &c_scale);
    const int scale = a_scale + b_scale;
    if (c_scale - scale > FAR) {
        return c;
    }
    const double addend = ldexp(z, (int)aclop_max(c_scale - scale, -FAR));
    const double product = x * y;
    const double head = product + addend;
    return scaled_sum(head,
                      aclop_odd_sum(aclop_lost_in_sum(product, addend, head),
                                    aclop_lost_in_product(x, y, product)),
                      scale);
}
