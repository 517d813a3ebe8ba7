/* ThreadSanitizer does not intercept glibc's thrd_create, and crashes in a thread that it starts.
 * Linked into a test program, these take the C library's place and go through pthreads. */
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

typedef struct launch {
    thrd_start_t function;
    void *argument;
    int result;
} launch;

static void *start(void *pointer) {
    launch *request = pointer;
    request->result = request->function(request->argument);
    return request;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */
int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    launch *request = malloc(sizeof *request);
    if (!request) {
        return thrd_nomem;
    }
    *request = (launch){function, argument, 0};
    if (pthread_create(thread, NULL, start, request) != 0) {
        free(request);
        return thrd_error;
    }
    return thrd_success;
}

int thrd_join(thrd_t thread, int *result) {
    void *request;
    if (pthread_join(thread, &request) != 0) {
        return thrd_error;
    }
    if (result) {
        *result = ((launch *)request)->result;
    }
    free(request);
    return thrd_success;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
