/* Feeds arbitrary command lines, a word a line, to the command's parser. It opens no file. Build it
 * as fuzz_files.c says, with a static library, and run it with -close_fd_mask=2 to drop the
 * complaints. */
#include "cli/arguments.h"
#include "require.h"

enum { MOST_WORDS = 32 };

/* What the parser lets through must be fit for the library. */
static void use(const cli_request *request) {
    aclop_tensor tensor = {0};
    const aclop_status status =
        aclop_generate(request->dtype, 1, (int64_t[]){30}, &request->generator, &tensor);
    require(status == ACLOP_OK || status == ACLOP_ERR_VALUE);
    if (status == ACLOP_OK) {
        aclop_rule rule = request->rule;
        rule.kind = rule.kind == ACLOP_RULE_ROUNDING ? ACLOP_RULE_EXACT : rule.kind;
        aclop_comparison comparison;
        require(aclop_compare(&tensor, &tensor, &rule, &comparison) == ACLOP_OK &&
                comparison.passed);
    }
    aclop_tensor_free(&tensor);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* Each word has a block of its own, so that reading past its end is caught. */
    char *owned[MOST_WORDS];
    char *words[MOST_WORDS];
    int count = 0;
    for (size_t at = 0; at < size && count < MOST_WORDS; count++) {
        const uint8_t *end = memchr(bytes + at, '\n', size - at);
        const size_t length = end ? (size_t)(end - bytes) - at : size - at;
        words[count] = owned[count] = calloc(length + 1, 1);
        require(owned[count] != NULL);
        memcpy(owned[count], bytes + at, length);
        at += length + 1;
    }
    command chosen;
    cli_request request;
    if (count > 0 && find_command(words[0], &chosen) &&
        parse_arguments(&chosen, count - 1, words + 1, &request) &&
        !(request.given & OPTION_HELP)) {
        use(&request);
    }
    for (int i = 0; i < count; i++) {
        free(owned[i]);
    }
    return 0;
}
