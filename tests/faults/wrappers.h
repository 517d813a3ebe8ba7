/* Watches the library's allocations and threads, and makes them fail, with the linker's --wrap. */
#ifndef TESTS_WRAPPERS_H
#define TESTS_WRAPPERS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum resource { NOTHING, MEMORY, THREADS } resource;

/* Request number `first`, from 0, fails. If `lasting`, so do all later ones. */
typedef struct fault {
    resource target;
    int first;
    bool lasting;
} fault;

typedef struct usage {
    int failures;
    int peak_threads; /* besides the caller's */
    size_t peak_bytes;
} usage;

/* Put these round the library's call, so that they miss what the test itself allocates. */
void start_watching(fault planned);
usage stop_watching(void);

/* Of those allocated while watching. */
int blocks_not_freed(void);

/* Runs `attempt` with the first request failing, then the second, until it makes no more. It
 * must watch one call, check the outcome and free it. Returns how many requests there were. */
int sweep(resource target, void (*attempt)(fault planned, const void *context),
          const void *context);

#endif
