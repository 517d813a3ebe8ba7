#include "platform/posix.h"

#include "platform/signals.h"

#include "base/integers.h"

#include <signal.h>
#include <stddef.h>

static const int endings[] = {SIGINT, SIGTERM,
#if ACLOP_POSIX
                              SIGHUP
#endif
};

static bool held[ACLOP_COUNT_OF(endings)];
static volatile sig_atomic_t came;

#if ACLOP_POSIX
static void note(int number) {
    came = number;
}

static bool hold(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler != SIG_DFL) {
        return false;
    }
    action.sa_handler = note;
    action.sa_flags = SA_RESTART;
    return sigaction(number, &action, NULL) == 0;
}
#else
static void note(int number) {
    (void)signal(number, note); /* ISO C may have reset it */
    came = number;
}

static bool hold(int number) {
    void (*const before)(int) = signal(number, note);
    if (before != SIG_DFL && before != SIG_ERR) {
        (void)signal(number, before);
    }
    return before == SIG_DFL;
}
#endif

void aclop_hold_signals(void) {
    came = 0;
    for (int i = 0; i < ACLOP_COUNT_OF(endings); i++) {
        held[i] = hold(endings[i]);
    }
}

bool aclop_signal_has_come(void) {
    return came != 0;
}

void aclop_release_signals(void) {
    for (int i = 0; i < ACLOP_COUNT_OF(endings); i++) {
        if (held[i]) {
            (void)signal(endings[i], SIG_DFL);
        }
    }
    if (came) {
        (void)raise(came);
    }
}
