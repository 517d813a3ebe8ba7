/* Shields arithmetic from the caller's rounding mode, flush-to-zero flags and traps.
 *
 * Every public call that computes in floating point does so between enter and leave, and stores
 * its results through a pointer before it leaves, so that the compiler cannot move the work out. */
#ifndef ACLOP_PLATFORM_FLOAT_ENV_H
#define ACLOP_PLATFORM_FLOAT_ENV_H

#include "platform/compiler.h"

#if ACLOP_X86
typedef unsigned int aclop_float_env; /* MXCSR, which is all that x86-64 arithmetic reads */
#else
#include <fenv.h>
typedef fenv_t aclop_float_env;
#endif

/* Saves the caller's environment and installs the default one. */
void aclop_float_env_enter(aclop_float_env *saved);

/* Puts the caller's environment back, exception flags included. */
void aclop_float_env_leave(const aclop_float_env *saved);

#endif
