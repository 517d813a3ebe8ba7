#include "platform/float_env.h"

#if ACLOP_X86
#include <xmmintrin.h>

/* Round to nearest, no traps, subnormals kept. This is many times quicker than fesetenv. */
enum { DEFAULT_MXCSR = 0x1F80, EXCEPTION_FLAGS = 0x3F };

void aclop_float_env_enter(aclop_float_env *saved) {
    *saved = _mm_getcsr();
    if ((*saved & ~(unsigned)EXCEPTION_FLAGS) != DEFAULT_MXCSR) {
        _mm_setcsr(DEFAULT_MXCSR);
    }
}

void aclop_float_env_leave(const aclop_float_env *saved) {
    _mm_setcsr(*saved);
}
#else
/* Unlike fesetround, FE_DFL_ENV also turns flush-to-zero off. */
void aclop_float_env_enter(aclop_float_env *saved) {
    (void)fegetenv(saved);
    (void)fesetenv(FE_DFL_ENV);
}

void aclop_float_env_leave(const aclop_float_env *saved) {
    (void)fesetenv(saved);
}
#endif
