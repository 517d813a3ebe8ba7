/* The benchmark's cases. bench.c links them, and peers.py loads them as a module. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <aclop/aclop.h>

/* One case at one dtype and size, ready to run. peers.py mirrors this struct. */
typedef struct bench_setup {
    const char *op;   /* an operator, "saturating" (Addcmul), "copy" or "norm" */
    const char *form; /* "out", "plain" or "inplace" */
    int input_count;
    aclop_tensor inputs[3];
    aclop_tensor out;
    double scalar; /* value, alpha, decimals or dim */
    aclop_options options;
    aclop_tensor copy_from, copy_to; /* together as many bytes as the case must read and write */
    aclop_status (*run)(struct bench_setup *setup);
} bench_setup;

/* The cases of the "main" or the "wide" suite are numbered from 0. Past the last, this is false. */
bool bench_name(const char *suite, int number, char name[64]);

/* Allocates and fills a case of about that many elements, or exits. */
void bench_prepare(const char *suite, int number, int64_t elements, int threads,
                   bench_setup *setup);
void bench_release(bench_setup *setup);

void bench_run(bench_setup *setup);
void bench_copy(bench_setup *setup);

#endif
