/* Times each case beside a memcpy that moves as many bytes.
 *
 *     aclop_bench [main|wide [TEXT_IN_NAME [THREADS [ELEMENTS...]]]]
 */
#include "cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 9, MOST_SIZES = 8 };

static double seconds_since(const struct timespec *start) {
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec - start->tv_sec) + (double)(now.tv_nsec - start->tv_nsec) * 1e-9;
}

/* Seconds a call once the caches have settled: calls for 10 ms, then as many again, timed. */
static double time_round(void (*call)(bench_setup *), bench_setup *setup) {
    struct timespec start;
    int calls = 0;
    (void)timespec_get(&start, TIME_UTC);
    do {
        call(setup);
        calls++;
    } while (seconds_since(&start) < 10e-3);
    (void)timespec_get(&start, TIME_UTC);
    for (int i = 0; i < calls; i++) {
        call(setup);
    }
    return seconds_since(&start) / calls;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times) {
    qsort(times, ROUNDS, sizeof *times, ascending);
    return times[ROUNDS / 2];
}

/* Prints aclop's time and returns it as a multiple of the copy's. The two take turns. */
static double time_case(bench_setup *setup) {
    double ours[ROUNDS];
    double copies[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        ours[i] = time_round(bench_run, setup);
        copies[i] = time_round(bench_copy, setup);
    }
    const double ratio = median(ours) / median(copies);
    printf(" %10.1f %5.2f", median(ours) * 1e6, ratio);
    return ratio;
}

int main(int argc, char **argv) {
    const char *suite = argc > 1 ? argv[1] : "main";
    const char *filter = argc > 2 ? argv[2] : "";
    const int threads = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 1;
    long long sizes[MOST_SIZES + 1] = {50000, 1000000, 10000000};
    for (int i = 0; i + 4 < argc && i < MOST_SIZES; i++) {
        sizes[i] = strtoll(argv[i + 4], NULL, 10);
        sizes[i + 1] = 0;
    }
    printf("%s; for each size, microseconds and that time over memcpy's\n%-42s", aclop_isa(), "");
    for (const long long *size = sizes; *size > 0; size++) {
        printf(" %16lld", *size);
    }
    double log_sum = 0;
    int timed = 0;
    char name[64];
    for (int number = 0; bench_name(suite, number, name); number++) {
        if (!strstr(name, filter)) {
            continue;
        }
        printf("\n%-42s", name);
        for (const long long *size = sizes; *size > 0; size++, timed++) {
            bench_setup setup;
            bench_prepare(suite, number, *size, threads, &setup);
            log_sum += log(time_case(&setup));
            bench_release(&setup);
        }
    }
    printf("\ngeometric mean of %d: %.2f times memcpy\n", timed, exp(log_sum / timed));
    return timed > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
