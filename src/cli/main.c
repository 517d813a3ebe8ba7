/* The aclop command: a thin front on the library. */
#include "arguments.h"
#include "help.h"
#include "messages.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static bool spares_the_dump(const cli_request *request) {
    bool replaces = false;
    if (request->output && request->check &&
        !succeeded(aclop_save_replaces(request->output, request->check, &replaces))) {
        return false;
    }
    if (replaces) {
        complain("%s: --output would overwrite the dump that --check reads", request->output);
    }
    return !replaces;
}

/* A check makes many calls, and with a pool they do not each start threads of their own. */
static exit_status run_on_threads(const command *chosen, cli_request *request) {
    aclop_options *options = &request->options;
    if (options->threads > 1 && !succeeded(aclop_pool_new(options->threads, &options->pool))) {
        return EXIT_BAD_INPUT;
    }
    const exit_status status = chosen->run(request);
    aclop_pool_free(options->pool);
    return status;
}

static exit_status run(int count, char **words) {
    if (count <= 0) {
        complain("no command given; see 'aclop --help'");
        return EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("aclop %s\n", aclop_version());
        return EXIT_PASSED;
    }
    const bool wants_help = is_help(words[0]);
    if (wants_help && count == 1) {
        print_overview();
        return EXIT_PASSED;
    }
    const char *name = words[wants_help ? 1 : 0];
    command chosen;
    if (!find_command(name, &chosen)) {
        complain("'%s' is not a command; see 'aclop --help'", name);
        return EXIT_BAD_INPUT;
    }
    cli_request parsed = {.given = OPTION_HELP};
    if (!wants_help && !parse_arguments(&chosen, count - 1, words + 1, &parsed)) {
        return EXIT_BAD_INPUT;
    }
    if (parsed.given & OPTION_HELP) {
        print_help(&chosen);
        return EXIT_PASSED;
    }
    return spares_the_dump(&parsed) ? run_on_threads(&chosen, &parsed) : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
#ifdef SIGXFSZ
    /* A file size limit then fails the write, which is cleaned up, instead of ending the process.
     */
    (void)signal(SIGXFSZ, SIG_IGN);
#endif
    const exit_status status = run(argc - 1, argv + 1);
    if (status != EXIT_BAD_INPUT && (fflush(stdout) != 0 || ferror(stdout))) {
        complain("standard output: cannot write: %s", strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return (int)status;
}
