/* Putting off the signals that end a command, so that it can clean up first. */
#ifndef ACLOP_PLATFORM_SIGNALS_H
#define ACLOP_PLATFORM_SIGNALS_H

#include <stdbool.h>

/* Catches SIGINT, SIGTERM and SIGHUP, except those that the program handles or ignores. */
void aclop_hold_signals(void);

bool aclop_signal_has_come(void);

/* Restores their default action, and lets one that came meanwhile take it. */
void aclop_release_signals(void);

#endif
