/* Saying what the failing trials have in common. */
#ifndef ACLOP_CHECK_KERNEL_TRAITS_H
#define ACLOP_CHECK_KERNEL_TRAITS_H

#include "base/writer.h"
#include "check/kernel/trials.h"

/* A line, or nothing if no trait sets them apart from those that passed. Some have failed. */
void aclop_write_traits(aclop_writer *out, const aclop_trials *trials);

#endif
