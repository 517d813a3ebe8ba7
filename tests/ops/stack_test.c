/* Operators on small stacks. A child process runs each in shared memory, above a guard page. */
#define _DEFAULT_SOURCE 1 /* NOLINT(bugprone-reserved-identifier) */

#include "support/models.h"
#include "support/plan.h"
#include "support/testing.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAPPED = 512 << 10,
    /* What is left of 64 KiB, with a quarter set aside for the caller and thread-local storage. */
    PROMISED = 48 << 10,
    PAINT = 0xA5
};

typedef struct trial {
    void (*work)(call *made);
    call *made;
    size_t room;
    unsigned char *guard;
    unsigned char stack[];
} trial;

static void run_operator(call *made) {
    (void)invoke(made);
}

static void run_silent_check(call *made) {
    aclop_monitor_report report;
    float values[4] = {2e6F};
    aclop_tensor state[4];
    for (int i = 0; i < 4; i++) {
        state[i] = aclop_vector(&values[i], ACLOP_F32, 1);
    }
    aclop_tensor counter = aclop_vector(&(int32_t){0}, ACLOP_I32, 1);
    aclop_tensor level = {0};
    (void)aclop_monitor_step(&(aclop_monitor){0}, &made->inputs[0], &report, NULL);
    (void)aclop_silent_check(&made->inputs[0], &state[0], &state[1], &state[2], &state[3], &counter,
                             NULL, &level, NULL);
    aclop_tensor_free(&level);
}

/* The dump is the result reversed, so that every cause is tried. */
static void run_check(call *made) {
    const aclop_operator *op = aclop_operator_named(made->model->name + strlen("aclop_"));
    const aclop_call held = {
        op->run, {&made->inputs[0], &made->inputs[1], &made->inputs[2]}, .scalar = made->scalar};
    aclop_tensor dump = {0};
    aclop_verdict verdict;
    if (held.run(&held, &dump, &made->options) == ACLOP_OK) {
        (void)aclop_slice(&dump, 0, INT64_MAX, INT64_MIN, -1, &dump);
        if (aclop_diagnose(&held, &dump, &verdict.diagnosis, &made->options) ||
            aclop_check(&held, &dump, NULL, &verdict, &made->options)) {
            _exit(1);
        }
    }
}

/* Threads may not be given so small a stack everywhere, so this cuts a large one short. */
static void *work_above_a_guard(void *context) {
    trial *shared = context;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t height = (uintptr_t)&page - (uintptr_t)shared;
    shared->guard = (unsigned char *)shared + (height - shared->room) / page * page - page;
    memset(shared->stack, PAINT, (size_t)(shared->guard - shared->stack));
    if (mprotect(shared->guard, page, PROT_NONE) == 0) {
        shared->work(shared->made);
        _exit(0);
    }
    _exit(1);
}

/* Whether the work had room. Either way it must not have written beyond the guard. */
static bool fits(void (*work)(call *), call *made, size_t room) {
    trial *shared = mmap(NULL, MAPPED, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!shared || shared == MAP_FAILED) {
        abort();
    }
    *shared = (trial){work, made, room, NULL};
    pid_t child = fork();
    if (child == 0) {
        pthread_attr_t attributes;
        pthread_t thread;
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, (char *)shared + MAPPED / 2, MAPPED / 2);
        if (pthread_create(&thread, &attributes, work_above_a_guard, shared) == 0) {
            pthread_join(thread, NULL);
        }
        _exit(1);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV));
    size_t painted = (size_t)(shared->guard - shared->stack);
    assert_true(shared->stack[0] == PAINT &&
                memcmp(shared->stack, shared->stack + 1, painted - 1) == 0);
    munmap(shared, MAPPED);
    return status == 0;
}

static call stage_seeded(uint64_t seed) {
    random_source random = {.seed = seed};
    const operator_model *model = all_models[seed % MODEL_COUNT];
    plan wanted = random_plan(model, &random, seed % 5 == 0 ? 100000 : 5000);
    wanted.threads = 1;
    set_arithmetic(&wanted, &arithmetics[seed % ARITHMETIC_COUNT]);
    return stage(model, &wanted, &random);
}

static void every_operator_and_its_check_work_on_64_kib(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        call made = stage_seeded(seed);
        if (!fits(run_operator, &made, PROMISED) || !fits(run_silent_check, &made, PROMISED) ||
            !fits(run_check, &made, PROMISED)) {
            fail_msg("seed %d", (int)seed);
        }
        call_free(&made);
    }
}

static void a_smaller_stack_faults_on_its_guard_page(void **state) {
    (void)state;
#if !defined(__x86_64__) || (defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 8)
    skip(); /* AArch64's guard is 64 KiB, larger than any frame, and old GCC cannot probe. */
#endif
    int faults = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        call made = stage_seeded(seed);
        faults += !fits(run_operator, &made, (seed / MODEL_COUNT % 5) * 4096);
        call_free(&made);
    }
    assert_true(faults > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_and_its_check_work_on_64_kib),
        cmocka_unit_test(a_smaller_stack_faults_on_its_guard_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
