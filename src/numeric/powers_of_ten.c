#include "numeric/powers_of_ten.h"

#include <math.h>

/* The ten powers whose exponents start with those digits. */
#define DECADE(d)                                                                                  \
    1e##d##0, 1e##d##1, 1e##d##2, 1e##d##3, 1e##d##4, 1e##d##5, 1e##d##6, 1e##d##7, 1e##d##8,      \
        1e##d##9

double aclop_power_of_ten(uint64_t exponent) {
    static const double powers[] = {
        DECADE(0),  DECADE(1),  DECADE(2),  DECADE(3),  DECADE(4),  DECADE(5),  DECADE(6),
        DECADE(7),  DECADE(8),  DECADE(9),  DECADE(10), DECADE(11), DECADE(12), DECADE(13),
        DECADE(14), DECADE(15), DECADE(16), DECADE(17), DECADE(18), DECADE(19), DECADE(20),
        DECADE(21), DECADE(22), DECADE(23), DECADE(24), DECADE(25), DECADE(26), DECADE(27),
        DECADE(28), DECADE(29), 1e300,      1e301,      1e302,      1e303,      1e304,
        1e305,      1e306,      1e307,      1e308};
    return exponent < sizeof powers / sizeof *powers ? powers[exponent] : (double)INFINITY;
}
