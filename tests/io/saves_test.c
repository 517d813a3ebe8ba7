/* Saves that race, and saves that a signal ends. The arguments are the words that run the command.
 * It learns from Linux's /proc when a save is under way. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "support/files.h"

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef ACLOP_HAVE_THREADS
#include <threads.h>
#endif

enum { RACE_BYTES = 1 << 20, SIDE = 2048, RESULT_BYTES = SIDE * SIDE * 8, MOST_WORDS = 16 };

static char **command;

static int64_t size_of_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

/* Removes temporary files, and counts them. None may hold more disk than was written to it. */
static int sweep_leftovers(void) {
    DIR *folder = opendir(".");
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        if (strstr(entry->d_name, ".tmp") && stat(entry->d_name, &status) == 0) {
            assert_true(status.st_blocks * 512 <= status.st_size + (1 << 20));
            assert_int_equal(remove(entry->d_name), 0);
            count++;
        }
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

static int save_repeated(void *byte) {
    const aclop_tensor repeated = {byte, ACLOP_U8, 1, {RACE_BYTES}, .strides = {0}};
    return (int)aclop_save("race.bin", &repeated);
}

static void assert_whole_or_absent(bool may_be_absent) {
    if (may_be_absent && size_of_file("race.bin") < 0) {
        return;
    }
    aclop_tensor saved = load_file("race.bin:u8");
    assert_int_equal(saved.shape[0], RACE_BYTES);
    assert_int_equal(memcmp(saved.data, (const char *)saved.data + 1, RACE_BYTES - 1), 0);
    aclop_tensor_free(&saved);
}

static void racing_processes_and_a_reader_see_whole_files(void **state) {
    (void)state;
    for (int trial = 0; trial < 20; trial++) {
        (void)remove("race.bin");
        for (char byte = 1; byte <= 3; byte++) {
            if (fork() == 0) {
                _exit(save_repeated(&byte));
            }
        }
        for (int running = 3, status = 0; running > 0; assert_whole_or_absent(running == 3)) {
            running -= waitpid(-1, &status, WNOHANG) > 0;
            assert_int_equal(status, 0);
        }
    }
    assert_int_equal(sweep_leftovers(), 0);
}

static void racing_threads_leave_one_whole_file(void **state) {
    (void)state;
#ifdef ACLOP_HAVE_THREADS
    for (int trial = 0; trial < 50; trial++) {
        (void)remove("race.bin");
        thrd_t other;
        int status = -1;
        assert_int_equal(thrd_create(&other, save_repeated, "1"), thrd_success);
        assert_int_equal(save_repeated("2"), ACLOP_OK);
        assert_int_equal(thrd_join(other, &status), thrd_success);
        assert_int_equal(status, ACLOP_OK);
        assert_whole_or_absent(false);
    }
    assert_int_equal(sweep_leftovers(), 0);
#else
    skip();
#endif
}

static long long bytes_written_by(pid_t process) {
    char text[100];
    (void)snprintf(text, sizeof text, "/proc/%d/io", (int)process);
    FILE *file = fopen(text, "r");
    if (!file) {
        return -1;
    }
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    const char *count = strstr(text, "wchar:");
    return count ? strtoll(count + strlen("wchar:"), NULL, 10) : -1;
}

static pid_t start_command(int signal_number, bool ignored) {
    static char *const tail[] = {"add-relu", "column.npy", "row.npy", "-o", "out.bin"};
    char *words[MOST_WORDS + COUNT_OF(tail) + 1] = {0};
    int count = 0;
    for (; count < MOST_WORDS && command[count]; count++) {
        words[count] = command[count];
    }
    memcpy(words + count, tail, sizeof tail);
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(signal_number, ignored ? SIG_IGN : SIG_DFL);
        (void)execvp(words[0], words);
        _exit(127);
    }
    assert_true(child > 0);
    return child;
}

/* Sends the signal once the command has begun to write, and returns how it ended. */
static int signal_a_save(int signal_number, bool ignored) {
    const pid_t child = start_command(signal_number, ignored);
    int status = 0;
    while (bytes_written_by(child) == 0) {
        if (waitpid(child, &status, WNOHANG) == child) {
            return status;
        }
        (void)usleep(100);
    }
    assert_int_equal(kill(child, signal_number), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

/* A signal may come too late, so this tries until one has stopped the save. */
static void assert_signal_loses_nothing(int signal_number, int64_t old_size) {
    for (int trial = 0; trial < 100; trial++) {
        (void)remove("out.bin");
        if (old_size >= 0) {
            write_file("out.bin", "old", (size_t)old_size);
        }
        const int status = signal_a_save(signal_number, false);
        assert_true(sweep_leftovers() == 0 || signal_number == SIGKILL);
        if (size_of_file("out.bin") != RESULT_BYTES) {
            assert_int_equal(size_of_file("out.bin"), old_size);
            assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
            return;
        }
    }
    fail_msg("signal %d never stopped a save", signal_number);
}

static void a_signal_leaves_the_old_file_or_none(void **state) {
    (void)state;
    if (bytes_written_by(getpid()) < 0) {
        skip();
    }
    static double zeros[SIDE];
    assert_ok(aclop_save("column.npy", (aclop_tensor[]){aclop_matrix(zeros, ACLOP_F64, SIDE, 1)}));
    assert_ok(aclop_save("row.npy", (aclop_tensor[]){aclop_vector(zeros, ACLOP_F64, SIDE)}));
    assert_signal_loses_nothing(SIGINT, -1);
    assert_signal_loses_nothing(SIGINT, 3);
    assert_signal_loses_nothing(SIGTERM, 0);
    assert_signal_loses_nothing(SIGKILL, -1);
    assert_signal_loses_nothing(SIGKILL, 3);

    assert_int_equal(signal_a_save(SIGINT, true), 0); /* as in a shell's background job */
    assert_int_equal(size_of_file("out.bin"), RESULT_BYTES);
    assert_int_equal(remove("out.bin"), 0);
}

static void handle(int number) {
    (void)number;
}

static void a_guarded_save_leaves_the_handlers_as_they_were(void **state) {
    (void)state;
    const aclop_tensor one = aclop_vector("1", ACLOP_U8, 1);
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, handle);
    assert_ok(aclop_save_guarded("one.bin", &one));
    assert_true(signal(SIGINT, SIG_DFL) == SIG_DFL);
    assert_true(signal(SIGTERM, SIG_DFL) == handle);
}

int main(int argc, char **argv) {
    command = argv + (argc > 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(racing_processes_and_a_reader_see_whole_files),
        cmocka_unit_test(racing_threads_leave_one_whole_file),
        cmocka_unit_test(a_signal_leaves_the_old_file_or_none),
        cmocka_unit_test(a_guarded_save_leaves_the_handlers_as_they_were)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
